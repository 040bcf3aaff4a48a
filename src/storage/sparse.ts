// In a sparse checkout, git neither writes nor sees the files outside its cone.
import { existsSync } from 'node:fs';
import { perKey, perObject } from '../memo.js';
import { GapError, PARTIAL_CLONE } from '../tree/gaps.js';
import { git, listIndex, SUBMODULE_MODE, tryGit } from '../tree/git.js';
import type { FileNode } from '../tree/memory.js';
import { blobNodes } from '../tree/objects.js';
import { resolve, toNativePath } from '../tree/paths.js';
import { contentAt } from './disk.js';
import { isPlainFolder, type Repository } from './repository.js';

/** Git keeps the list of patterns after a sparse checkout is turned off, so the setting decides. */
export const isSparse: (repository: Repository) => boolean = perObject(
  (repository) =>
    !isPlainFolder(repository) &&
    existsSync(toNativePath(resolve(repository.privateDir, '../info/sparse-checkout'))) &&
    tryGit(repository.root, ['config', '--bool', 'core.sparseCheckout'])?.trim() === 'true',
);

const leftOutBy = perObject((repository: Repository) =>
  perKey((top: string) => {
    const held = isSparse(repository) ? listIndex(repository.root, [top]) : [];
    const entries = held.filter(({ mode, isUnwatched }) => isUnwatched && mode !== SUBMODULE_MODE);
    const nodeOf = blobNodes(
      repository.root,
      entries,
      () => true,
      () => {
        throw new GapError(PARTIAL_CLONE);
      },
    );
    return new Map(
      entries.flatMap((entry) => {
        const node = nodeOf(entry);
        return node.kind === 'file' ? [[entry.path, node] as const] : [];
      }),
    );
  }),
);

/** The files at or below `top` that the checkout leaves to git, by their paths from the root. */
export function listLeftOut(repository: Repository, top: string): ReadonlyMap<string, FileNode> {
  return leftOutBy(repository)(top);
}

/** `git add -A` passes over a change outside the cone, so the next commit would lack it. Such a change is staged. */
export function stageOutsideCone(repository: Repository, paths: readonly string[]): void {
  if (!isSparse(repository)) return;
  const run = (...args: string[]) => ['--literal-pathspecs', ...args];
  const { root } = repository;
  const skipped = new Set(listIndex(root).flatMap(({ path, isUnwatched }) => (isUnwatched ? path : [])));
  for (const path of paths) {
    if (!contentAt(repository, path)) {
      const isSeen = !skipped.has(path) && tryGit(root, run('add', '--dry-run', '--', path)) !== null;
      if (!isSeen) git(root, ['update-index', '--force-remove', '--', path]);
    } else if (skipped.has(path) || tryGit(root, run('add', '--dry-run', '--', path)) === null) {
      if (skipped.has(path)) git(root, ['update-index', '--no-skip-worktree', '--', path]);
      const isIgnored = tryGit(root, ['check-ignore', '--quiet', '--', `./${path}`]) !== null;
      if (!isIgnored) git(root, run('add', '--sparse', '--', path));
    }
  }
}
