import { BriefedError } from '../errors.js';
import { git, isInGit, splitRecords, tryGit } from '../tree/git.js';
import { child, resolve, toNativePath, toViewPath } from '../tree/paths.js';
import { openWorkingTree } from '../tree/workspace.js';
import { isOwnOutput } from './store/places.js';

/** A git working tree. Both paths are view paths. */
export interface Repository {
  root: string;
  /** This working tree's own folder in git's, for what must never be committed or cloned. */
  privateDir: string;
}

export function openRepository(dir = '.'): Repository {
  const { view, root } = openWorkingTree(dir).workspace;
  if (!isInGit({ view, root })) {
    throw new BriefedError(
      'not-a-repository',
      `${toNativePath(root)} is not in a git repository; run "git init" first`,
    );
  }
  const gitDir = git(root, ['rev-parse', '--absolute-git-dir'])
    .toString()
    .replace(/\r?\n$/, '');
  return { root, privateDir: child(toViewPath(gitDir), 'briefed') };
}

/** The native path of what lies at `path` from the root. */
export function onDisk({ root }: Pick<Repository, 'root'>, path: string): string {
  return toNativePath(resolve(root, path));
}

/** Null before the first commit. */
export function headCommit({ root }: Repository): string | null {
  return tryGit(root, ['rev-parse', '--verify', '--quiet', 'HEAD'])?.trim() || null;
}

/** The paths that differ from HEAD or are untracked, without our own output. */
export function dirtyPaths({ root }: Repository): string[] {
  const status = git(root, ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=all']);
  return splitRecords(status)
    .map((record) => record.slice(3))
    .filter((path) => !isOwnOutput(path));
}
