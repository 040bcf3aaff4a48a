// Paths from the root of a working tree, as stored files name them.

/** Holds new files until a transaction moves them into place. */
export const STAGING_DIR = '.agent-release.tmp';
/** Lies in a repository's private folder, and not in its working tree. */
export const JOURNAL_FILE = 'journal.json';

/** Some disks take `.GIT`, `.git.`, `git~1` and `.git` with invisible marks in it for `.git`. */
const GIT_FOLDER = /^(?:\.git|git~\d+)[. ]*(?::.*)?$/i;
const IGNORED_MARKS = /[\u200C-\u200F\u202A-\u202E\u206A-\u206F\uFEFF]/g;

/** Whether a path from a stored file stays in the working tree, and out of git's own folder. */
export function isSafePath(path: string): boolean {
  if (/[\\\0]|^[A-Za-z]:/.test(path)) return false;
  return path.split('/').every((part) => !/^[. ]*$/.test(part) && !GIT_FOLDER.test(part.replace(IGNORED_MARKS, '')));
}

/** The folders that hold a path, from the outermost. */
export function parentsOf(path: string): string[] {
  const parts = path.split('/');
  return parts.slice(1).map((_, depth) => parts.slice(0, depth + 1).join('/'));
}

export function findUnsafePath(entries: readonly { path: string }[]): string | undefined {
  const unsafe = entries.find(({ path }) => !isSafePath(path));
  return unsafe && `"${unsafe.path}" lies outside the working tree`;
}
