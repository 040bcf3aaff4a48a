// The computed values that a manifest may state: a commit, the candidate's digest and the last known good release.
import type { FalseClaim } from '../check/rule.js';
import { BriefedError } from '../errors.js';
import type { KeyPath, Manifest } from '../manifest/types.js';
import { LOCK_FILE } from '../project/own-output.js';
import { wholeTree, withoutOwnOutput } from '../project/trees.js';
import { readFormat } from '../storage/format.js';
import { openRepository } from '../storage/repository.js';
import { tryGit } from '../tree/git.js';
import { isShallow } from '../tree/merge-base.js';
import { child, toNativePath } from '../tree/paths.js';
import type { Workspace } from '../tree/workspace.js';
import { describeCandidate } from './candidate/candidate.js';
import type { Checkout } from './candidate/checkout.js';
import { termsOf } from './candidate/terms.js';
import { listLocalLinks, openReleaseTree } from './candidate/tree.js';
import { explainDrift } from './drift-cause.js';
import type { LockFile } from './store/formats.js';
import { LOCK_FORMAT } from './store/formats.js';
import { readRelease } from './store/read.js';

type Locked = LockFile['last_known_good'];

const MEND = 'update it, or remove it';

export function findUnheldValues(checkout: Checkout, locked: Locked | null): FalseClaim[] {
  return [...checkDigests(checkout.manifest, checkout.candidate.candidate_sha256, locked), ...checkCommit(checkout)];
}

/** For `check`: of the working tree, or of a revision. What keeps the values from being checked is a fault too. */
export function checkManifestClaims(root: string, manifest: Manifest, revision?: string): FalseClaim[] {
  try {
    const repository = openRepository(toNativePath(root));
    const whole = wholeTree(repository, revision);
    const workspace = { ...withoutOwnOutput(whole), localLinks: listLocalLinks(repository, whole) };
    const checkout = { repository, workspace, manifest, candidate: describeCandidate(workspace, termsOf(manifest)) };
    const locked = lockedIn(whole);
    const faults = findUnheldValues(checkout, locked);
    if (faults.length === 0 || !locked) return faults;
    // An upgrade of briefed alone must not fail the check. The values are renewed with the next release.
    const { snapshot } = readRelease(repository, locked.snapshot_sha256);
    if (explainDrift(repository, snapshot, checkout).model_drift.length === 0) return faults;
    return [...checkDigests(manifest, locked.candidate_sha256, locked), ...checkCommit(checkout)];
  } catch (error) {
    if (!(error instanceof BriefedError)) throw error;
    const [cause, ...remedy] = error.message.split('; ');
    return [
      {
        keys: manifest.repository.commit ? ['repository', 'commit'] : ['bundle'],
        message: `the stated values cannot be checked: ${cause}`,
        remedy: remedy.join('; ') || 'remove them',
        isCertain: false,
      },
    ];
  }
}

function lockedIn({ view, root }: Workspace): Locked | null {
  const bytes = view.read(child(root, LOCK_FILE));
  return bytes && readFormat(LOCK_FORMAT, bytes, LOCK_FILE).last_known_good;
}

function unheld(keys: KeyPath, message: string): FalseClaim {
  return { keys, message, remedy: MEND, isCertain: true };
}

function checkDigests({ bundle }: Manifest, digest: string, locked: Locked | null): FalseClaim[] {
  const { candidate_sha256 = digest, last_known_good: stated = {} } = bundle;
  // Once the candidate is promoted, the manifest still names the release before it.
  const keys = locked?.candidate_sha256 === digest ? [] : (Object.keys(stated) as (keyof typeof stated)[]);
  const holds = (key: keyof typeof stated) =>
    stated[key] === locked?.[key] || (key === 'release_id' && stated[key] === locked?.label);
  return [
    ...(candidate_sha256 === digest
      ? []
      : [unheld(['bundle', 'candidate_sha256'], `the candidate's digest is ${digest}, not this one`)]),
    ...keys
      .filter((key) => !holds(key))
      .map((key) => {
        const truth = locked ? `the lock file says ${locked[key]}` : 'nothing has been released yet';
        return unheld(['bundle', 'last_known_good', key], `bundle.last_known_good.${key} does not hold: ${truth}`);
      }),
  ];
}

function checkCommit({ repository, manifest, candidate }: Checkout): FalseClaim[] {
  const { commit } = manifest.repository;
  if (!commit) return [];
  const keys = ['repository', 'commit'];
  if (!hasCommit(repository.root, commit)) {
    if (!isShallow(repository.root)) return [unheld(keys, `git knows no commit ${commit}`)];
    const remedy = 'fetch its history (git fetch --unshallow, or fetch-depth: 0)';
    return [{ keys, message: `this shallow clone lacks the commit ${commit}`, remedy, isCertain: false }];
  }
  const held = describeCandidate(openReleaseTree(repository, commit), candidate.terms);
  return held.candidate_sha256 === candidate.candidate_sha256
    ? []
    : [unheld(keys, `the commit ${commit} holds other instructions than the candidate`)];
}

function hasCommit(root: string, commit: string): boolean {
  return tryGit(root, ['rev-parse', '--verify', '--quiet', `${commit}^{commit}`]) !== null;
}
