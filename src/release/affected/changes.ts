import { BriefedError, orRefusal } from '../../errors.js';
import { isOwnOutput } from '../../project/own-output.js';
import { inspectClone } from '../../tree/clone.js';
import { GapError, PARTIAL_CLONE } from '../../tree/gaps.js';
import { git, SUBMODULE_MODE, splitRecords } from '../../tree/git.js';
import { basename, child } from '../../tree/paths.js';
import type { Workspace } from '../../tree/workspace.js';

export interface FileChange {
  change: 'added' | 'removed' | 'changed' | 'renamed';
  path: string;
  /** The old path of a renamed file. */
  from: string | null;
  /** A submodule or another repository inside this one. */
  isRepository: boolean;
}

/** From a commit to another, or to the working tree with its untracked files. */
export function listChanges(
  root: string,
  base: string,
  head: string | null,
  trees: readonly [Workspace, Workspace],
): FileChange[] {
  const options = ['-z', '--raw', '--no-ext-diff', '--no-relative', '--ignore-submodules=dirty'];
  const compare = (renames: string) =>
    git(root, ['-c', 'diff.autoRefreshIndex=true', 'diff', renames, ...options, base, ...(head ? [head] : []), '--']);
  let output = orRefusal(() => compare('-M'));
  if (output instanceof BriefedError && inspectClone(root).isPartial) {
    // Only exact renames can be told without the contents, which a partial clone may lack.
    output = orRefusal(() => compare('-M100%'));
    if (output instanceof BriefedError) throw new GapError(PARTIAL_CLONE);
  }
  if (output instanceof BriefedError) throw output;
  const records = splitRecords(output);
  const changes: FileChange[] = [];
  for (let at = 0; at < records.length; ) {
    const [oldMode, newMode, , , letter = ''] = (records[at++] as string).slice(1).split(' ');
    const from = letter.startsWith('R') ? (records[at++] as string) : null;
    const change = from ? 'renamed' : letter === 'A' ? 'added' : letter === 'D' ? 'removed' : 'changed';
    changes.push({
      change,
      path: records[at++] as string,
      from,
      isRepository: [oldMode, newMode].includes(SUBMODULE_MODE),
    });
  }
  const untracked = head ? [] : splitRecords(git(root, ['ls-files', '-z', '--others', '--exclude-standard']));
  for (const path of untracked) {
    changes.push({ change: 'added', path: path.replace(/\/$/, ''), from: null, isRepository: path.endsWith('/') });
  }
  const own = changes.filter(({ path }) => !isOwnOutput(path));
  return pairMoves(own, new Set(untracked), trees);
}

/** Git names only a submodule that has moved on. This adds those of `paths` in it that differ. */
export function listInnerChanges(
  changes: readonly FileChange[],
  trees: readonly [Workspace, Workspace],
  paths: ReadonlySet<string>,
): FileChange[] {
  const moved = changes.filter(({ isRepository }) => isRepository);
  return [...paths].flatMap((path): FileChange[] => {
    if (!moved.some((one) => path.startsWith(`${one.path}/`))) return [];
    const [old, now] = trees.map(({ view, root }) => view.digest(child(root, path)));
    const change = old === null ? 'added' : now === null ? 'removed' : 'changed';
    return old === now ? [] : [{ change, path, from: null, isRepository: false }];
  });
}

/** Git sees no rename in a file that was moved and then rewritten, or whose new name is not staged. */
function pairMoves(
  changes: readonly FileChange[],
  untracked: ReadonlySet<string>,
  [before, after]: readonly [Workspace, Workspace],
): FileChange[] {
  const removed = changes.filter(({ change }) => change === 'removed');
  const nameOf = (path: string) => basename(path).toLowerCase();
  const byName = new Map(removed.map((gone) => [nameOf(gone.path), gone]));
  // Each old file costs a call to git, so contents are compared only in a small change.
  const compared = untracked.size > 0 && removed.length <= 100 ? removed : [];
  const byContent = new Map(compared.map((gone) => [before.view.digest(child(before.root, gone.path)), gone]));
  const paired = new Set<FileChange>();
  const result = changes.map((one): FileChange => {
    if (one.change !== 'added') return one;
    const digest = byContent.size > 0 && untracked.has(one.path) && after.view.digest(child(after.root, one.path));
    const origin = (digest && byContent.get(digest)) || byName.get(nameOf(one.path));
    if (!origin || paired.has(origin)) return one;
    paired.add(origin);
    return { ...one, change: 'renamed', from: origin.path };
  });
  return result.filter((one) => !paired.has(one));
}
