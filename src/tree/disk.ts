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
  realpathSync,
  type Stats,
} from 'node:fs';
import { isAbsolute, sep } from 'node:path';
import { errorCode } from '../errors.js';
import { basename, child, dirname, hasNativePath, toNativePath, toViewPath } from './paths.js';
import { DIRECTORY, type DirEntry, type Entry, type EntryKind, MISSING, type Store } from './store.js';

const ABSENT = new Set(['ENOENT', 'ENOTDIR', 'ENAMETOOLONG', 'ERR_INVALID_ARG_VALUE', 'EINVAL']);

/** The machine's own disk. Names match in exact case even where the disk would fold them, unless `anyCase` is set. */
export function diskStore({ anyCase = false } = {}): Store {
  const exactDirs = new Set<string>();
  const isSpelledSo = (path: string) => anyCase || hasExactCase(path, exactDirs);
  return { entry: (path) => entry(path, isSpelledSo), list, readLink, read };
}

/** A user may type a path in any case that the disk takes, or on a mapped drive, but views match exactly. */
export function trueCase(native: string): string {
  try {
    return respell(toViewPath(realpathSync.native(native)));
  } catch {
    return toViewPath(native);
  }
}

/** On Linux, as under WSL, `realpath` leaves the case as it was typed. */
function respell(path: string): string {
  if (path === '/') return path;
  const [dir, name] = [respell(dirname(path)), basename(path)];
  if (hasExactCase(child(dir, name))) return child(dir, name);
  return child(dir, list(dir)?.find((found) => found.name.toLowerCase() === name.toLowerCase())?.name ?? name);
}

/** Whether the disk of a working tree folds case, as one that Linux mounts from Windows or macOS does. */
export function foldsCase(root: string): boolean {
  return entry(child(root, '.GIT'), () => true).kind !== 'missing';
}

function entry(path: string, isSpelledSo: (path: string) => boolean): Entry {
  if (path === '/') return DIRECTORY;
  if (!hasNativePath(path)) return MISSING;
  try {
    const stats = lstatSync(toNativePath(path), { throwIfNoEntry: false });
    if (!stats || !isSpelledSo(path)) return MISSING;
    return { kind: kindOf(stats), size: () => stats.size, executable: (stats.mode & 0o111) !== 0 };
  } catch (error) {
    return ABSENT.has(errorCode(error) ?? '') ? MISSING : { ...MISSING, kind: 'denied' };
  }
}

/**
 * Only a disk that also answers to the name in another case needs its directory listed. Inode numbers settle nothing,
 * since FUSE gives each spelling its own. `exactDirs` collects the directories that are known not to fold case.
 */
function hasExactCase(path: string, exactDirs?: Set<string>): boolean {
  const dir = dirname(path);
  if (exactDirs?.has(dir)) return true;
  const name = basename(path);
  const other = name === name.toLowerCase() ? name.toUpperCase() : name.toLowerCase();
  if (other === name) return true;
  const twin = path.slice(0, -name.length) + other;
  if (!hasNativePath(twin)) return true;
  if (!lstatSync(toNativePath(twin), { throwIfNoEntry: false })) {
    // Disks differ in how they fold other scripts, so such a name proves nothing.
    if (/^[ -~]*$/.test(name)) exactDirs?.add(dir);
    return true;
  }
  const listed = list(dir)?.map((found) => found.name.normalize()) ?? [];
  return listed.length === 0 || listed.includes(name.normalize());
}

function list(dir: string): DirEntry[] | null {
  try {
    return readdirSync(toNativePath(dir), { withFileTypes: true }).map((found) => ({
      name: found.name,
      kind: kindOf(found),
    }));
  } catch (error) {
    return ABSENT.has(errorCode(error) ?? '') ? [] : null;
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
