import type { Ledger } from '../../briefing/ledger.js';
import { child, resolve } from '../../tree/paths.js';
import type { FileView } from '../../tree/view.js';
import { obstacle } from '../model/parts.js';
import { recordRefusal, unusable } from './imports.js';

/**
 * The paths that can be read, each file under the first name that leads to it. The rest are recorded. `seen` maps the
 * real path of each file taken so far to its name. Gemini CLI also merges hard links, which a view cannot see.
 */
export function takeNewFiles(
  view: FileView,
  paths: Iterable<string>,
  seen: Map<string, string>,
  ledger: Ledger,
): string[] {
  const taken: string[] = [];
  for (const path of paths) {
    const found = obstacle(view, path);
    if (found === 'missing') continue;
    const twin = seen.get(view.realPath(path));
    if (found) recordRefusal(path, unusable(view, path, found), ledger);
    else if (twin === undefined) {
      seen.set(view.realPath(path), path);
      taken.push(path);
    } else if (twin !== path) ledger.skip(path, 'duplicate', { cause: twin });
  }
  return taken;
}

/** A configured name may hold folders, `..` or a leading slash, and is still taken from `dir`. */
export function join(dir: string, name: string): string {
  return name.includes('/') || /^\.{0,2}$/.test(name) ? resolve(dir, `./${name}`) : child(dir, name);
}
