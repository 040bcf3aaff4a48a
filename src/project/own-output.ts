// Where releases keep their output. All paths are relative to the repository's root.
import { STAGING_DIR } from '../storage/paths.js';

/** Committed: the approved fingerprints of the last known good release. */
export const LOCK_FILE = '.agent-release.lock';
/** Committed: snapshots, the allowlist, approvals and the history. */
export const STORE_DIR = '.agent-release';
export const ALLOWLIST_FILE: string = `${STORE_DIR}/allowlist.json`;
/** Not committed: one folder for each bundle, named by its digest. */
export const EVIDENCE_DIR = '.evidence/repo-instructions';
/** Not committed: unfinished runs and shards. */
export const WORK_DIR = '.evidence/repo-instructions-work';

export const OWN_OUTPUT: readonly string[] = [LOCK_FILE, STORE_DIR, EVIDENCE_DIR, WORK_DIR, STAGING_DIR];

/** What counts toward neither a release's identity nor a dirty tree. */
export function isOwnOutput(path: string): boolean {
  return OWN_OUTPUT.some((own) => path === own || path.startsWith(`${own}/`));
}
