import type { Ignore } from 'ignore';
import { ignore } from '../text/vendor.js';
import { chain, child, dirname, relative } from '../tree/paths.js';
import type { FileView } from '../tree/view.js';
import { readText } from './parts.js';

const compiled = new WeakMap<Uint8Array, Ignore>();

/** Compiles lines in gitignore syntax. */
export function compileIgnore(lines: string | readonly string[], ignoreCase = false): Ignore {
  const create = ignore() as unknown as (options: { ignorecase: boolean; allowRelativePaths: boolean }) => Ignore;
  return create({ ignorecase: ignoreCase, allowRelativePaths: true }).add(lines);
}

/** Whether the ignore files from `top` down to the path's directory hide it. A deeper file overrules a higher one. */
export function isIgnored(view: FileView, top: string, path: string, fileName = '.gitignore'): boolean {
  let ignored = false;
  for (const dir of chain(top, dirname(path))) {
    const file = child(dir, fileName);
    const bytes = view.read(file);
    if (!bytes) continue;
    const rules = compiled.get(bytes) ?? compileIgnore(readText(view, file));
    compiled.set(bytes, rules);
    const result = rules.test(relative(dir, path) + (view.isDir(path) ? '/' : ''));
    if (result.ignored || result.unignored) ignored = result.ignored;
  }
  return ignored;
}
