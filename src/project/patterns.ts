import { isTameGlob } from '../text/globs.js';
import { picomatch } from '../text/vendor.js';
import { isInside } from '../tree/paths.js';

/** A test of paths from the root against a manifest's patterns. A directory stands for all that it holds. */
export function matchAny(patterns: readonly string[]): (path: string) => boolean {
  const tests = patterns.map((written) => {
    const pattern = written.replace(/^\.?\//, '').replace(/\/$/, '');
    if (pattern === '.' || pattern === '') return () => true;
    const literal = (path: string) => isInside(pattern, path);
    if (!/[*?{[]/.test(pattern) || !isTameGlob(pattern)) return literal;
    const matches = picomatch()([pattern, `${pattern}/**`], { dot: true, nonegate: true });
    return (path: string) => literal(path) || matches(path);
  });
  return (path) => tests.some((test) => test(path));
}
