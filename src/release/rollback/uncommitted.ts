import { contentAt, entryAt } from '../../storage/disk.js';
import type { Repository } from '../../storage/repository.js';
import { headCommit } from '../../storage/repository.js';
import { git, listCommit } from '../../tree/git.js';

/**
 * The paths that hold something that HEAD does not. Contents are compared, because `git status` is silent
 * on ignored files and on those marked assume-unchanged or skip-worktree.
 */
export function findUncommitted(repository: Repository, paths: readonly string[]): string[] {
  const commit = headCommit(repository);
  const committed = new Map((commit ? listCommit(repository.root, commit) : []).map(({ path, id }) => [path, id]));
  const files = paths.filter((path) => entryAt(repository, path)?.isFile());
  const [filtered, raw] = [blobIds(repository, files), blobIds(repository, files, true)];
  const unchanged = new Set(
    files.filter((path, index) => [filtered[index], raw[index]].includes(committed.get(path) ?? '')),
  );
  return paths.filter((path) => {
    const entry = entryAt(repository, path);
    if (!entry || entry.isDirectory() || unchanged.has(path)) return false;
    if (!entry.isSymbolicLink()) return true;
    const target = Buffer.from(contentAt(repository, path)?.bytes ?? []).toString();
    return git(repository.root, ['hash-object', '--stdin'], target).toString().trim() !== committed.get(path);
  });
}

/** The id that git would give each regular file, after its filters unless `raw`. */
function blobIds({ root }: Repository, paths: readonly string[], raw = false): string[] {
  if (paths.length === 0) return [];
  const quote = (path: string) =>
    `"${path.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n').replaceAll('\r', '\\r')}"\n`;
  const args = ['hash-object', '--stdin-paths', ...(raw ? ['--no-filters'] : [])];
  return git(root, args, paths.map(quote).join('')).toString().trim().split('\n');
}
