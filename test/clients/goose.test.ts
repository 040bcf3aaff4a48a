import { expect, test } from 'vitest';
import { gooseDriver } from '../../src/clients/goose/driver.js';
import { predictLayout, sentPaths, sourceAt } from '../support/predict.js';

const MIB = 1024 * 1024;
const WRAPPER = '--- Content from a.md ---\n\n--- End of a.md ---'.length;

test('an ignored import is not expanded', () => {
  const briefing = predictLayout('goose', { '.goosehints': '@local.md', 'local.md': 'l', '.gitignore': 'local.md' });
  expect(sourceAt(briefing, 'local.md')).toMatchObject({ reason: 'git-ignored', cause: '.gitignore' });
  expect(briefing.imports).toMatchObject([{ from: '.goosehints', line: 1, outcome: 'git-ignored', mangled: false }]);
});

test('a nested file awaits every touch but a mention', () => {
  expect(sourceAt(predictLayout('goose', { 'a/AGENTS.md': 'a' }), 'a/AGENTS.md')).toMatchObject({
    status: 'conditional',
    triggers: ['read', 'shell', 'write'],
  });
});

test.each([
  [128 * 1024, ['AGENTS.md', 'a.md']],
  [128 * 1024 + 1, ['AGENTS.md']],
])('the imports of a file of %i bytes', (size, sent) => {
  expect(sentPaths(predictLayout('goose', { 'AGENTS.md': '@a.md '.padEnd(size, 'x'), 'a.md': 'a' }))).toEqual(sent);
});

test.each([
  [MIB - WRAPPER, ['AGENTS.md', 'a.md']],
  [MIB - WRAPPER + 1, ['AGENTS.md']],
])('an import of %i bytes leaves no room for the next', (size, sent) => {
  const briefing = predictLayout('goose', { 'AGENTS.md': '@a.md @b.md', 'a.md': 'x'.repeat(size), 'b.md': 'b' });
  expect(sentPaths(briefing)).toEqual(sent);
  expect(sourceAt(briefing, 'b.md')).toMatchObject({ reason: 'import-limit', limit: MIB });
});

test('text that only looks like the mark of an import stays in its file', () => {
  const hints =
    'a --- Content from x.md ---\nb --- Content from y.md ---\nY\n--- End of y.md --- c\n--- End of z.md ---';
  const text = `\n# Additional Instructions:\n\n### Project Hints\nThese are hints for working on the project in this directory.\n${hints}`;
  const unframed = 'a --- Content from x.md ---\nb @y.md c\n--- End of z.md ---';
  expect(gooseDriver.frames({ parts: [{ role: 'system', text }] }, {})).toEqual([
    { text: unframed, imports: [{ path: 'y.md', text: 'Y', at: unframed.indexOf('@') }] },
  ]);
});
