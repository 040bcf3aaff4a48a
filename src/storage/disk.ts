// Writes that stay inside the working tree and survive a loss of power.
import {
  closeSync,
  fchmodSync,
  fsyncSync,
  lstatSync,
  openSync,
  readFileSync,
  readlinkSync,
  type Stats,
  writeFileSync,
} from 'node:fs';
import { BriefedError, errorCode } from '../errors.js';
import { sha256 } from '../text/hash.js';
import type { Content } from '../tree/overlay.js';
import { isSafePath, parentsOf } from './paths.js';
import { onDisk, type Repository } from './repository.js';

export function textContent(text: string): Content {
  return { kind: 'file', bytes: Buffer.from(text) };
}

/** Null when nothing is there. Nothing is there behind a link either: no link is ever followed. */
export function entryAt(repository: Pick<Repository, 'root'>, path: string): Stats | null {
  const look = (at: string) => lstatSync(onDisk(repository, at), { throwIfNoEntry: false }) ?? null;
  return parentsOf(path).every((parent) => look(parent)?.isDirectory()) ? look(path) : null;
}

/** Null for anything but a file or a link. */
export function contentAt(repository: Pick<Repository, 'root'>, path: string): Content | null {
  const entry = entryAt(repository, path);
  if (entry?.isSymbolicLink()) return { kind: 'link', bytes: readlinkSync(onDisk(repository, path), 'buffer') };
  return entry?.isFile() ? { kind: 'file', bytes: readFileSync(onDisk(repository, path)) } : null;
}

export function fingerprintOf(content: Content | null): string | null {
  return content && `${content.kind} ${sha256(content.bytes)}`;
}

/** Refuses a path that leaves the working tree, by its text or through a link. `removed` will be gone by then. */
export function requireInside(
  repository: Pick<Repository, 'root'>,
  path: string,
  removed: ReadonlySet<string> = new Set(),
): void {
  if (!isSafePath(path))
    throw new BriefedError('unsafe-path', `"${path}" is outside the working tree; nothing is written there`);
  for (const parent of parentsOf(path)) {
    const entry = removed.has(parent) ? null : entryAt(repository, parent);
    if (!entry) return;
    if (entry.isDirectory()) continue;
    const what = entry.isSymbolicLink() ? 'a symbolic link' : 'not a directory';
    throw new BriefedError('unsafe-path', `cannot write ${path}: ${parent} is ${what}; move it away first`);
  }
}

/** Creates a file that must not exist. `mode` is exact; without it, the umask applies. */
export function writeDurably(native: string, bytes: Uint8Array | string, mode?: number, executable = false): void {
  const descriptor = openSync(native, 'wx', executable ? 0o777 : 0o666);
  try {
    writeFileSync(descriptor, bytes);
    if (mode !== undefined) fchmodSync(descriptor, mode);
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** Makes the renames in a directory durable, where the platform can. */
export function syncDirectory(native: string): void {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(native, 'r');
    fsyncSync(descriptor);
  } catch (error) {
    if (!['ENOENT', 'ENOTDIR', 'EISDIR', 'EPERM', 'EINVAL', 'ENOTSUP'].includes(errorCode(error) ?? '')) throw error;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
