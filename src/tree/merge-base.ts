import { BriefedError } from '../errors.js';
import { resolveCommit, tryGit } from './git.js';

/** The commit at which a revision and `head` parted. Null when git has none that they share. */
export function findMergeBase(root: string, revision: string, head = 'HEAD'): string | null {
  const commit = resolveCommit(root, revision);
  return tryGit(root, ['merge-base', commit, head === 'HEAD' ? head : resolveCommit(root, head)])?.trim() || null;
}

export function requireMergeBase(root: string, revision: string, head = 'HEAD'): string {
  const base = findMergeBase(root, revision, head);
  if (base) return base;
  const remedy = isShallow(root)
    ? 'this is a shallow clone, so fetch its history (git fetch --unshallow, or fetch-depth: 0)'
    : 'name a revision from the same history';
  throw new BriefedError('no-merge-base', `${head} and ${revision} share no commit here; ${remedy}`);
}

export function isShallow(root: string): boolean {
  return tryGit(root, ['rev-parse', '--is-shallow-repository'])?.trim() === 'true';
}
