import type { Ignore } from 'ignore';
import { perKey, perObject } from '../memo.js';
import { decodeUtf8 } from '../text/decode.js';
import { longestLiteral } from '../text/globs.js';
import { ignore } from '../text/vendor.js';
import { chain, child, dirname, relative } from './paths.js';
import type { FileView } from './view.js';

/** Past this many lines that may match, the one matcher of all the lines is used. */
const MAX_CHOSEN = 12;

const compileFile = perObject((bytes: Uint8Array) => compileIgnore(decodeUtf8(bytes)));

/**
 * Compiles lines in gitignore syntax. Most lines spell out something that the path at hand lacks, so they can match
 * neither it nor a directory above it. Those are left out, and most paths need no matcher at all.
 */
export function compileIgnore(
  source: string | readonly string[],
  ignoreCase = false,
): Pick<Ignore, 'test' | 'ignores'> {
  const fold = (text: string) => (ignoreCase ? text.toLowerCase() : text);
  const lines = (typeof source === 'string' ? source.split(/\r?\n/) : source).filter((line) => /^[^#]/.test(line));
  const words = lines.map((line) => fold(longestLiteral(line.replace(/[^"-~]|[/()]/g, '?'))));
  const matcherOf = perKey((chosen: string) => {
    const create = ignore() as unknown as (options: { ignorecase: boolean; allowRelativePaths: boolean }) => Ignore;
    const rules = chosen === '' ? lines : chosen.split(',').map((at) => lines[Number(at)] as string);
    return create({ ignorecase: ignoreCase, allowRelativePaths: true }).add(rules);
  });
  const test = (path: string) => {
    const subject = fold(path);
    const chosen: number[] = [];
    for (let at = 0; at < words.length; at++) if (subject.includes(words[at] as string)) chosen.push(at);
    if (chosen.length === 0) return { ignored: false, unignored: false };
    return matcherOf(chosen.length > MAX_CHOSEN ? '' : chosen.join()).test(path);
  };
  return { test, ignores: (path) => test(path).ignored };
}

/** Whether the ignore files from `top` down to the path's directory hide it. A deeper file overrules a higher one. */
export function isIgnored(view: FileView, top: string, path: string, fileName = '.gitignore'): boolean {
  let ignored = false;
  for (const dir of chain(top, dirname(path))) {
    const bytes = view.read(child(dir, fileName));
    if (!bytes) continue;
    const result = compileFile(bytes).test(relative(dir, path) + (view.isDir(path) ? '/' : ''));
    if (result.ignored || result.unignored) ignored = result.ignored;
  }
  return ignored;
}
