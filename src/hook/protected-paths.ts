import { compileIgnore } from '../tree/gitignore.js';
import { ancestors, basename, child, isInside, relative } from '../tree/paths.js';
import type { FileView } from '../tree/view.js';
import { tooComplex } from './shell-words.js';

/** How many entries are looked at to learn whether a directory holds a protected file. */
export const MAX_ENTRIES = 50_000;
/** The folders that no search enters. */
export const UNSEARCHED = ['node_modules', '.git'];

export interface Bases {
  view: FileView;
  home: string;
  /** The directories from which relative patterns start, for a given path. */
  rootsOf(path: string): string[];
}

/** Gives the pattern that protects a path, if one does. */
export type PathGuard = (path: string) => string | undefined;

/**
 * Patterns are those of `.gitignore`, but `/x` is absolute, `~/x` is in the home directory and `./x` is at the root.
 * Case never matters, because on some disks it does not. A path counts as written and with its links resolved.
 */
export function guardPaths(patterns: readonly string[], { view, home, rootsOf }: Bases): PathGuard {
  const compile = (own: readonly string[], prefix: RegExp) => {
    const line = (pattern: string) => pattern.replace(prefix, '$1/');
    const all = own.length > 0 ? compileIgnore(own.map(line), true) : null;
    return (base: string, path: string) => {
      if (!all || base === path || !isInside(base.toLowerCase(), path.toLowerCase())) return undefined;
      const name = path.slice(base === '/' ? 1 : base.length + 1) + (view.isDir(path) ? '/' : '');
      return all.ignores(name) ? own.find((one) => compileIgnore(line(one), true).ignores(name)) : undefined;
    };
  };
  const [absolute, inHome] = [/^(!?)\//, /^(!?)~\//];
  const fromTop = compile(
    patterns.filter((one) => absolute.test(one)),
    absolute,
  );
  const fromHome = compile(
    patterns.filter((one) => inHome.test(one)),
    inHome,
  );
  const fromRoot = compile(
    patterns.filter((one) => !absolute.test(one) && !inHome.test(one)),
    /^(!?)\.\//,
  );
  const find = (path: string) =>
    fromTop('/', path) ??
    fromHome(home, path) ??
    fromHome(view.realPath(home), path) ??
    rootsOf(path)
      .map((root) => fromRoot(root, path))
      .find(Boolean);
  return (path) => (patterns.length === 0 ? undefined : (find(path) ?? find(view.realPath(path))));
}

/** The first file in a directory, at any depth, that `isProtected` takes. */
export function findProtected(view: FileView, dir: string, isProtected: (path: string) => boolean): string | undefined {
  const pending = view.isDir(dir) ? [view.realPath(dir)] : [];
  let seen = 0;
  for (const current of pending) {
    if (UNSEARCHED.includes(basename(current))) continue;
    for (const { name, kind } of view.scan(current)) {
      const path = child(current, name);
      if (++seen > MAX_ENTRIES) throw tooComplex('files');
      if (kind !== 'link' && isProtected(path)) return path;
      if (kind === 'dir') pending.push(path);
    }
  }
  return undefined;
}

/**
 * Without a fixed root, every repository above a path counts, and outside git so does every directory above the
 * session. A `cd`, or a `git init` in a protected folder, therefore changes nothing.
 */
export function rootsFor(view: FileView, fixed: string | null, sessionDirs: readonly string[]): Bases['rootsOf'] {
  if (fixed !== null) return () => [...new Set([fixed, view.realPath(fixed)])];
  const repositories = (path: string) => ancestors(path).filter((dir) => view.exists(child(dir, '.git')));
  const unversioned = sessionDirs.filter((dir) => repositories(dir).length === 0).flatMap(ancestors);
  return (path) => [...repositories(path), ...unversioned];
}

/** A path as the language model would know it. */
export function shorten(path: string, cwd: string): string {
  return isInside(cwd, path) ? relative(cwd, path) : path;
}
