import type { Reason } from '../../briefing/reasons.js';
import type { Source } from '../../briefing/types.js';
import { isSent } from '../../briefing/types.js';
import { governedDirectory, isRuleFile } from '../../clients/names.js';
import { isOptional } from '../../diagnosis/import-intent.js';
import { groundsOf, sayReason, sayRemedy } from '../../diagnosis/reasons.js';
import { findBareName, isPointer, readDocument } from '../../diagnosis/source-text.js';
import { perObject } from '../../memo.js';
import type { Launch } from '../../project/launches.js';
import { arrives } from '../../project/reach.js';
import { sendsReaderTo } from '../../project/standing.js';
import { isIgnored } from '../../tree/gitignore.js';
import { basename, child, dirname } from '../../tree/paths.js';
import { MAIN_FILE, planBridge, sharedShare } from '../bridges.js';
import { hasRulesFor } from '../disparities.js';
import { findBareBridges, findUnexpandedImports } from '../false-bridges.js';
import type { Fault, Rule, RuleContext } from '../rule.js';
import {
  arrivesIn,
  findSources,
  forClient,
  inLaunch,
  isAtHome,
  locate,
  type Sighting,
  show,
  showDirectory,
} from '../sightings.js';
import { classifyShadow } from './shadowed.js';

export const unreachableRule: Rule<'unreachable'> = {
  id: 'unreachable',
  severity: 'error',
  summary: 'A file that a client in use never loads',
  fixable: true,

  *check(context) {
    yield* findBareBridges(context);
    yield* findUnexpandedImports(context);
    const files = new Set(context.files.map((path) => show(context, path)));
    const isLost = (source: Source) => (!arrives(source) && files.has(source.path)) || source.reason === 'client-fails';
    for (const sighting of findSources(context, isLost)) {
      const fault = judge(context, sighting);
      if (fault) yield fault;
    }
  },
};

const ASK_WHY = 'If that is not meant, briefed why with some of its words says how to bring it in.';

/** What keeps a file from a client that looks for it. */
const OBSTACLES: readonly Reason[] = [
  ...(['dangling-link', 'link-loop', 'link-outside', 'link-not-followed'] as const),
  ...(['not-a-file', 'unreadable', 'refused-reference', 'git-ignored'] as const),
];

function judge(context: RuleContext, sighting: Sighting): Fault<'unreachable'> | null {
  const { launch, source, path } = sighting;
  if (source.reason === 'client-fails') return describeFailure(context, sighting);
  if (!isAtHome(context, sighting)) return judgeFromBelow(context, sighting);
  if (context.reach.has(launch.client, path)) return null;
  if (OBSTACLES.includes(source.reason)) return describeObstacle(context, sighting);
  const isByName = ['name-not-read', 'place-not-searched', 'shadowed', 'fallback-disabled'].includes(source.reason);
  return isByName && MAIN_FILE.test(path) && !classifyShadow(context, sighting) ? judgeName(context, sighting) : null;
}

function describeFailure(context: RuleContext, { launch, source }: Sighting): Fault<'unreachable'> | null {
  if (source.cause === undefined) return null;
  const problem = launch.briefing.problems.find(({ path }) => path === source.cause);
  return {
    ...inLaunch(launch),
    path: locate(context, source.cause),
    line: problem?.line ?? 1,
    subject: 'client-fails',
    data: groundsOf(source),
    message: (who) => `This file stops ${who} before the first request${problem ? `: ${problem.detail}` : ''}.`,
    remedy: 'Repair or remove it.',
  };
}

function describeObstacle(context: RuleContext, { launch, source, path }: Sighting): Fault<'unreachable'> {
  const { workspace } = context;
  const isBroken = !workspace.view.isFile(path) || source.reason === 'unreadable';
  const target = source.reason === 'link-outside' ? null : workspace.view.readLink(path);
  return {
    ...forClient(launch),
    severity: isBroken && !isOptional(workspace, workspace.view.realPath(path)) ? 'error' : 'warning',
    path,
    line: 1,
    subject: source.reason,
    data: groundsOf(source),
    message: (who) => `Never loaded by ${who}: ${sayReason(source)}${target === null ? '' : ` (${target})`}.`,
    remedy: sayRemedy(source, launch.briefing),
  };
}

/** A file whose name or place the client passes over, in the directory that it instructs. */
function judgeName(context: RuleContext, { launch, source, path }: Sighting): Fault<'unreachable'> | null {
  const { workspace, reach } = context;
  const { view, root } = workspace;
  const isShared = (name: string) => basename(name) === 'AGENTS.md' && dirname(name) === launch.cwd;
  if (!view.isFile(path) || !/\S/.test(readDocument(workspace, path)) || isPointer(workspace, path)) return null;
  // A file that no client gets has a fault of its own.
  if (dirname(path) !== launch.cwd && !reach.byAny(path)) return null;

  const here = launch.briefing.sources.filter(
    (one) => governedDirectory(locate(context, one.path), root) === launch.cwd,
  );
  const own = here
    .filter((one) => arrives(one) && !isRuleFile(locate(context, one.path)))
    .map((one) => locate(context, one.path));
  if (own.some((one) => findBareName(workspace, one)) || sharedShare(workspace, path, own) >= 0.5) return null;
  if (here.some(({ reason }) => reason === 'wrong-case' || OBSTACLES.includes(reason))) return null;
  const pointer = own.find((one) => readDocument(workspace, one).includes(basename(path)));
  const getsText = own.some((one) => !isPointer(workspace, one));
  if (!isShared(path)) {
    // Of several files that a client misses in one directory, the shared one speaks for all.
    const hasBetter = here.some(
      (one) => !arrives(one) && isShared(locate(context, one.path)) && !isPointer(workspace, locate(context, one.path)),
    );
    if (getsText || hasBetter || view.entryKind(path) === 'link') return null;
  }

  const isImported = pointer !== undefined && readDocument(workspace, pointer).includes(`@${basename(path)}`);
  const getsNothing = reach.isEmpty(launch.client);
  // When the client does not read the name at all, the finding at the root has said so.
  const isRepeat = launch.cwd !== root && getsNothing && view.isFile(child(root, 'AGENTS.md'));
  const isMinor = isShared(path) ? isRepeat : !isImported && !(getsNothing && launch.cwd === root);
  const isChosen = launch.standing === 'possible' || seemsChosen(context, launch, path, getsText);
  const isNote = isMinor || isChosen;
  const isFixed = isShared(path) && !isChosen;
  const need = { path, dir: launch.cwd, needsRoom: hasRulesFor(context, launch.client, launch.cwd) };
  const { remedy, fix } =
    isFixed || !isNote ? planBridge(context, launch.client, need) : { remedy: ASK_WHY, fix: undefined };
  return {
    ...forClient(launch),
    severity: isNote ? 'note' : 'warning',
    path,
    line: 1,
    subject: '',
    data: groundsOf(source),
    message: (who, loaders) =>
      `Never loaded by ${who}${loaders.length === 1 ? `: ${sayReason(source)}` : ', which look for other names here'}.${pointer ? ` ${show(context, pointer)} names it, but that does not load it.` : ''}`,
    remedy,
    fix: isFixed ? fix : undefined,
  };
}

/** Whether the owners show that they know the client does not load a file. `getsText` is true when it has a guide of its own there. */
function seemsChosen(
  context: RuleContext,
  { client, cwd, briefing }: Launch,
  path: string,
  getsText: boolean,
): boolean {
  const { workspace, named } = context;
  const { view, root } = workspace;
  const isGenerated =
    isIgnored(view, root, child(cwd, client.loader.names[0])) && !view.exists(child(cwd, client.loader.names[0]));
  const guides = [...briefing.sources, ...(sourcesAtRoot(context).get(client) ?? [])].filter(isSent);
  const isPointedAt = guides.some((one) => sendsReaderTo(workspace, locate(context, one.path), path));
  return isGenerated || isPointedAt || (getsText && !named.has(client.loader.id));
}

/** A file that the client gets in its own directory, and loses in one below. */
function judgeFromBelow(context: RuleContext, sighting: Sighting): Fault<'unreachable'> | null {
  const { launch, source, path } = sighting;
  const isByPlace = ['above-launch', 'above-root', 'no-root', 'name-not-read'].includes(source.reason);
  const home = governedDirectory(path, context.workspace.root);
  if (!isByPlace || !launch.cwd.startsWith(`${home}/`) || launch.briefing.basis === 'documented') return null;
  if (!context.reach.has(launch.client, path) || arrivesIn(context, launch, path)) return null;
  // The client never read this name. What it lost is the file that imports it, which has a finding of its own.
  if (source.reason === 'name-not-read' && isImportedAt(context, sighting, home)) return null;
  const isByName = source.reason === 'name-not-read';
  const cause = isByName
    ? `the setting ${source.setting ?? 'that adds this name'} is not read from there`
    : sayReason(source);
  const isSurprise = source.reason === 'above-root' || isByName;
  return {
    ...inLaunch(launch),
    severity: launch.standing === 'declared' || (isSurprise && launch.standing === 'likely') ? 'warning' : 'note',
    path,
    line: 1,
    subject: source.reason,
    data: groundsOf(source),
    message: (who) => `Not loaded by ${who} in ${showDirectory(context, launch.cwd)}: ${cause}.`,
    remedy: isByName ? `Start in ${showDirectory(context, home)}.` : sayRemedy(source),
  };
}

function isImportedAt({ launches }: RuleContext, { launch: { client }, source }: Sighting, dir: string): boolean {
  return launches.some(
    (one) =>
      one.client === client &&
      one.cwd === dir &&
      one.briefing.sources.some(({ path, imported_by }) => path === source.path && imported_by !== null),
  );
}

const sourcesAtRoot = perObject(({ launches, workspace }: RuleContext) => {
  const atRoot = launches.filter(({ cwd, briefing }) => cwd === workspace.root && briefing.target === null);
  return new Map(atRoot.map(({ client, briefing }) => [client, briefing.sources]));
});
