import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { BriefedError } from '../errors.js';
import { printable } from '../text/printable.js';
import { diskStore } from '../tree/disk.js';
import { child, dirname, isInside, toNativePath, toViewPath } from '../tree/paths.js';
import { FileView } from '../tree/view.js';
import type { DiscoverOptions } from './types.js';

/** Where a discovery runs, as view paths. `root` and `cwd` are real, and `target` is as it was written. */
export interface Site {
  root: string;
  cwd: string;
  target: string | null;
  realTarget: string | null;
}

/** Throws unless the working directory exists, and it and the target lie inside the root. */
export function findSite(options: DiscoverOptions, view = new FileView(diskStore())): Site {
  const root = requireDirectory(view, 'root', options.root);
  const cwd = requireInside(root, 'cwd', requireDirectory(view, 'cwd', options.cwd ?? options.root, root));
  const target = options.target ? resolve(toNativePath(cwd), options.target) : null;
  const realTarget = target && requireInside(root, 'target', locate(view, target));
  return { root, cwd, target: target && toViewPath(target), realTarget };
}

/** A native path with its links resolved, in the case that the disk has. It need not exist. */
export function locate(view: FileView, native: string): string {
  try {
    return toViewPath(realpathSync.native(native));
  } catch {
    return view.realPath(toViewPath(native));
  }
}

function requireDirectory(view: FileView, option: string, native: string, root?: string): string {
  const dir = locate(view, native);
  if (view.isDir(dir)) return dir;
  const fault = view.exists(dir) ? 'is not a directory' : 'does not exist';
  const isUnderRoot = root !== undefined && view.isDir(toViewPath(native, root));
  const hint = isUnderRoot ? "; a relative cwd starts at the process's directory, so join it to root" : '';
  throw new BriefedError('bad-directory', `${option} ${show(dir)} ${fault}${hint}`);
}

function requireInside(root: string, option: string, path: string): string {
  if (isInside(root, path)) return path;
  throw new BriefedError(
    'outside-root',
    `${option} ${show(path)} is outside the root ${show(root)}, with links resolved`,
  );
}

/** Whether the way to a path touches anything below `dir`: the file, a directory above it, or a link to either. */
export function passesThrough(view: FileView, dir: string, path: string): boolean {
  const pending = path.split('/');
  let at = '/';
  for (let links = 0, name = pending.shift(); name !== undefined && links <= 40; name = pending.shift()) {
    if (name === '' || name === '.') continue;
    const next = name === '..' ? dirname(at) : child(at, name);
    if (next !== dir && isInside(dir, next)) return true;
    const target = view.readLink(next);
    if (target === null) at = next;
    else {
      links++;
      pending.unshift(...target.split('/'));
      if (target.startsWith('/')) at = '/';
    }
  }
  return at === dir;
}

function show(path: string): string {
  return printable(toNativePath(path));
}
