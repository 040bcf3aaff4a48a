import { decodeUtf8 } from '../text/decode.js';
import { ancestors, child, resolve } from './paths.js';
import type { FileView } from './view.js';

/** A working tree as git sees it. */
export interface GitCheckout {
  root: string;
  /** The real path of this working tree's own git directory. */
  gitDir: string;
  /** The real path of the git directory that all worktrees of the repository share. */
  commonDir: string;
  /** Whether `git worktree add` made it. */
  isLinked: boolean;
}

/** The checkout that holds `start`. Like git, it passes over a `.git` folder that is no repository, and gives up at such a `.git` file. */
export function findCheckout(view: FileView, start: string): GitCheckout | null {
  for (const root of ancestors(start)) {
    const marker = child(root, '.git');
    if (!view.exists(marker)) continue;
    const isPointer = view.isFile(marker);
    const gitDir = isPointer ? followPointer(view, marker, root, 'gitdir: ') : view.realPath(marker);
    const commonDir = gitDir && (followPointer(view, child(gitDir, 'commondir'), gitDir, '') ?? gitDir);
    if (gitDir && commonDir && isGitDir(view, gitDir, commonDir))
      return { root, gitDir, commonDir, isLinked: gitDir !== commonDir };
    if (isPointer) return null;
  }
  return null;
}

/** Whether a directory has the makings of a repository. A worktree keeps only its HEAD outside `commonDir`. */
export function isGitDir(view: FileView, dir: string, commonDir = dir): boolean {
  return (
    view.exists(child(dir, 'HEAD')) && view.isDir(child(commonDir, 'objects')) && view.isDir(child(commonDir, 'refs'))
  );
}

/** Where a one-line file of git's, such as `.git` or `commondir`, points. */
export function followPointer(view: FileView, file: string, base: string, prefix: string): string | null {
  const text = decodeUtf8(view.bytes(file)).trim();
  return text !== '' && text.startsWith(prefix) ? view.realPath(resolve(base, text.slice(prefix.length).trim())) : null;
}
