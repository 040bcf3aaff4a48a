// The files that make up a release: what is named like instructions, and whatever a pinned client loads.

import type { Briefing, Source } from '../../briefing/types.js';
import { listInstructionFiles } from '../../clients/inventory.js';
import { LOADERS } from '../../clients/loaders.js';
import type { ClientChoice, Situation } from '../../clients/model/loader.js';
import { hasBorrowedName, isInstructionLike, isRuleFile } from '../../clients/names.js';
import { predict } from '../../predict/predict.js';
import { isForeign, listLaunchDirectories } from '../../project/directories.js';
import { isTameGlob, splitGlobList } from '../../text/globs.js';
import { picomatch } from '../../text/vendor.js';
import { basename, child, isInside, relative, resolve } from '../../tree/paths.js';
import { followLinks } from '../../tree/walk.js';
import type { Workspace } from '../../tree/workspace.js';
import type { ReleaseClass } from '../store/formats.js';

/** A document, or a name that only instructions have. `.txt` is as often a list of packages. */
export function isProse(path: string): boolean {
  return /\.(?:md|mdc|markdown|rst|adoc)$/i.test(path) || isInstructionLike(`/${path}`);
}

/** An instruction file of the repository's own, by its name. */
export function hasInstructionName(path: string): boolean {
  return isSpelledAsRead(path) && !isForeign(path);
}

/** Spelled as some client reads it. A `docs/agents.md` is an ordinary document unless a client loads it. */
export function isSpelledAsRead(path: string): boolean {
  const [absolute, name] = [`/${path}`, basename(path)];
  if (!isInstructionLike(absolute) || hasBorrowedName(absolute)) return false;
  const isRead = LOADERS.some(({ names }) => names.some((known) => basename(known) === name));
  return isRead || isRuleFile(absolute) || /^(?:[A-Z]+\.(?:local|override)\.md|\.[a-z]+)$/.test(name);
}

export function situationOf({ root }: Workspace, { cwd, target_path }: ReleaseClass): Situation {
  return { cwd: resolve(root, cwd), target: target_path && resolve(root, target_path) };
}

/** A client's briefings in every class, in every other directory where a launch can differ, and for each scoped rule. */
export function surveyClient(workspace: Workspace, choice: ClientChoice, classes: readonly ReleaseClass[]): Briefing[] {
  const { root } = workspace;
  const ask = (situation: Situation, account: readonly string[] = []) =>
    predict(workspace, choice, situation, { account });
  const own = listInstructionFiles(workspace).filter((path) => !isForeign(relative(root, path)));
  const fromRoot = ask({ cwd: root }, own);
  const scopes = new Set(fromRoot.sources.flatMap(({ reason, scope }) => (reason === 'awaits-scope' && scope) || []));
  return [
    fromRoot,
    ...classes.map((one) => ask(situationOf(workspace, one))),
    ...listLaunchDirectories(workspace, [choice])
      .filter((cwd) => cwd !== root)
      .map((cwd) => ask({ cwd })),
    // What a scoped rule imports shows only once the rule loads.
    ...[...scopes].flatMap((scope) => {
      const matches = globMatcher(splitGlobList(scope));
      const target = workspace.files().find((path) => matches(relative(root, path)));
      return target ? [ask({ cwd: root, target })] : [];
    }),
  ];
}

/** Sorted, relative to the root. Links are listed themselves, and so is each file that they lead to. */
export function listReleaseFiles(workspace: Workspace, briefings: readonly Briefing[]): string[] {
  const { root } = workspace;
  const named = listInstructionFiles(workspace).filter((path) => hasInstructionName(relative(root, path)));
  const loaded = briefings.flatMap(({ sources, imports }) => [
    ...sources.filter(mayLoad).map(({ path }) => path),
    // A client that is pinned later, or launched elsewhere, may follow an import that this one drops.
    ...imports.filter(({ outcome }) => outcome === 'import-depth' || outcome === 'empty').map(({ to }) => to),
  ]);
  const paths = new Set([...named, ...loaded.map((path) => resolve(root, path))]);
  const entries = new Set([...paths].flatMap((path) => followLinks(workspace.view, path)));
  return [...entries]
    .filter((path) => isInside(root, path) && !isInside(child(root, '.git'), path))
    .map((path) => relative(root, path))
    .sort();
}

function mayLoad({ status, reason }: Source): boolean {
  return status === 'skipped'
    ? ['over-budget', 'too-large', 'empty', 'duplicate'].includes(reason)
    : status !== 'unknown';
}

/** A rough match, in no client's dialect. A pattern that could take long to match is left out. */
export function globMatcher(globs: readonly string[]): (path: string) => boolean {
  const usable = globs.map((glob) => glob.replace(/^\.?\//, '')).filter((glob) => glob && isTameGlob(glob));
  const matchers = usable.map((glob) => picomatch()(glob.includes('/') ? glob : `**/${glob}`, { dot: true }));
  return (path) => matchers.some((matches) => matches(path));
}
