import { governedDirectory } from '../../briefing/names.js';
import { basename, isInside } from '../../tree/paths.js';
import { isPointer, planBridge, sharedShare } from '../bridges.js';
import { readDocument } from '../documents.js';
import type { Rule, RuleContext } from '../rule.js';
import { arrivesIn, findSources, inLaunch, isAtHome, locate, type Sighting, show } from '../sightings.js';
import { linesOf } from '../source-text.js';

export const shadowedRule: Rule = {
  id: 'shadowed',
  severity: 'warning',
  summary: 'A file that an override, a local file, an empty file or an ancestor hides',
  explanation: `Many clients take one file from a directory, or one family of names from the whole tree. So a file that was meant to add to the shared instructions replaces them: an \`AGENTS.override.md\`, even an empty one, a personal \`CLAUDE.local.md\`, or a \`CLAUDE.md\` above the repository. Files that git ignores count too, since the client sees them.

This may be what you want, so it is a warning. Otherwise remove or rename the file that hides the other. For a client with imports, a bridge brings the hidden file back, and \`--fix\` writes it.`,
  fixable: true,

  *check(context) {
    const { workspace } = context;
    for (const sighting of findSources(context, (source) => isHidden(source))) {
      const { launch, source, path } = sighting;
      const kind = classifyShadow(context, sighting);
      if (!kind || arrivesIn(context, launch, path) || isPointer(workspace, path)) continue;
      const cause = locate(context, source.cause ?? '');
      if (sharedShare(workspace, path, [cause]) === 1) continue;
      const isImportAttempt = linesOf(workspace, cause).some((row) => row.includes(`@${basename(path)}`));
      const home = governedDirectory(path, workspace.root);
      const fix =
        source.reason === 'fallback-disabled' ? planBridge(workspace, launch.client.loader, home, path) : undefined;
      yield {
        ...inLaunch(launch),
        path,
        line: 1,
        subject: source.cause ?? '',
        message: (who) =>
          `Hidden from ${who} by ${source.cause}, ${CAUSES[kind]}.${isImportAttempt && launch.client.loader.imports === null ? ` The @${basename(path)} in it is plain text there.` : ''}`,
        remedy: fix
          ? `${fix.description}.`
          : `Remove or rename ${source.cause}, or copy into it what it should keep of ${show(context, path)}.`,
        fix,
      };
    }
  },
};

const CAUSES = {
  empty: 'although that file is empty',
  override: 'which replaces it and does not add to it',
  local: 'a personal file that is read in its place',
  ancestor: 'which lies above the repository',
  nested: 'when the launch is in that directory',
};

export function isHidden({ status, reason }: Sighting['source']): boolean {
  return status === 'skipped' && (reason === 'shadowed' || reason === 'fallback-disabled');
}

/** Null when a client merely prefers its own name, which is for `unreachable` to judge. */
export function classifyShadow(context: RuleContext, sighting: Sighting): keyof typeof CAUSES | null {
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
