import { SUBMODULE_MODE, splitRecords, tryGit } from './git.js';
import { child, comparePaths } from './paths.js';
import type { FileView } from './view.js';
import { isInForeignFolder, walkTree } from './walk.js';

export interface Listing {
  /** As `walkTree` gives them. */
  files: string[];
  /** What git tracks, relative to the root. Null where git cannot say. */
  tracked: readonly string[] | null;
}

/**
 * The files of a working tree. Git reads directories about twice as fast as Node, and has to be asked anyway what it
 * tracks, so only the folders that it does not enter are walked here.
 */
export function listWorkingTree(view: FileView, root: string): Listing {
  const args = ['ls-files', '-z', '-t', '--stage', '--deleted', '--others', '--directory'];
  const output = view.exists(child(root, '.git')) ? tryGit(root, args) : null;
  if (output === null) return { files: walkTree(view, root), tracked: null };

  const tracked: string[] = [];
  const untracked: string[] = [];
  // Removed, left out of a sparse checkout, or a submodule: the disk has to say what is there.
  const doubtful = new Set<string>();
  for (const record of splitRecords(output)) {
    const tag = record[0];
    const path = record.slice(tag === '?' ? 2 : record.indexOf('\t') + 1);
    if (tag === '?') untracked.push(path);
    else if (tracked.at(-1) !== path) tracked.push(path);
    if (tag === 'R' || tag === 'S' || (tag !== '?' && record.startsWith(SUBMODULE_MODE, 2))) doubtful.add(path);
  }
  // Where the disk folds case, the index may spell a name otherwise.
  if (process.platform !== 'linux' || tracked.length === 0) return { files: walkTree(view, root), tracked };

  const files: string[] = [];
  for (const name of [...tracked, ...untracked]) {
    if (isInForeignFolder(name)) continue;
    const path = child(root, name.endsWith('/') ? name.slice(0, -1) : name);
    const kind = name.endsWith('/') || doubtful.has(name) ? view.entryKind(path) : 'file';
    if (kind === 'dir') for (const found of walkTree(view, path, false)) files.push(found);
    else if (kind !== 'missing') files.push(path);
  }
  return { files: files.sort(comparePaths), tracked };
}
