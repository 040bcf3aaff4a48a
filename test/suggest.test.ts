import { expect, test } from 'vitest';
import { nearestWord } from '../src/text/suggest.js';

test.each([
  ['tset', 'test'],
  ['LINT', 'lint'],
  ['lnt', 'lint'],
  ['bild', 'build'],
  ['typechek', 'typecheck'],
  ['nope', null],
  ['db', null],
])('%s was meant to be %s', (word, meant) => {
  expect(nearestWord(word, ['build', 'dev', 'lint', 'nuke', 'test', 'typecheck'])).toBe(meant);
});
