import fc from 'fast-check';
import { minimatch } from 'minimatch';
import { expect, test } from 'vitest';
import { compileGlob } from '../../src/check/rule-scopes.js';

const pathOf = (...parts) =>
  fc.array(fc.constantFrom(...parts), { minLength: 1, maxLength: 4 }).map((found) => found.join('/'));

test('the quick way to compile a simple glob agrees with a full matcher', () => {
  const globs = pathOf('**', '*', 'a', 'b', '*.ts', 'a*', '.x', 'a.ts').filter((glob) => !glob.endsWith('**'));
  const property = fc.property(globs, pathOf('a', 'b', 'a.ts', 'ats', '.x', '.x.ts'), (glob, path) => {
    expect(compileGlob(glob)(path)).toBe(minimatch(path, glob, { dot: true }));
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
  expect(['src/a/b.ts', 'lib/src.ts'].map(compileGlob('src/**'))).toEqual([true, false]);
});
