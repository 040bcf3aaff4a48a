import { expect, test } from 'vitest';
import { predictLayout, sentPaths, sourceAt } from '../support/predict.js';

const CONF = '.aider.conf.yml';

test('no file is found by its name, and the remedy is named', () => {
  const { sources } = predictLayout('aider', { 'AGENTS.md': 'a', 'CONVENTIONS.md': 'c' });
  expect(sources).toMatchObject([
    { path: 'AGENTS.md', status: 'skipped', setting: '--read' },
    { path: 'CONVENTIONS.md', status: 'skipped', setting: '--read' },
  ]);
});

test("a nearer list replaces the root's, which is reported", () => {
  const tree = { [CONF]: 'read: ../AGENTS.md', [`a/${CONF}`]: 'read: x.md', 'AGENTS.md': 'a', 'a/x.md': 'x' };
  const briefing = predictLayout('aider', tree, { cwd: 'a' });
  expect(sentPaths(briefing)).toEqual(['a/x.md']);
  expect(briefing.problems).toMatchObject([{ path: CONF, kind: 'not-applied', detail: 'read' }]);
});

test("a .env file overrides the settings, and only aider's variables are taken from it", () => {
  const tree = {
    [CONF]: 'read: a.md',
    '.env': 'TOKEN=hidden\nexport AIDER_READ="b.md" # ours',
    'a.md': 'a',
    'b.md': 'b',
  };
  const briefing = predictLayout('aider', tree);
  expect(sentPaths(briefing)).toEqual(['b.md']);
  expect(JSON.stringify(briefing)).not.toContain('hidden');
});

test.each([
  ['aider@0.86.2', 'yes: true', 'loaded'],
  ['aider@0.86.2', 'no-auto-commits: true', 'loaded'],
  ['aider@0.86.2', 'rules: x', 'unknown'],
  ['aider@0.90.0', 'rules: x', 'loaded'],
])('%s with the option "%s"', (client, line, status) => {
  const briefing = predictLayout(client, { [CONF]: `read: AGENTS.md\n${line}`, 'AGENTS.md': 'a' });
  expect(sourceAt(briefing, 'AGENTS.md').status).toBe(status);
});

test('a script of commands makes the other files unknown', () => {
  const briefing = predictLayout('aider', { [CONF]: 'load: start.txt', 'AGENTS.md': 'a' });
  expect(sourceAt(briefing, 'AGENTS.md')).toMatchObject({ status: 'unknown', setting: '--load' });
});
