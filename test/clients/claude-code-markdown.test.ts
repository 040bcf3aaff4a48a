import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findMentions, findPlainComments, lexStripped } from '../../src/clients/claude-code/markdown.js';

const LINES = [
  '',
  '',
  '',
  'text',
  '# Title',
  '- item',
  '  - inner',
  '1. step',
  '> quote',
  '    code',
  '```',
  '```sh',
  '  ```',
  '~~~',
  '---',
  '===',
  '<div>',
  '</div>',
  '<pre>',
  'a <b> c',
  'a `b',
  '[a]: b',
  ' <!-- near -->',
  '- <!-- item -->',
  '<!-- open',
  '-->',
  'a <!-- inline -->',
];

test('comments found without the lexer are those that the lexer finds', () => {
  const line = fc.oneof({ arbitrary: fc.constantFrom(...LINES), weight: 3 }, fc.constant('<!-- note -->'));
  let shortcuts = 0;
  fc.assert(
    fc.property(fc.array(line, { maxLength: 8 }), (lines) => {
      const text = lines.join('\n');
      const found = findPlainComments(text);
      if (found?.length) shortcuts++;
      if (found) expect(found).toEqual(lexStripped(text, false));
    }),
    { seed: 1, numRuns: 2000 },
  );
  expect(shortcuts).toBeGreaterThan(200);
});

test('a word in code reaches the lexer only if it could name a file', () => {
  const text = '- run `npm i @notes.md now`\n';
  expect(findMentions(text, () => false)).toEqual([]);
  expect(findMentions(text, () => true)).toEqual([{ word: 'notes.md', index: 13 }]);
});
