import { describe, expect, test } from 'vitest';
import { compareBriefings } from '../../src/briefing/compare.js';
import { parseClient, parseClients } from '../../src/clients/select.js';
import { predictLayout, sourceAt } from '../support/predict.js';

const kinds = (before, after) => compareBriefings(before, after).map(({ kind, path }) => `${kind} ${path}`);
const claude = (tree, rest) => predictLayout('claude', tree, rest);

describe('comparison', () => {
  const files = { 'a.md': 'A\n', 'b.md': 'B\n', 'c.md': 'C\n' };

  test('names what is added, removed and changed', () => {
    expect(kinds(claude({ ...files, 'CLAUDE.md': '@a.md\n' }), claude({ ...files, 'CLAUDE.md': '@b.md\n' }))).toEqual([
      'changed CLAUDE.md',
      'removed a.md',
      'added b.md',
    ]);
  });

  test('names only the file that moved, and none when order is unspecified', () => {
    const [before, after] = ['@a.md @b.md @c.md', '@c.md @a.md @b.md'].map((text) =>
      claude({ ...files, 'CLAUDE.md': text }),
    );
    expect(kinds(before, after)).toEqual(['changed CLAUDE.md', 'reordered c.md']);
    expect(kinds(before, { ...after, order: 'unspecified' })).toEqual(['changed CLAUDE.md']);
  });

  test('sees a cut that moves by one byte', () => {
    const [before, after] = [10, 11].map((size) =>
      predictLayout('codex', { 'AGENTS.md': 'x'.repeat(size), 'a/AGENTS.md': 'y'.repeat(40_000) }, { cwd: 'a' }),
    );
    expect(kinds(before, after)).toEqual(['changed AGENTS.md', 'truncated a/AGENTS.md']);
  });

  test('sees a file that comes later', () => {
    const tree = { 'a/CLAUDE.md': 'A\n', 'a/f.ts': '' };
    expect(kinds(claude(tree, { cwd: 'a' }), claude(tree, { target: 'a/f.ts' }))).toEqual(['retimed a/CLAUDE.md']);
  });
});

test('each hash moves only with what it covers', () => {
  const moved = (a, b) => Object.keys(a.hashes).filter((name) => a.hashes[name] !== b.hashes[name]);
  const base = claude({ 'CLAUDE.md': '<!-- one -->\n\nRule\n' });
  expect(moved(base, claude({ 'CLAUDE.md': '<!-- two -->\n\nRule\n' }))).toEqual(['sources']);
  expect(moved(base, claude({ '.claude/CLAUDE.md': '<!-- one -->\n\nRule\n' }))).toEqual(['graph']);
  expect(
    moved(base, claude({ 'CLAUDE.md': '<!-- one -->\n\nRule\n' }, { declared: { claude_md_excludes: ['**/x.md'] } })),
  ).toEqual(['settings']);
});

test('a nested file and what it imports are conditional, with the triggers of that version', () => {
  const tree = { 'web/CLAUDE.md': '@AGENTS.md\n', 'web/AGENTS.md': 'Rule\n' };
  expect(sourceAt(claude(tree), 'web/AGENTS.md')).toMatchObject({
    status: 'conditional',
    phase: 'lazy',
    scope: 'web/**',
    imported_by: 'web/CLAUDE.md',
  });
  expect(sourceAt(predictLayout('claude@2.1.226', tree), 'web/CLAUDE.md').triggers).toEqual(['read', 'mention']);
});

test('files that import each other many times over are refused at the limit', () => {
  const level = (index) => [`f${index}.md`, `Rule\n${`@f${index + 1}.md\n`.repeat(20)}`];
  expect(() =>
    predictLayout('gemini', { 'GEMINI.md': '@f0.md\n', ...Object.fromEntries([0, 1, 2, 3, 4, 5].map(level)) }),
  ).toThrow(/20000 imports/);
});

describe('choosing clients', () => {
  test('short names, lists and repeats', () => {
    expect(
      parseClients(['claude_code@2.1.226,codex-cli', 'codex']).map(({ loader, version }) => `${loader.id}@${version}`),
    ).toEqual(['claude-code@2.1.226', 'codex@0.177.4']);
  });

  test('a pin gives the version, and an unmeasured version says so', () => {
    expect(parseClient('codex', { codex: { version: '0.147.0' } }).version).toBe('0.147.0');
    expect(predictLayout('codex@9.0.0', {}).basis).toBe('extrapolated');
  });

  test.each([
    ['cluade', 'did you mean "claude-code"'],
    ['codex@0.177', 'codex@0.177.3'],
    ['constructor', 'unknown client'],
  ])('%s is refused with a suggestion', (spec, message) => {
    expect(() => parseClient(spec)).toThrow(message);
  });
});
