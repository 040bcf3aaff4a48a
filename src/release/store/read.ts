import { readdirSync } from 'node:fs';
import { BriefedError } from '../../errors.js';
import type { BaseFinder } from '../../manifest/bases.js';
import { parseManifest } from '../../manifest/parse.js';
import type { Manifest } from '../../manifest/types.js';
import { LOCK_FILE, STORE_DIR } from '../../project/own-output.js';
import { jsonOf } from '../../protocol/json.js';
import { contentAt, entryAt } from '../../storage/disk.js';
import { type Format, readFormat } from '../../storage/format.js';
import { onDisk, type Repository } from '../../storage/repository.js';
import { listLeftOut } from '../../storage/sparse.js';
import { decodeData } from '../../text/decode.js';
import { sha256 } from '../../text/hash.js';
import { stringAt } from '../../text/structured.js';
import type { Content } from '../../tree/overlay.js';
import { basename, comparePaths, dirname } from '../../tree/paths.js';
import { applyChanges, type JsonChange } from './changes.js';
import type { Approval, BehaviorBaseline, LockFile, ReleaseEvent, Snapshot } from './formats.js';
import {
  APPROVAL_FORMAT,
  BEHAVIOR_FORMAT,
  CHANGES_FORMAT,
  EVENT_FORMAT,
  LOCK_FORMAT,
  SNAPSHOT_FORMAT,
  type SnapshotChanges,
} from './formats.js';

/** A release that was promoted through every stage. */
export interface Release {
  snapshot_sha256: string;
  snapshot: Snapshot;
  baseline: BehaviorBaseline;
  /** How many sets of changes lead to it from a whole snapshot. */
  depth: number;
}

/** Objects have no extension and no telling name, so that no client or formatter takes one for its own. */
export function objectPath(digest: string): string {
  return `${STORE_DIR}/objects/${digest}`;
}

/** A file of the store, or the lock file. Where a sparse checkout leaves it out, it is read from git. */
export function storedAt(repository: Repository, path: string): Content | null {
  const present = contentAt(repository, path);
  const node = present ? undefined : listLeftOut(repository, path.split('/')[0] as string).get(path);
  const bytes = node?.read(path, node.size(), 0);
  return bytes ? { kind: 'file', bytes } : present;
}

export function readObject(repository: Repository, digest: string, what: string): Buffer {
  const content = storedAt(repository, objectPath(digest));
  if (content?.kind === 'file' && sha256(content.bytes) === digest) return Buffer.from(content.bytes);
  const fault = content ? 'does not match its digest' : 'is missing';
  throw new BriefedError('damaged', `${what} ${fault} (${objectPath(digest)}); restore it from git`);
}

export function readRelease(repository: Repository, digest: string): Release {
  const chain: SnapshotChanges[] = [];
  let id = digest;
  let bytes = readObject(repository, id, "the release's snapshot");
  while (stringAt(jsonOf(bytes.toString()), 'base_sha256')) {
    const changes = readFormat(CHANGES_FORMAT, bytes, objectPath(id));
    chain.unshift(changes);
    id = changes.base_sha256;
    bytes = readObject(repository, id, 'an earlier snapshot, on which the release builds,');
  }
  const first = readFormat(SNAPSHOT_FORMAT, bytes, objectPath(id));
  const stored = readObject(repository, first.baseline_sha256, `the baseline of ${first.candidate.release_id}`);
  const baseline = readFormat(BEHAVIOR_FORMAT, stored, objectPath(first.baseline_sha256));
  const release = { snapshot_sha256: digest, snapshot: first, baseline, depth: chain.length };
  if (chain.length === 0) return release;

  const rebuild = <Value>(format: Format<Value>, start: Value, changes: readonly JsonChange[]) => {
    try {
      return readFormat(format, Buffer.from(JSON.stringify(applyChanges(start, changes))), objectPath(digest));
    } catch (error) {
      if (error instanceof BriefedError) throw error;
      throw new BriefedError(
        'damaged',
        `${objectPath(digest)} does not fit the release before it; restore it from git`,
      );
    }
  };
  return {
    ...release,
    snapshot: rebuild(
      SNAPSHOT_FORMAT,
      first,
      chain.flatMap((one) => one.snapshot),
    ),
    baseline: rebuild(
      BEHAVIOR_FORMAT,
      baseline,
      chain.flatMap((one) => one.baseline),
    ),
  };
}

/** Null when this briefed finds a mistake in it. */
export function readReleasedManifest(repository: Repository, snapshot: Snapshot): Manifest | null {
  const bases = [...(snapshot.bases ?? [])];
  const findBase: BaseFinder = () => {
    const base = bases.shift();
    return base
      ? { ...base, text: readObject(repository, base.sha256, `the base ${base.path}`).toString() }
      : { fault: 'was not stored' };
  };
  return parseManifest(decodeData(readObject(repository, snapshot.manifest_sha256, "the release's manifest")), findBase)
    .manifest;
}

/** What a rollback to this snapshot would lack. */
export function findDamage(repository: Repository, snapshot: Snapshot): string[] {
  const objects = [
    ...snapshot.candidate.files.map(({ path, sha256 }) => [sha256, `the snapshot of ${path}`] as const),
    [snapshot.manifest_sha256, "the release's manifest"] as const,
    [snapshot.bystanders_sha256, "the release's list of files"] as const,
    ...(snapshot.bases ?? []).map(({ path, sha256 }) => [sha256, `the base ${path}`] as const),
    ...(snapshot.signers_sha256 ? [[snapshot.signers_sha256, "the release's allowed signers"] as const] : []),
  ];
  return objects.flatMap(([digest, what]) => {
    try {
      readObject(repository, digest, what);
      return [];
    } catch (error) {
      if (error instanceof BriefedError) return error.message;
      throw error;
    }
  });
}

export function readLock(repository: Repository): LockFile | null {
  return (
    (entryAt(repository, LOCK_FILE) ?? storedAt(repository, LOCK_FILE)) && readFile(repository, LOCK_FILE, LOCK_FORMAT)
  );
}

/** Oldest first. */
export function readHistory(repository: Repository): ReleaseEvent[] {
  return readFolder(repository, 'history', EVENT_FORMAT).sort(
    (a, b) => a.sequence - b.sequence || comparePaths(a.at, b.at),
  );
}

export function readApprovals(repository: Repository): Approval[] {
  return readFolder(repository, 'approvals', APPROVAL_FORMAT);
}

/** The names in a folder of the working tree, sorted. A link to a folder has none. */
export function listNames(repository: Repository, dir: string): string[] {
  return entryAt(repository, dir)?.isDirectory() ? readdirSync(onDisk(repository, dir)).sort() : [];
}

function readFolder<Value>(repository: Repository, folder: string, format: Format<Value>): Value[] {
  const dir = `${STORE_DIR}/${folder}`;
  const leftOut = [...listLeftOut(repository, STORE_DIR).keys()].filter((path) => dirname(path) === dir);
  return [...new Set([...listNames(repository, dir), ...leftOut.map(basename)])]
    .filter((name) => /^[^.].*\.json$/.test(name))
    .sort()
    .map((name) => readFile(repository, `${dir}/${name}`, format));
}

function readFile<Value>(repository: Repository, path: string, format: Format<Value>): Value {
  const content = storedAt(repository, path);
  if (content?.kind !== 'file') throw new BriefedError('damaged', `${path} is not a regular file; restore it from git`);
  return readFormat(format, content.bytes, path);
}
