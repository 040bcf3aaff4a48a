// Views use absolute paths with `/` on every platform. `C:\repo` is `/C:/repo`.
import { posix, resolve as resolveNative } from 'node:path';

const WINDOWS = process.platform === 'win32';
/** A drive, or a share as one part, so that no walk upwards passes it: `\\server\share` is `/UNC:server:share`. */
const VOLUME = /^\/(?:[A-Z]:(?:\/|$)|UNC:)/;

const NOT_NORMAL = /^(?!\/)|\/\.{0,2}(?:\/|$)/;

/** A relative path starts at `from`, a view path, or else at the current directory. */
export function toViewPath(native: string, from?: string): string {
  const absolute = resolveNative(from === undefined ? '' : toNativePath(from), native);
  if (!WINDOWS) return absolute;
  const slashed = absolute.replaceAll('\\', '/').replace(/\/$/, '');
  return `/${slashed.replace(/^\/\/([^/]*)\//, 'UNC:$1:').replace(/^[a-z]:/, (drive) => drive.toUpperCase())}`;
}

export function toNativePath(path: string): string {
  if (!WINDOWS) return path;
  const slashed = (path.includes('/', 1) ? path : `${path}/`).slice(1).replace(/^UNC:([^:]*):/, '//$1/');
  return slashed.replaceAll('/', '\\');
}

/** On Windows nothing lies beside the volumes. There `/AGENTS.md` would be taken from the current directory. */
export function hasNativePath(path: string): boolean {
  return !WINDOWS || VOLUME.test(path);
}

/** Appends a relative path that is already normal. For text from a user or a file, use `resolve`. */
export function child(dir: string, name: string): string {
  return dir === '/' ? `/${name}` : `${dir}/${name}`;
}

/** Resolves `path` from `dir` by its text alone: links are not followed. */
export function resolve(dir: string, path: string): string {
  const joined = path[0] === '/' ? path : path === '.' ? dir : child(dir, path);
  return NOT_NORMAL.test(joined) ? posix.resolve('/', dir, path) : joined;
}

export function dirname(path: string): string {
  return path.slice(0, path.lastIndexOf('/')) || '/';
}

export function basename(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** `.` for the directory itself, and a path that starts with `../` for what lies outside it. */
export function relative(dir: string, path: string): string {
  if (path === dir) return '.';
  return dir !== '/' && isInside(dir, path) ? path.slice(dir.length + 1) : posix.relative(dir, path);
}

/** True for the directory itself too. */
export function isInside(dir: string, path: string): boolean {
  return dir === '/' || (path.startsWith(dir) && (path.length === dir.length || path[dir.length] === '/'));
}

/** `dir`, its parent, and so on up to `/`. */
export function ancestors(dir: string): string[] {
  const found = [dir];
  for (let current = dir; current !== '/'; ) {
    current = dirname(current);
    found.push(current);
  }
  return found;
}

/** The directories from `top` down to `bottom`, both included. Empty when `bottom` is not inside `top`. */
export function chain(top: string, bottom: string): string[] {
  if (!isInside(top, bottom)) return [];
  const dirs = [top];
  for (let end = bottom.indexOf('/', top.length + 1); end >= 0; end = bottom.indexOf('/', end + 1))
    dirs.push(bottom.slice(0, end));
  if (bottom !== top) dirs.push(bottom);
  return dirs;
}

/** Orders by UTF-16 code unit, so that the result does not depend on the locale. */
export function comparePaths(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/** The sorted paths that start with `prefix`. */
export function startingWith(sorted: readonly string[], prefix: string): string[] {
  const firstFrom = (text: string) => {
    let [low, high] = [0, sorted.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((sorted[middle] as string) < text) low = middle + 1;
      else high = middle;
    }
    return low;
  };
  return sorted.slice(firstFrom(prefix), firstFrom(`${prefix}\uFFFF`));
}
