// Where releases keep their output. All paths are relative to the repository's root.

/** Committed: the approved fingerprints of the last known good release. */
export const LOCK_FILE = '.agent-release.lock';
/** Committed: snapshots, the allowlist, approvals and the history. */
export const STORE_DIR = '.agent-release';
export const ALLOWLIST_FILE: string = `${STORE_DIR}/allowlist.json`;
/** Not committed: one folder for each bundle, named by its digest. */
export const EVIDENCE_DIR = '.evidence/repo-instructions';
/** Not committed: unfinished runs and shards. */
export const WORK_DIR = '.evidence/repo-instructions-work';
export const EVIDENCE_IGNORE_FILE = '.evidence/.gitignore';
/** Holds new files until a transaction moves them into place. */
export const STAGING_DIR = '.agent-release.tmp';

export const OWN_OUTPUT: readonly string[] = [
  LOCK_FILE,
  STORE_DIR,
  EVIDENCE_DIR,
  WORK_DIR,
  EVIDENCE_IGNORE_FILE,
  STAGING_DIR,
];

/** What counts toward neither a release's identity nor a dirty tree. */
export function isOwnOutput(path: string): boolean {
  return OWN_OUTPUT.some((own) => path === own || path.startsWith(`${own}/`));
}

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
