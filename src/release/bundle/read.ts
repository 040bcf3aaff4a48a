import { realpathSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { BriefedError, orRefusal } from '../../errors.js';
import { EVIDENCE_DIR } from '../../project/own-output.js';
import { type Format, readFormat, readStoredFile } from '../../storage/format.js';
import { onDisk, type Repository } from '../../storage/repository.js';
import { listOf } from '../../text/words.js';
import { comparePaths } from '../../tree/paths.js';
import type { BehaviorBaseline, Candidate } from '../store/formats.js';
import { BEHAVIOR_FORMAT, CANDIDATE_FORMAT } from '../store/formats.js';
import { listNames } from '../store/read.js';
import { BUNDLE, type EvidenceIndex, INDEX_FORMAT } from './formats.js';
import { DIGEST, describeFault, verifyBundle } from './verify.js';

/** A bundle whose files all match their digests. */
export interface Bundle {
  /** A native path. */
  dir: string;
  digest: string;
  index: EvidenceIndex;
}

export function readPart<Value>(dir: string, path: string, format: Format<Value>): Value {
  return readFormat({ ...format, remedy: INDEX_FORMAT.remedy }, readStoredFile(join(dir, path)), join(dir, path));
}

/** The bundle, or why it cannot be trusted. A newer format is thrown. */
export function openBundle(dir: string): Bundle | { damage: string } {
  const { digest, faults } = verifyBundle(dir);
  if (digest && faults.length === 0) return { dir, digest, index: readPart(dir, BUNDLE.index, INDEX_FORMAT) };
  return {
    damage: `the bundle ${basename(dir).slice(0, 12)} fails verification: ${listOf(faults.map(describeFault), 3)}; qualify again`,
  };
}

export function readReleased({ dir }: Bundle): { candidate: Candidate; baseline: BehaviorBaseline } {
  return {
    candidate: readPart(dir, BUNDLE.candidate, CANDIDATE_FORMAT),
    baseline: readPart(dir, BUNDLE.baseline, BEHAVIOR_FORMAT),
  };
}

export function listBundles(repository: Repository): string[] {
  return listNames(repository, EVIDENCE_DIR)
    .filter((name) => DIGEST.test(name))
    .map((name) => onDisk(repository, `${EVIDENCE_DIR}/${name}`))
    .filter(isFolder);
}

/** Takes a folder, or the start of a digest. Null when it is neither. */
export function locateBundle(repository: () => Repository, name: string): string | null {
  if (isFolder(name)) return realpathSync(name);
  const matches = /^[0-9a-f]{6,64}$/.test(name)
    ? listBundles(repository()).filter((dir) => basename(dir).startsWith(name))
    : [];
  if (matches.length > 1)
    throw new BriefedError('unknown-bundle', `several bundles start with ${name}; give more digits`);
  return matches[0] ?? null;
}

export function requireBundle(repository: () => Repository, name: string): string {
  const dir = locateBundle(repository, name);
  if (dir) return dir;
  throw new BriefedError(
    'unknown-bundle',
    `"${name}" is neither a folder nor the digest of a bundle in ${EVIDENCE_DIR}`,
  );
}

/**
 * The folder of a candidate's newest bundle, so that an old pass never hides a new failure. One from a dirty tree
 * counts only when there is no other. One whose index is unreadable may be the candidate's, and counts last.
 */
export function newestBundle(repository: Repository, candidateDigest: string): string | null {
  const ranked = listBundles(repository).flatMap((dir) => {
    const index = orRefusal(() => readPart(dir, BUNDLE.index, INDEX_FORMAT));
    if (index instanceof BriefedError) return [{ dir, rank: '0' }];
    const rank = `${index.repository.dirty ? 1 : 2} ${index.created_at}`;
    return index.candidate_sha256 === candidateDigest ? [{ dir, rank }] : [];
  });
  return ranked.sort((a, b) => comparePaths(a.rank, b.rank)).at(-1)?.dir ?? null;
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}
