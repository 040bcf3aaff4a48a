import { expect, test } from 'vitest';
import { predictLayout, sentPaths, sourceAt } from '../support/predict.js';

const settings = (options) => JSON.stringify({ options });

test('context_paths adds to the built-in names', () => {
  const tree = { 'crush.json': settings({ context_paths: ['TEAM.md'] }), 'TEAM.md': 't', 'GEMINI.md': 'g' };
  const briefing = predictLayout('crush', tree);
  expect(sourceAt(briefing, 'GEMINI.md')).toMatchObject({ status: 'loaded', reason: 'discovered' });
  expect(sourceAt(briefing, 'TEAM.md')).toMatchObject({ status: 'loaded', setting: 'options.context_paths' });
  expect(briefing.settings).toEqual([{ name: 'context_paths', value: ['TEAM.md'], origin: 'crush.json' }]);
});

test('the file that initialize_as names is not read', () => {
  const briefing = predictLayout('crush', { 'crush.json': settings({ initialize_as: 'Rules.md' }), 'Rules.md': 'r' });
  expect(sourceAt(briefing, 'Rules.md')).toMatchObject({ reason: 'name-not-read', setting: 'options.context_paths' });
});

test('nothing above or below the launch directory counts', () => {
  const tree = { 'AGENTS.md': 'r', '.cursor/rules/a.mdc': 'a', 'a/agents.md': 'l', 'a/b/CRUSH.md': 'b' };
  const { sources } = predictLayout('crush', tree, { cwd: 'a' });
  expect(Object.fromEntries(sources.map(({ path, reason }) => [path, reason]))).toEqual({
    '.cursor/rules/a.mdc': 'above-launch',
    'AGENTS.md': 'above-launch',
    'a/agents.md': 'wrong-case',
    'a/b/CRUSH.md': 'below-launch',
  });
});

test('a path that a command prints is unknown', () => {
  const briefing = predictLayout('crush', { 'crush.json': settings({ context_paths: ['$(ls)'] }), 'AGENTS.md': 'a' });
  expect(sentPaths(briefing)).toEqual([]);
  expect(sourceAt(briefing, 'AGENTS.md')).toMatchObject({ status: 'unknown', reason: 'indeterminate' });
});

test('a broken settings file is named, with its line', () => {
  const briefing = predictLayout('crush', { 'crush.json': '{\n// note\n}', 'AGENTS.md': 'a' });
  expect(briefing.problems).toMatchObject([{ path: 'crush.json', kind: 'invalid', line: 2 }]);
  expect(sourceAt(briefing, 'AGENTS.md')).toMatchObject({ reason: 'client-fails', cause: 'crush.json' });
});
