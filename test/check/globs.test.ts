import fc from 'fast-check';
import ignore from 'ignore';
import picomatch from 'picomatch';
import { expect, test } from 'vitest';
import { longestLiteral } from '../../src/text/globs.js';
import { compileIgnore } from '../../src/tree/gitignore.js';

const pathOf = (...parts) =>
  fc.array(fc.constantFrom(...parts), { minLength: 1, maxLength: 4 }).map((found) => found.join('/'));

const wordOf = (...pieces) =>
  fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 5 }).map((found) => found.join(''));
const PATHS = pathOf('a', 'ab', 'Ab', 'a.b', 'a b', '(a)', 'a+', '#a', '!a', 'é', 'b');
const PIECES = ['a', 'b', 'A', '.', '/', '*', '**', '?', '[ab]', '[!a]', '\\', '(a)', '+', '!', '#', ' ', 'é', 'É'];

test('every path that a glob matches holds its longest literal', () => {
  const globs = wordOf(...PIECES, '{a,b}', '@(a|b)', '/**', '**/').filter((glob) => !/^\.?\//.test(glob));
  const property = fc.property(globs, PATHS, (glob, path) => {
    if (picomatch(glob, { dot: true, nonegate: true })(path)) expect(path).toContain(longestLiteral(glob));
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
  expect(['**/trigger/**/*.ts', 'src/**', '*'].map(longestLiteral)).toEqual(['trigger/', 'src', '']);
});

test('leaving out the lines of an ignore file that cannot match changes no answer', () => {
  const lines = fc.array(wordOf(...PIECES, '(', ')'), { minLength: 1, maxLength: 4 });
  const property = fc.property(lines, PATHS, fc.boolean(), fc.boolean(), (rules, name, isDirectory, ignorecase) => {
    const [text, path] = [rules.join('\n'), isDirectory ? `${name}/` : name];
    let whole;
    try {
      whole = ignore({ ignorecase, allowRelativePaths: true }).add(text).test(path);
    } catch {
      fc.pre(false);
    }
    const { ignored, unignored } = compileIgnore(text, ignorecase).test(path);
    expect([ignored, unignored]).toEqual([whole.ignored, whole.unignored]);
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});
