// Questions to the lock file and the history.

import { isSame } from '../briefing/pairing.js';
import { BriefedError } from '../errors.js';
import { LOCK_FILE } from '../project/own-output.js';
import type { Repository } from '../storage/repository.js';
import { didYouMean } from '../text/suggest.js';
import { listOf } from '../text/words.js';
import { identify } from './candidate/candidate.js';
import type { Candidate, ReleaseEvent, Snapshot } from './store/formats.js';
import { type Release, readHistory, readLock, readRelease } from './store/read.js';
import { lockOf } from './store/write.js';

/** Stands for the release that was the last known good before the present one. */
const PREVIOUS = 'previous';
const LAST_KNOWN_GOOD = ['last-known-good', 'lkg'];

/** What names a release in a result. */
export interface ReleaseName {
  release_id: string;
  label: string | null;
  candidate_sha256: string;
}

export function nameOf({ release_id, label, candidate_sha256 }: ReleaseName): ReleaseName {
  return { release_id, label, candidate_sha256 };
}

/** Null before the first promotion. It refuses a lock file that its snapshot does not bear out. */
export function lastKnownGood(repository: Repository): Release | null {
  const lock = readLock(repository);
  if (!lock) return null;
  const release = openRelease(repository, lock.last_known_good.snapshot_sha256);
  if (holdsAll(lock, lockOf(release))) return release;
  const id = release.snapshot.candidate.release_id;
  throw new BriefedError(
    'damaged',
    `${LOCK_FILE} was edited and no longer matches its snapshot; restore it from git, or run "briefed release rollback --to ${id}"`,
  );
}

/** A later briefed may have written more keys. */
function holdsAll(found: unknown, wanted: unknown): boolean {
  if (typeof wanted !== 'object' || wanted === null || Array.isArray(wanted)) return isSame(found, wanted);
  return Object.entries(wanted).every(([key, value]) =>
    holdsAll((found as Record<string, unknown> | undefined)?.[key], value),
  );
}

function openRelease(repository: Repository, digest: string): Release {
  const release = readRelease(repository, digest);
  const { candidate } = release.snapshot;
  if (identify(candidate) === candidate.candidate_sha256) return release;
  throw new BriefedError(
    'damaged',
    `the snapshot of ${candidate.release_id} does not hold that release; restore it from git`,
  );
}

/** Takes an id or its start, a label, `previous` or `last-known-good`. Of several promotions, the latest counts. */
export function findRelease(repository: Repository, name: string = 'lkg'): Release {
  const promoted = readHistory(repository).filter(({ action }) => action === 'promote');
  const unknown = (message: string) => new BriefedError('unknown-release', message);
  if (name === PREVIOUS || LAST_KNOWN_GOOD.includes(name)) {
    const current = lastKnownGood(repository);
    if (!current && promoted.length > 0)
      throw unknown(
        `${LOCK_FILE} is missing; restore it from git, or name a release, such as ${promoted.at(-1)?.release_id}`,
      );
    if (!current)
      throw unknown('nothing has been released yet; run "briefed release qualify", then "briefed release promote"');
    if (name !== PREVIOUS) return current;
    const id = current.snapshot.candidate.release_id;
    const previous = findReplaced(promoted, id);
    if (!previous) throw unknown(`${id} is the first release; there is none before it`);
    return findRelease(repository, previous);
  }
  const digits = name.replace(/^ri-/, '');
  const matches = promoted.filter(
    ({ label, candidate_sha256 }) => label === name || (digits.length >= 4 && candidate_sha256.startsWith(digits)),
  );
  const ids = [...new Set(matches.map(({ release_id }) => release_id))];
  if (ids.length > 1) throw unknown(`"${name}" could be ${listOf(ids, 4, 'or')}; name one by its id`);
  const digest = matches.at(-1)?.snapshot_sha256;
  if (digest) return openRelease(repository, digest);
  const known = promoted.flatMap(({ release_id, label }) => [release_id, label ?? release_id]);
  throw unknown(
    `no promoted release is named "${name}"${didYouMean(name, [...known, PREVIOUS]) || '; "briefed release status" lists them'}`,
  );
}

/** A release, and the other one that its latest promotion replaced. */
export function findPromotion(repository: Repository, name?: string): { before: Snapshot; after: Snapshot } {
  const after = findRelease(repository, name).snapshot;
  const id = after.candidate.release_id;
  const previous = findReplaced(readHistory(repository), id);
  if (!previous) throw new BriefedError('unknown-release', `${id} is the first release, so there is no change to undo`);
  return { before: findRelease(repository, previous).snapshot, after };
}

function findReplaced(history: readonly ReleaseEvent[], id: string): string | null | undefined {
  return history.findLast((event) => event.action === 'promote' && event.release_id === id && event.previous !== id)
    ?.previous;
}

/** The stages that a candidate has passed since the pointer last moved. */
export function stagesPassed(history: readonly ReleaseEvent[], { candidate_sha256 }: Candidate): string[] {
  return history
    .slice(history.findLastIndex(({ action }) => action !== 'stage') + 1)
    .flatMap((event) => (event.candidate_sha256 === candidate_sha256 && event.stage) || []);
}
