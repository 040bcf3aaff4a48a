// What is sent is tested against recordings, in test/data/measured. This file tests the reasons for what is not.
import { describe, expect, test } from 'vitest';
import { predictLayout, sentPaths, sourceAt } from '../support/predict.js';

const TEXT = 'A rule.\n';
const RULE = '.claude/rules/r.md';
const scoped = (frontmatter) => `---\n${frontmatter}\n---\n${TEXT}`;
const explain = (tree, rest, version = '2.1.358') => predictLayout(`claude-code@${version}`, tree, rest);

describe('a file that is not sent has a telling reason', () => {
  test.each([
    [
      'AGENTS.md',
      { 'AGENTS.md': TEXT, 'CLAUDE.local.md': 'Mine.\n' },
      {},
      { reason: 'fallback-disabled', cause: 'CLAUDE.local.md' },
    ],
    [
      'a/AGENTS.md',
      { 'AGENTS.md': TEXT, 'CLAUDE.md': { link: 'AGENTS.md' }, 'a/AGENTS.md': 'Nested.\n' },
      {},
      { reason: 'fallback-disabled', cause: 'CLAUDE.md' },
    ],
    [
      'a/AGENTS.md',
      { 'a/AGENTS.md': TEXT, 'a/CLAUDE.md': 'Other.\n' },
      {},
      { reason: 'shadowed', cause: 'a/CLAUDE.md' },
    ],
    ['a/AGENTS.md', { 'a/AGENTS.md': TEXT }, {}, { status: 'conditional', triggers: ['read', 'mention'] }],
    [
      'AGENTS.md',
      { 'CLAUDE.md': '@AGENTS.md\n', 'AGENTS.md': TEXT, 'a/f': '' },
      { cwd: 'a' },
      { reason: 'import-outside', imported_by: 'CLAUDE.md', cause: 'a' },
    ],
    [RULE, { [RULE]: { link: '../../../r.md' }, '../r.md': TEXT }, {}, { reason: 'link-outside' }],
    [RULE, { [RULE]: scoped('paths: ./src/**') }, {}, { reason: 'rule-disabled', key: 'paths' }],
    [
      `a/${RULE}`,
      { [`a/${RULE}`]: scoped('paths: "*.{ts,js}"') },
      {},
      { reason: 'awaits-scope', scope: 'a/**/*.ts,a/**/*.js' },
    ],
    ['CLAUDE.md', { 'CLAUDE.md': TEXT, 'w/f': '' }, { cwd: 'w', worktrees: { w: '.' } }, { reason: 'worktree-owner' }],
    [
      'CLAUDE.md',
      { 'CLAUDE.md': TEXT, '.claude/settings.json': '{"claudeMdExcludes":["**/*.md"]}' },
      {},
      { reason: 'excluded', cause: '.claude/settings.json' },
    ],
    ['claude.md', { 'claude.md': TEXT }, {}, { reason: 'wrong-case', cause: 'CLAUDE.md' }],
    ['b/CLAUDE.md', { 'a/f': '', 'b/CLAUDE.md': TEXT }, { cwd: 'a' }, { reason: 'off-path' }],
    ['CLAUDE.md', { 'CLAUDE.md': 'x'.repeat(4_194_305) }, {}, { reason: 'too-large', limit: 4_194_304 }],
    ['CLAUDE.md', { 'CLAUDE.md': `${'>'.repeat(5000)} *a* @b.md` }, {}, { status: 'unknown', reason: 'beyond-limit' }],
  ])('%#: %s', (path, tree, rest, expected) => {
    expect(sourceAt(explain(tree, rest), path)).toMatchObject(expected);
  });
});

test('AGENTS.md is unread, then up to a remote flag, then read', () => {
  const at = (version) => sourceAt(explain({ 'AGENTS.md': TEXT }, {}, version), 'AGENTS.md');
  expect(at('2.1.276')).toMatchObject({ reason: 'name-not-read', since: '2.1.281' });
  expect(at('2.1.280').status).toBe('unknown');
  expect(at('2.1.281').reason).toBe('fallback');
});

test('each trigger counts from its own release', () => {
  const triggers = (version) => sourceAt(explain({ 'a/CLAUDE.md': TEXT }, {}, version), 'a/CLAUDE.md').triggers;
  expect(['2.1.287', '2.1.288', '2.1.293'].map(triggers)).toEqual([
    ['read', 'mention'],
    ['read', 'write', 'mention'],
    ['read', 'shell', 'write', 'mention'],
  ]);
});

test("another client's key leaves a rule always on", () => {
  expect(sourceAt(explain({ [RULE]: scoped('globs: src/**') }), RULE)).toMatchObject({
    status: 'loaded',
    reason: 'scope-ignored',
    key: 'globs',
  });
});

test('each import has its line and its outcome', () => {
  const hops = Object.fromEntries([1, 2, 3, 4, 5].map((hop) => [`${hop}.md`, `@${hop + 1}.md\n`]));
  const { imports } = explain({ ...hops, 'CLAUDE.md': '---\na: b\n---\n`@1.md`\n\n@1.md\n@CLAUDE.md @gone.md\n' });
  expect(imports.filter(({ from }) => from === 'CLAUDE.md').map(({ line, outcome }) => [line, outcome])).toEqual([
    [6, 'imported'],
    [7, 'import-cycle'],
    [7, 'import-missing'],
  ]);
  expect(imports.find(({ to }) => to === '5.md').outcome).toBe('import-depth');
});

test("the root's excludes do not reach a launch below it, and that is reported", () => {
  const briefing = explain(
    { 'CLAUDE.md': TEXT, 'a/f': '', '.claude/settings.json': '{"claudeMdExcludes":["**/CLAUDE.md"]}' },
    { cwd: 'a' },
  );
  expect(sentPaths(briefing)).toEqual(['CLAUDE.md']);
  expect(briefing.problems).toMatchObject([{ path: '.claude/settings.json', kind: 'not-applied' }]);
});

// These are too large to keep as recordings. The offsets are those that 2.1.319 and 2.1.358 sent.
describe('lazy files are cut', () => {
  const lines = (bytes, word = 'line') =>
    Array.from({ length: bytes / 10 }, (_, index) => word + String(index).padStart(5, '0')).join('\n');

  test.each([
    ['sonnet', 149_999],
    ['claude-sonnet-4-6', 39_999],
  ])('a CLAUDE.md, for %s', (model, kept) => {
    const tree = { 'a/CLAUDE.md': lines(300_000), 'a/f': 'code', '.claude/settings.json': JSON.stringify({ model }) };
    expect(sourceAt(explain(tree, { target: 'a/f' }), 'a/CLAUDE.md')).toMatchObject({
      status: 'truncated',
      included_bytes: kept,
    });
  });

  test('an AGENTS.md to its first lines, when it or the whole touch is too large', () => {
    const sizes = { a: 99_000, 'a/b': 101_000, 'a/b/c': 90_000, 'a/b/c/d': 20_000 };
    const tree = Object.fromEntries(
      Object.entries(sizes).map(([dir, size]) => [`${dir}/AGENTS.md`, lines(size, `${dir.at(-1)}lin`)]),
    );
    const { sources } = explain({ ...tree, 'a/b/c/d/f': 'code' }, { target: 'a/b/c/d/f' });
    expect(sources.map(({ reason, included_bytes }) => [reason, included_bytes])).toEqual([
      ['target-in-directory', 98_999],
      ['too-large', 1939],
      ['target-in-directory', 89_999],
      ['over-budget', 1939],
    ]);
  });
});

test('a nested file waits in vain where reading is denied, and the setting is named', () => {
  const tree = { '.claude/settings.json': '{"permissions":{"deny":["Read(./api/**)"]}}', 'api/CLAUDE.md': 'a' };
  expect(sourceAt(predictLayout('claude-code', tree), 'api/CLAUDE.md')).toMatchObject({
    status: 'skipped',
    reason: 'excluded',
    setting: 'permissions.deny',
    cause: '.claude/settings.json',
  });
});
