import { expect, test } from 'vitest';
import { predictLayout, sentPaths, sourceAt } from '../support/predict.js';

test('a package file never loads from the root, whatever is touched', () => {
  const tree = { 'AGENTS.md': 'root', 'pkg/web/AGENTS.md': 'web', 'pkg/web/app.ts': 'x' };
  const briefing = predictLayout('pi', tree, { target: 'pkg/web/app.ts' });
  expect(sentPaths(briefing)).toEqual(['AGENTS.md']);
  expect(sourceAt(briefing, 'pkg/web/AGENTS.md')).toMatchObject({ status: 'skipped', reason: 'below-launch' });
});

test('an empty file still hides the next name', () => {
  const briefing = predictLayout('pi', { 'AGENTS.md': '', 'CLAUDE.md': 'text' });
  expect(sourceAt(briefing, 'AGENTS.md').reason).toBe('empty');
  expect(sourceAt(briefing, 'CLAUDE.md')).toMatchObject({ reason: 'shadowed', cause: 'AGENTS.md' });
});

test("a nested worktree's file replaces that of its owner", () => {
  const tree = { 'CLAUDE.md': 'main', 'w/CLAUDE.md': 'copy' };
  const briefing = predictLayout('pi', tree, { cwd: 'w', worktrees: { w: '.' } });
  expect(sourceAt(briefing, 'CLAUDE.md')).toMatchObject({ reason: 'worktree-owner', cause: 'w/CLAUDE.md' });
});

test.each([
  ['pi@1.9.1', ['AGENTS.md', 'a/AGENTS.md']],
  ['pi@1.10.0', ['a/AGENTS.md']],
])('%s and two names for one file', (client, sent) => {
  const tree = { 'AGENTS.md': 'root', 'a/AGENTS.md': { link: '../AGENTS.md' } };
  expect(sentPaths(predictLayout(client, tree, { cwd: 'a' }))).toEqual(sent);
});

test('only the system prompt files need trust', () => {
  const briefing = predictLayout('pi', { 'AGENTS.md': 'a', '.pi/SYSTEM.md': 's' }, { trusted: false });
  expect(sentPaths(briefing)).toEqual(['AGENTS.md']);
  expect(sourceAt(briefing, '.pi/SYSTEM.md').reason).toBe('untrusted');
});
