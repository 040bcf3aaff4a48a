import {
  closeSync,
  constants,
  type Dirent,
  fstatSync,
  lstatSync,
  openSync,
  readdirSync,
  readlinkSync,
  readSync,
  type Stats,
} from 'node:fs';
import { isAbsolute, sep } from 'node:path';
import { errorCode } from '../errors.js';
import { basename, dirname, toNativePath, toViewPath } from './paths.js';
import { DIRECTORY, type DirEntry, type Entry, type EntryKind, MISSING, type Store } from './store.js';

const ABSENT = new Set(['ENOENT', 'ENOTDIR', 'ENAMETOOLONG', 'ERR_INVALID_ARG_VALUE', 'EINVAL']);

/** The machine's own disk. Names match in exact case even where the disk would fold them. */
export function diskStore(): Store {
  return { entry, list, readLink, read };
}

function entry(path: string): Entry {
  if (path === '/') return DIRECTORY;
  try {
    const stats = lstatSync(toNativePath(path), { throwIfNoEntry: false });
    if (!stats || !hasExactCase(path, stats)) return MISSING;
    return { kind: kindOf(stats), size: stats.size, executable: (stats.mode & 0o111) !== 0 };
  } catch (error) {
    return ABSENT.has(errorCode(error) ?? '') ? MISSING : { ...MISSING, kind: 'denied' };
  }
}

/** Only a disk that also answers to the name in another case needs its directory listed. */
function hasExactCase(path: string, stats: Stats): boolean {
  const name = basename(path);
  const other = name === name.toLowerCase() ? name.toUpperCase() : name.toLowerCase();
  if (other === name) return true;
  const twin = lstatSync(toNativePath(path.slice(0, -name.length) + other), { throwIfNoEntry: false });
  if (twin?.ino !== stats.ino) return true;
  const listed = list(dirname(path)).map((found) => found.name.normalize());
  return listed.length === 0 || listed.includes(name.normalize());
}

function list(dir: string): DirEntry[] {
  try {
    return readdirSync(toNativePath(dir), { withFileTypes: true }).map((found) => ({
      name: found.name,
      kind: kindOf(found),
    }));
  } catch {
    return [];
  }
}

function readLink(path: string): string {
  const target = readlinkSync(toNativePath(path));
  if (sep === '/') return target;
  return isAbsolute(target) ? toViewPath(target) : target.replaceAll(sep, '/');
}

function read(path: string, limit: number, offset: number): Uint8Array | null {
  let descriptor: number | undefined;
  try {
    // Without O_NONBLOCK, a FIFO put here since the last look would stop the process.
    descriptor = openSync(toNativePath(path), constants.O_RDONLY | (constants.O_NONBLOCK ?? 0));
    const stats = fstatSync(descriptor);
    if (!stats.isFile()) return null;
    const bytes = Buffer.allocUnsafe(Math.max(0, Math.min(limit, stats.size - offset)));
    let filled = 0;
    while (filled < bytes.length) {
      const count = readSync(descriptor, bytes, filled, bytes.length - filled, offset + filled);
      if (count === 0) break;
      filled += count;
    }
    return bytes.subarray(0, filled);
  } catch {
    return null;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

function kindOf(found: Stats | Dirent): EntryKind {
  if (found.isFile()) return 'file';
  if (found.isDirectory()) return 'dir';
  return found.isSymbolicLink() ? 'link' : 'special';
}
