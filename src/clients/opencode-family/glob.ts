import { isTameGlob } from '../../text/globs.js';
import { minimatch } from '../../text/vendor.js';
import { child, comparePaths, resolve } from '../../tree/paths.js';
import type { FileView } from '../../tree/view.js';

/** A name, a test of a name, or a symbol for `**`. */
type Segment = string | { test(name: string): boolean } | symbol;

/** What is not a directory and matches below `dir`, sorted. Null for a pattern that could take very long. */
export function globFiles(view: FileView, dir: string, pattern: string, dot: boolean): readonly string[] | null {
  if (!isTameGlob(pattern)) return null;
  return view.remember(`glob ${dot}\0${dir}\0${pattern}`, () => {
    const found = new Set<string>();
    for (const segments of parse(pattern, dot)) walk({ view, dot, segments, found, visited: new Set() }, dir, 0);
    return [...found].sort(comparePaths);
  });
}

function parse(pattern: string, dot: boolean): Segment[][] {
  if (!/[*?[\]{}()\\]/.test(pattern)) return [pattern.split('/')];
  const options = { dot, nonegate: true, nocomment: true, optimizationLevel: 2, platform: 'linux' } as const;
  return new (minimatch().Minimatch)(pattern, options).set;
}

interface Walk {
  view: FileView;
  dot: boolean;
  segments: readonly Segment[];
  found: Set<string>;
  visited: Set<string>;
}

function walk(state: Walk, path: string, index: number): void {
  const { view, dot, segments, found, visited } = state;
  const segment = segments[index];
  if (segment === undefined) {
    const kind = view.entryKind(path);
    if (kind !== 'dir' && kind !== 'missing' && segments.at(-1) !== '') found.add(path);
  } else if (typeof segment === 'string') {
    walk(state, resolve(path, segment), index + 1);
  } else if (typeof segment === 'object') {
    for (const { name } of view.list(path)) if (segment.test(name)) walk(state, child(path, name), index + 1);
  } else if (!visited.has(`${index}\0${path}`)) {
    visited.add(`${index}\0${path}`);
    const isLast = index === segments.length - 1;
    if (!isLast) walk(state, path, index + 1);
    for (const { name, kind } of view.list(path)) {
      if (!dot && name.startsWith('.')) continue;
      if (kind === 'dir') walk(state, child(path, name), index);
      // As in bash, `**` steps through one link to a directory, unless it starts the pattern.
      else if (isLast || (kind === 'link' && index > 0)) walk(state, child(path, name), index + 1);
    }
  }
}
