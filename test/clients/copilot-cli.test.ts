import { expect, test } from 'vitest';
import { matchesApplyTo } from '../../src/clients/copilot-cli/glob.js';
import { predictLayout, sentPaths, sourceAt } from '../support/predict.js';

const RULE = '.github/instructions/a.instructions.md';
const scoped = (glob) => `---\napplyTo: "${glob}"\n---\nA rule.\n`;
const predict = (tree, situation, version = '1.0.102') => predictLayout(`copilot-cli@${version}`, tree, situation);

test('a scoped rule is listed, and says what would load it in each version', () => {
  const tree = { [RULE]: scoped('src/**, *.{a,b}') };
  const listed = { status: 'listed', scope: 'src/**,*.{a,b}' };
  expect(sourceAt(predict(tree), RULE)).toMatchObject({ ...listed, reason: 'awaits-scope', triggers: ['read'] });
  expect(sourceAt(predict(tree, {}, '1.0.78'), RULE)).toMatchObject({
    ...listed,
    reason: 'on-request',
    since: '1.0.100',
  });
});

test.each([
  [{ '.claude/CLAUDE.md': 'a' }, '.claude/CLAUDE.md', { reason: 'place-not-searched' }],
  [{ 'AGENTS.md': 'a', 'CLAUDE.md': { link: 'AGENTS.md' } }, 'CLAUDE.md', { reason: 'duplicate', cause: 'AGENTS.md' }],
  [{ 'AGENTS.md': 'a', 'agents.md': 'b' }, 'agents.md', { reason: 'shadowed', cause: 'AGENTS.md' }],
  [{ 'Agents.md': 'a', 'agents.md': 'b' }, 'agents.md', { status: 'unknown', reason: 'indeterminate' }],
  [{ '../AGENTS.md': 'a' }, '../AGENTS.md', { reason: 'above-root' }],
  [{ 'a/AGENTS.md': 'a' }, 'a/AGENTS.md', { status: 'conditional', triggers: ['read'] }],
  [{ [`a/${RULE}`]: scoped('*.go') }, `a/${RULE}`, { status: 'conditional', scope: '*.go' }],
  [{ [RULE]: '---\nglobs: "*.go"\n---\na' }, RULE, { status: 'loaded', reason: 'scope-ignored', key: 'globs' }],
  [{ '.github/a.instructions.md': 'a' }, '.github/a.instructions.md', { reason: 'place-not-searched' }],
  [{ 'AGENTS.md': '@../x.md', '../x.md': 'a' }, '../x.md', { reason: 'import-outside' }],
  [{ 'AGENTS.md': '@x.md', 'x.md': new Uint8Array([65, 255]) }, 'x.md', { reason: 'bad-encoding' }],
])('in %j, %s is %j', (tree, path, verdict) => expect(sourceAt(predict(tree), path)).toMatchObject(verdict));

test('an import that would pass 512 KiB in all is dropped, and a smaller one after it is not', () => {
  const tree = { 'AGENTS.md': '@a.md @b.md @c.md', 'a.md': 'a'.repeat(524_287), 'b.md': 'bb', 'c.md': 'c' };
  expect(sentPaths(predict(tree))).toEqual(['AGENTS.md', 'a.md', 'c.md']);
});

test('a pattern that could take very long is not tried', () => {
  expect(matchesApplyTo(`${'*a'.repeat(40)}b`, 'a'.repeat(200))).toBeNull();
});
