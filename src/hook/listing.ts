// The files that a command would come upon below its operands.
import { isTameGlob } from '../text/globs.js';
import { picomatch } from '../text/vendor.js';
import { basename, child } from '../tree/paths.js';
import { UNKNOWN } from './intent.js';
import { MAX_ENTRIES, UNSEARCHED } from './protected-paths.js';
import { locate, MAX_EXPANSIONS, type Surroundings } from './shell-words.js';

export interface Listed {
  /** As the command would print it. */
  path: string;
  absolute: string;
  isDir: boolean;
  depth: number;
}

/** Where there are too many to list, the roots stand for all that they hold. */
export function listBelow(
  given: readonly string[],
  around: Surroundings,
  choose: (file: Listed) => { isListed: boolean; isEntered: boolean },
): string[] {
  const { view } = around;
  const roots = given.length > 0 ? given : ['.'];
  const pending = roots.flatMap((path) =>
    locate(path, around).map((absolute): Listed => ({ path, absolute, isDir: view.isDir(absolute), depth: 0 })),
  );
  const found = new Set<string>();
  for (const file of pending) {
    if (pending.length > MAX_ENTRIES || found.size > MAX_EXPANSIONS) return [...roots];
    if (file.absolute.includes(UNKNOWN)) found.add(`${file.path}/${UNKNOWN}`);
    const { isListed, isEntered } = choose(file);
    if (isListed) found.add(file.path);
    if (!file.isDir || !isEntered || (file.depth > 0 && UNSEARCHED.includes(basename(file.absolute)))) continue;
    for (const { name, kind } of view.scan(view.realPath(file.absolute))) {
      const path = `${file.path.replace(/\/$/, '')}/${name}`;
      pending.push({ path, absolute: child(file.absolute, name), isDir: kind === 'dir', depth: file.depth + 1 });
    }
  }
  return [...found];
}

/** Whether a file has one of these names or paths, as git's pathspecs and `--include` take them. No pattern takes all. */
function matchesAny(patterns: readonly string[]): (path: string) => boolean {
  if (patterns.length === 0 || !patterns.every(isTameGlob)) return () => true;
  const tests = patterns.map((pattern) => picomatch()(pattern || '*', { dot: true, nonegate: true, bash: true }));
  return (path) => tests.some((test) => test(basename(path)) || test(path.replace(/^\.\//, '')));
}

/** The files below `roots` that match one of the patterns. */
export function listFiles(
  roots: readonly string[],
  patterns: readonly string[],
  around: Surroundings,
  isPassedOver: (absolute: string) => boolean = () => false,
): string[] {
  const matches = matchesAny(patterns);
  return listBelow(roots, around, ({ path, absolute, isDir, depth }) => {
    const counts = depth === 0 || !isPassedOver(absolute);
    return { isListed: counts && !isDir && matches(path), isEntered: counts };
  });
}
