import { governedDirectory } from '../../clients/names.js';
import { groundsOf, sayReason } from '../../diagnosis/reasons.js';
import { adviseOn } from '../../diagnosis/remedy/advice.js';
import { isPointer, linesOf, readDocument } from '../../diagnosis/source-text.js';
import { basename, isInside } from '../../tree/paths.js';
import { planBridge, sharedShare } from '../bridges.js';
import type { Fault, Rule, RuleContext } from '../rule.js';
import { arrivesIn, findSources, inLaunch, isAtHome, locate, type Sighting, showDirectory } from '../sightings.js';

export const shadowedRule: Rule<'shadowed'> = {
  id: 'shadowed',
  severity: 'warning',
  summary: 'A file that an override, a local file, an empty file or an ancestor hides',
  fixable: true,
  quotesNothing: true,

  *check(context) {
    const { workspace, manifest } = context;
    const fromBelow: Sighting[] = [];
    for (const sighting of findSources(context, (source) => isHidden(source))) {
      const { launch, source, path } = sighting;
      const kind = classifyShadow(context, sighting);
      if (!kind || arrivesIn(context, launch, path) || isPointer(workspace, path)) continue;
      const cause = locate(context, source.cause ?? '');
      if (sharedShare(workspace, path, [cause]) === 1) continue;
      if (kind === 'nested') fromBelow.push(sighting);
      else yield describeAtHome(context, sighting, kind);
    }
    // One more directory that hides a file makes its one finding worse.
    const hiders = new Map<string, Set<string | undefined>>();
    for (const { launch, source, path } of fromBelow) {
      if (launch.standing === 'declared' || !manifest?.execution_classes.length)
        hiders.set(path, (hiders.get(path) ?? new Set<string | undefined>()).add(source.cause));
    }
    for (const sighting of fromBelow)
      yield { ...describeFromBelow(context, sighting), extent: hiders.get(sighting.path)?.size };
  },
};

/** What makes the file that hides another a surprise. */
const KINDS = {
  empty: ', although that file is empty',
  override: ' and does not add to it',
  local: ', and is a personal file',
  ancestor: ', and lies above the repository',
};

function describeAtHome(
  context: RuleContext,
  { launch, source, path }: Sighting,
  kind: keyof typeof KINDS,
): Fault<'shadowed'> {
  const { workspace } = context;
  const { cause = '', reason } = source;
  const { loader } = launch.client;
  const isImportAttempt = linesOf(workspace, locate(context, cause)).some((row) => row.includes(`@${basename(path)}`));
  const home = governedDirectory(path, workspace.root);
  const mend =
    reason === 'shadowed'
      ? { remedy: () => adviseOn({ ...launch, workspace }, source) }
      : planBridge(context, launch.client, { path, dir: home });
  return {
    ...inLaunch(launch),
    path,
    line: 1,
    subject: cause,
    data: groundsOf(source),
    message: (who) =>
      `Hidden from ${who}: ${sayReason(source)}${KINDS[kind]}.${isImportAttempt && loader.imports === null ? ` The @${basename(path)} in it is plain text there.` : ''}`,
    ...mend,
  };
}

function describeFromBelow(context: RuleContext, { launch, source, path }: Sighting): Fault<'shadowed'> {
  const { workspace } = context;
  return {
    ...inLaunch(launch),
    path,
    line: 1,
    subject: 'nested',
    data: groundsOf(source),
    message: (who) => `Hidden from ${who} in ${showDirectory(context, launch.cwd)}: ${sayReason(source)}.`,
    remedy: planBridge(context, launch.client, { path, dir: governedDirectory(path, workspace.root) }, launch.cwd)
      .remedy,
  };
}

export function isHidden({ status, reason }: Sighting['source']): boolean {
  return status === 'skipped' && (reason === 'shadowed' || reason === 'fallback-disabled');
}

/** Null when a client merely prefers its own name, which is for `unreachable` to judge. */
export function classifyShadow(context: RuleContext, sighting: Sighting): keyof typeof KINDS | 'nested' | null {
  const { workspace, reach } = context;
  const { launch, source, path } = sighting;
  if (source.cause === undefined || !isHidden(source)) return null;
  const cause = locate(context, source.cause);
  if (!isInside(workspace.root, cause)) return 'ancestor';
  if (workspace.view.isFile(cause) && readDocument(workspace, cause).trim() === '') return 'empty';
  if (/\.override\./i.test(basename(cause))) return 'override';
  if (/\.local\./i.test(basename(cause))) return 'local';
  const isBelow = !isInside(governedDirectory(cause, workspace.root), path);
  return isBelow && !isAtHome(context, sighting) && reach.has(launch.client, path) ? 'nested' : null;
}
