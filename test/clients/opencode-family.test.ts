import { describe, expect, test } from 'vitest';
import { predictLayout, sentPaths, sourceAt } from '../support/predict.js';

describe.each(['opencode', 'kilo'])('%s', (client) => {
  test('one AGENTS.md turns off CLAUDE.md for the whole chain', () => {
    const briefing = predictLayout(client, { 'CLAUDE.md': 'r', 'a/AGENTS.md': 'a', 'a/CLAUDE.md': 'c' }, { cwd: 'a' });
    expect(sourceAt(briefing, 'CLAUDE.md')).toMatchObject({ reason: 'fallback-disabled', cause: 'a/AGENTS.md' });
    expect(sourceAt(briefing, 'a/CLAUDE.md')).toMatchObject({ reason: 'shadowed', cause: 'a/AGENTS.md' });
  });

  test("another settings folder displaces the user's AGENTS.md", () => {
    const setting = `${client.toUpperCase()}_CONFIG_DIR`;
    const home = { [`.config/${client}/AGENTS.md`]: 'own' };
    const { sources } = predictLayout(client, {}, { home, env: { [setting]: '/elsewhere' } });
    expect(sources).toMatchObject([{ status: 'skipped', reason: 'excluded', setting }]);
  });

  test('reading a binary file loads nothing', () => {
    const tree = { 'a/AGENTS.md': 'a', 'a/f.txt': 'text', 'a/f.dat': 'text', 'a/g.txt': 'x\0y' };
    const sent = (target) => sentPaths(predictLayout(client, tree, { target }));
    expect(['a/f.txt', 'a/f.dat', 'a/g.txt'].map(sent)).toEqual([['a/AGENTS.md'], [], []]);
  });

  test('a glob that could take very long is not run', () => {
    const tree = { 'opencode.json': JSON.stringify({ instructions: ['*a'.repeat(40)] }), 'AGENTS.md': 'a' };
    expect(sourceAt(predictLayout(client, tree), 'AGENTS.md').reason).toBe('beyond-limit');
  });

  test('a glob ends in a loop of folders', () => {
    const tree = { 'opencode.json': '{"instructions":["d/**/*.md"]}', 'd/x.md': 'x', 'd/up': { link: '.' } };
    expect(sentPaths(predictLayout(client, tree))).toEqual(['d/up/x.md', 'd/x.md']);
  });
});

test('a broken settings file stops opencode but not Kilo', () => {
  const tree = { 'opencode.json': '{', 'AGENTS.md': 'a' };
  expect(sourceAt(predictLayout('opencode', tree), 'AGENTS.md').reason).toBe('client-fails');
  const briefing = predictLayout('kilo', tree);
  expect(sentPaths(briefing)).toEqual(['AGENTS.md']);
  expect(briefing.problems).toMatchObject([{ path: 'opencode.json', kind: 'invalid' }]);
});

test('Kilo drops a file that names a variable, and says which', () => {
  const briefing = predictLayout('kilo', { 'AGENTS.md': 'Write `{env:TOKEN}` in the settings.' });
  expect(sourceAt(briefing, 'AGENTS.md')).toMatchObject({ reason: 'refused-reference', key: '{env:TOKEN}' });
});

test("each of Kilo's rules that is not sent has its reason", () => {
  const tree = {
    '.kilo/rules/root.md': 'r',
    'a/.kilo/rules/x.md': 'x',
    'a/.kilo/rules/deep/y.md': 'y',
    'a/.kilo/rules/link.md': { link: 'deep/y.md' },
    'a/.kilocode/rules/x.md': 'old',
  };
  const { sources } = predictLayout('kilo', tree, { cwd: 'a' });
  expect(Object.fromEntries(sources.map(({ path, reason }) => [path, reason]))).toEqual({
    'a/.kilo/rules/x.md': 'always-on-rule',
    '.kilo/rules/root.md': 'above-launch',
    'a/.kilo/rules/deep/y.md': 'place-not-searched',
    'a/.kilo/rules/link.md': 'link-not-followed',
    'a/.kilocode/rules/x.md': 'shadowed',
  });
});
