// goose reads .gitignore in its own way, which differs from git's in three points:
// - only the files from the git root down to the launch directory count;
// - all their patterns are anchored at the launch directory, wherever they were written;
// - a pattern must match the file itself, so `docs/` or `docs` does not hide `docs/notes.md`.
import { perObject } from '../../memo.js';
import { decodeUtf8, stripBom } from '../../text/decode.js';
import { isTameGlob } from '../../text/globs.js';
import { picomatch } from '../../text/vendor.js';
import { child } from '../../tree/paths.js';
import type { FileView } from '../../tree/view.js';

interface Pattern {
  isNegated: boolean;
  matches(path: string): boolean;
}

const compileFile = perObject((bytes: Uint8Array) => stripBom(decodeUtf8(bytes)).split(/\r?\n/).flatMap(compile));

/** The .gitignore file, of those in `dirs`, that hides a file from goose. */
export function findIgnoringFile(view: FileView, dirs: readonly string[], cwd: string, path: string): string | null {
  // The launch directory is taken off as text, even from the path of a sibling whose name starts like it.
  const subject = path.startsWith(cwd) ? path.slice(cwd.length).replace(/^\//, '') : path;
  for (const file of dirs.map((dir) => child(dir, '.gitignore')).reverse()) {
    const bytes = view.read(file);
    if (!bytes) continue;
    const last = compileFile(bytes).findLast(({ matches }) => matches(subject));
    if (last) return last.isNegated ? null : file;
  }
  return null;
}

function compile(line: string): Pattern[] {
  const text = line.endsWith('\\ ') ? line : line.trimEnd();
  const isNegated = text.startsWith('!');
  const body = isNegated ? text.slice(1) : text;
  if (body === '' || text.startsWith('#') || body.endsWith('/')) return [];
  const glob = (body.includes('/') ? body.replace(/^\//, '') : `**/${body}`).replace(/\/\*\*$/, '/**/*');
  // Most lines cannot match, as their plain ending shows. Those are never compiled.
  const ending = /[^*?[\]{}\\/]*$/.exec(glob.slice(-256))?.[0] ?? '';
  let matcher: ((path: string) => boolean) | undefined;
  const matches = (path: string) => {
    if (!path.endsWith(ending)) return false;
    matcher ??= isTameGlob(glob)
      ? picomatch()(glob.replace(/(?<!\\)[()|+]/g, '\\$&'), { dot: true, noext: true, nonegate: true, posix: true })
      : () => false;
    return matcher(path);
  };
  return [{ isNegated, matches }];
}
