import { basename, child, dirname, isInside, resolve } from '../../tree/paths.js';
import type { FileView } from '../../tree/view.js';
import { findUp } from '../../tree/walk.js';
import { readText } from '../model/parts.js';

export interface OwnedCheckout {
  /** The nearest directory with a `.git`. */
  root: string;
  /** The main checkout, or the bare repository, if `root` is a linked worktree. Otherwise `root` itself. */
  owner: string;
}

export function findOwnedCheckout(view: FileView, dir: string): OwnedCheckout | null {
  const root = findUp(view, dir, ['.git']);
  return root === null ? null : { root, owner: findOwner(view, root) ?? root };
}

/** Whether a directory lies between a worktree and the checkout that both owns and holds it. */
export function belongsToOwner(checkout: OwnedCheckout | null, dir: string): boolean {
  if (!checkout || !isInside(checkout.owner, checkout.root)) return false;
  return isInside(checkout.owner, dir) && !isInside(checkout.root, dir);
}

/** The client believes a worktree only if git's records point both ways. A submodule has no owner. */
function findOwner(view: FileView, root: string): string | null {
  const line = (path: string) => (view.size(path) < 8192 ? readText(view, path).trim() : '');
  const pointer = line(child(root, '.git'));
  if (!pointer.startsWith('gitdir:')) return null;
  const gitDir = resolve(root, pointer.slice('gitdir:'.length).trim());
  const commonDir = resolve(gitDir, line(child(gitDir, 'commondir')));
  const pointsBack = view.realPath(resolve(gitDir, line(child(gitDir, 'gitdir')))) === child(root, '.git');
  if (!pointsBack || dirname(gitDir) !== child(commonDir, 'worktrees')) return null;
  return basename(commonDir) === '.git' ? dirname(commonDir) : commonDir;
}
