// The files of a working tree. Git reads directories about twice as fast as Node, and has to be asked anyway what it
// tracks, so only the folders that it does not enter are walked here.
import { BriefedError, orRefusal } from '../errors.js';
import { once } from '../memo.js';
import { foldsCase } from './disk.js';
import { type IndexEntry, isInGit, runGit, SUBMODULE_MODE, splitRecords, unopenedFolders } from './git.js';
import { child } from './paths.js';
import type { FileView } from './view.js';
import { isInForeignFolder, walkTree } from './walk.js';

/** What git tracks, by path from the root. */
export type GitIndex = ReadonlyMap<string, IndexEntry & { isSkipped: boolean }>;

export interface Listing {
  /** The same paths as `walkTree` gives. */
  files(): readonly string[];
  /** Null where git cannot say what it tracks. */
  index: GitIndex | null;
  /** Why git failed, although there is a `.git`. */
  fault: string | null;
}

export function listWorkingTree(view: FileView, root: string): Listing {
  const walked = once(() => walkTree(view, root));
  // Where the disk folds case, the index may spell a name otherwise.
  const trustsIndex = process.platform === 'linux' && !foldsCase(root);
  // `--killed` adds a directory that has taken the place of a tracked file.
  const onDisk = trustsIndex ? ['--others', '--killed', '--directory', '--deleted'] : [];
  const args = ['ls-files', '-z', '-v', '--stage', ...onDisk];
  const answer = isInGit({ view, root }) ? orRefusal(() => runGit(root, args)) : null;
  if (!answer || answer instanceof BriefedError) return { files: walked, index: null, fault: answer?.message ?? null };
  // The view keeps account of the folders that cannot be read, so it has to meet those that git met.
  for (const name of unopenedFolders(answer.stderr)) view.list(child(root, name));

  const index = new Map<string, IndexEntry & { isSkipped: boolean }>();
  /** The names of which only the disk can say what they are. */
  const doubtful = new Set<string>();
  const untracked = new Set<string>();
  // A record is "<tag> <path>" for an untracked path, and "<tag> <mode> <id> <stage>\t<path>" for a tracked one.
  for (const record of splitRecords(answer.stdout)) {
    const tag = record[0] as string;
    if (tag === '?' || tag === 'K') {
      (record.endsWith('/') ? doubtful : untracked).add(record.slice(2).replace(/\/$/, ''));
      continue;
    }
    const tab = record.indexOf('\t');
    const [mode, path] = [record.slice(2, 8), record.slice(tab + 1)];
    const isSkipped = tag === 'S' || tag === 's';
    if (tag === 'R' || tag === 'r' || isSkipped || mode === SUBMODULE_MODE) doubtful.add(path);
    if (!index.has(path))
      index.set(path, { mode, id: record.slice(9, tab - 2), path, isSkipped, isUnwatched: isSkipped || tag === 'h' });
  }

  const expand = (name: string): string | string[] => {
    if (isInForeignFolder(name)) return [];
    const path = child(root, name);
    const kind = doubtful.has(name) ? view.entryKind(path) : 'file';
    return kind === 'dir' ? walkTree(view, path, false) : kind === 'missing' ? [] : path;
  };
  const unlisted = () => [...untracked, ...doubtful].filter((name) => !index.has(name));
  const listed = once(() => [...index.keys(), ...unlisted()].flatMap(expand).sort());
  return { files: trustsIndex && index.size > 0 ? listed : walked, index, fault: null };
}
