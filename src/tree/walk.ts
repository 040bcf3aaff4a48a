import { ancestors, child, dirname, resolve } from './paths.js';
import type { DirEntry } from './store.js';
import { type FileView, MAX_LINKS } from './view.js';

/** Folders that hold no work of the repository's own. A whole-tree walk leaves them out. */
const FOREIGN_FOLDERS = new Set(['.git', '.hg', '.svn', '.jj', 'node_modules', '__pycache__']);
/** A file by one of these names marks its folder as a cache or a Python environment. */
const FOREIGN_MARKERS = new Set(['CACHEDIR.TAG', 'pyvenv.cfg']);

const FOREIGN_NAME = `(?:${[...FOREIGN_FOLDERS].join('|').replaceAll('.', '\\.')})`;
const IN_FOREIGN_FOLDER = new RegExp(`(?:^|/)${FOREIGN_NAME}(?:/|$)`);

export function isInForeignFolder(relativePath: string): boolean {
  return IN_FOREIGN_FOLDER.test(relativePath);
}

/**
 * Every path under `root` that is not a directory, sorted. Links are listed and not followed. Unless `isOwn`, the
 * root may itself turn out to be a cache.
 */
export function walkTree(view: FileView, root: string, isOwn = true): string[] {
  const found: string[] = [];
  const pending = [view.realPath(root)];
  for (let dir = pending.pop(); dir !== undefined; dir = pending.pop()) {
    const entries = view.scan(dir);
    if (!(isOwn && dir === root) && entries.some(({ name }) => FOREIGN_MARKERS.has(name))) continue;
    for (const { name, kind } of entries) {
      if (FOREIGN_FOLDERS.has(name)) continue;
      (kind === 'dir' ? pending : found).push(child(dir, name));
    }
  }
  return found.sort();
}

export interface ListOptions {
  /** Enter links to directories. Each real directory is entered once. */
  followLinks: boolean;
  /** How to order one directory's entries. By default, by name. */
  order?: (a: DirEntry, b: DirEntry) => number;
}

/** Every path under `dir` that does not lead to a directory, depth first, spelled as it was reached. */
export function listRecursively(view: FileView, dir: string, options: ListOptions): string[] {
  const entered = new Set<string>();
  const visit = (current: string): string[] => {
    const realPath = view.realPath(current);
    if (entered.has(realPath)) return [];
    entered.add(realPath);
    const entries = options.order ? view.list(current).toSorted(options.order) : view.list(current);
    return entries.flatMap(({ name, kind }) => {
      const path = child(current, name);
      if (kind === 'dir') return visit(path);
      if (kind === 'link' && view.isDir(path)) return options.followLinks ? visit(path) : [];
      return [path];
    });
  };
  return visit(dir);
}

/** The nearest directory, from `start` upward, that holds one of the markers. */
export function findUp(view: FileView, start: string, markers: readonly string[]): string | null {
  return ancestors(start).find((dir) => markers.some((marker) => view.exists(child(dir, marker)))) ?? null;
}

/** Every link on the way to a path, and the file at its end. */
export function followLinks(view: FileView, path: string): string[] {
  const found: string[] = [];
  const pending = path.split('/').reverse();
  let at = '/';
  for (let part = pending.pop(); part !== undefined && found.length < MAX_LINKS; part = pending.pop()) {
    at = resolve(at, part);
    const target = view.readLink(at);
    if (target === null) continue;
    found.push(at);
    pending.push(...target.split('/').reverse());
    at = target.startsWith('/') ? '/' : dirname(at);
  }
  return view.entryKind(at) === 'file' && pending.length === 0 ? [...found, at] : found;
}
