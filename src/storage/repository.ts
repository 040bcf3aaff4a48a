import { lstatSync } from 'node:fs';
import { BriefedError } from '../errors.js';
import { findCheckout } from '../tree/checkout.js';
import { git, isInGit, tryGit } from '../tree/git.js';
import { child, resolve, toNativePath, toViewPath } from '../tree/paths.js';
import { openWorkingTree, type Workspace } from '../tree/workspace.js';
import { JOURNAL_FILE, STAGING_DIR } from './paths.js';

/** A working tree that briefed may write in. Both paths are view paths. */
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

/** Outside git, this folder stands in for git's own while a change is under way. */
const PLAIN_PRIVATE_DIR = '.briefed.tmp';

/** Like `openRepository`, but it runs no git, and takes a plain folder too. */
export function repositoryOf({ view, root }: Workspace): Repository {
  const checkout = findCheckout(view, root);
  const privateDir = checkout?.root === root ? child(checkout.gitDir, 'briefed') : child(root, PLAIN_PRIVATE_DIR);
  return { root, privateDir };
}

export function isPlainFolder({ root, privateDir }: Repository): boolean {
  return privateDir === child(root, PLAIN_PRIVATE_DIR);
}

/** Whether a change is under way, or was cut short. */
export function hasUnfinishedChange(repository: Repository): boolean {
  const marks = [
    isPlainFolder(repository) ? repository.privateDir : child(repository.privateDir, JOURNAL_FILE),
    child(repository.root, STAGING_DIR),
  ];
  return marks.some((path) => lstatSync(toNativePath(path), { throwIfNoEntry: false }));
}

/** The native path of what lies at `path` from the root. */
export function onDisk({ root }: Pick<Repository, 'root'>, path: string): string {
  return toNativePath(resolve(root, path));
}

/** Null before the first commit. */
export function headCommit({ root }: Repository): string | null {
  return tryGit(root, ['rev-parse', '--verify', '--quiet', 'HEAD'])?.trim() || null;
}
