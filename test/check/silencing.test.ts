import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { check } from '../../src/api/check.js';
import { writeFiles, writeRepo } from '../support/repo.js';
import { brief, findingsOf, manifest } from './support.js';

const BROKEN = { 'CLAUDE.md': '@gone.md\n', 'web/CLAUDE.md': '@lost.md\n' };

describe('the manifest', () => {
  test('sets a severity for a rule, and a later one for some paths', async () => {
    const settings = [
      'check:',
      '  rules: {broken-import: warning}',
      '  overrides: [{paths: [web], rules: {broken-import: off}}]',
    ];
    expect(brief(await findingsOf({ ...BROKEN, ...manifest(...settings) }))).toEqual([
      'warning broken-import CLAUDE.md:1',
    ]);
  });

  test('leaves files out, and takes vendored ones in', async () => {
    const tree = {
      ...BROKEN,
      'vendor/CLAUDE.md': '@x.md\n',
      ...manifest('check: {exclude: ["web/**", CLAUDE.md], include: [vendor]}'),
    };
    expect(brief(await findingsOf(tree))).toEqual(['error broken-import vendor/CLAUDE.md:1']);
  });

  test('has a mistyped rule named', async () => {
    await expect(findingsOf(manifest('check:', '  rules:', '    truncate: off'))).rejects.toThrow(
      '.agent-release.yaml:4: unknown rule "truncate"; did you mean "truncated"?',
    );
  });
});

test.each([
  [
    'the next line',
    '<!-- briefed-disable-next-line broken-import -- made by setup -->\n\n@a.md\n@b.md',
    ['error broken-import CLAUDE.md:4'],
  ],
  ['this line', '@a.md <!-- briefed-disable-line -->\n@b.md', ['error broken-import CLAUDE.md:2']],
  [
    'a run of lines',
    '<!-- briefed-disable broken-import, encoding -->\n\n@a.md\n\n<!-- briefed-enable -->\n\n@b.md',
    ['error broken-import CLAUDE.md:7'],
  ],
  ['the file', '@a.md\n\n<!-- briefed-disable-file broken-import -->', []],
  [
    'nothing, for another rule',
    '<!-- briefed-disable-file truncated -->\n\n@a.md',
    ['error broken-import CLAUDE.md:3'],
  ],
  ['nothing, as an example', 'Write `<!-- briefed-disable-file -->`.\n@a.md', ['error broken-import CLAUDE.md:2']],
  [
    'nothing, when mistyped',
    '<!-- briefed-disable-file broken-imports -->\n\n@a.md',
    ['warning dead-suppression CLAUDE.md:1', 'error broken-import CLAUDE.md:3'],
  ],
])('a comment hides %s', async (_, text, expected) => {
  for (const end of ['\n', '\r\n'])
    expect(brief(await findingsOf({ 'CLAUDE.md': text.replaceAll('\n', end) }))).toEqual(expected);
});

test('too many warnings fail the check', async () => {
  const dir = writeRepo({ 'agents.md': 'Rules\n', ...manifest('check: {max_warnings: 0}') });
  expect((await check({ dir })).passed).toBe(false);
  expect((await check({ dir, maxWarnings: 1 })).passed).toBe(true);
});

test('a directory narrows the check to what instructs it', async () => {
  const root = writeRepo({ ...BROKEN, 'api/CLAUDE.md': '@x.md\n', 'testdata/CLAUDE.md': '@y.md\n' });
  const pathsIn = async (dir) => (await check({ dir: join(root, dir) })).findings.map(({ path }) => path);
  expect(await pathsIn('web')).toEqual(['CLAUDE.md', 'web/CLAUDE.md']);
  expect(await pathsIn('testdata')).toEqual(['CLAUDE.md', 'testdata/CLAUDE.md']);
});

test('what lies in an ignored directory is left alone', async () => {
  const dir = writeRepo({ 'AGENTS.md': 'Rules\n', '.gitignore': 'out/\n', 'out/a/CLAUDE.md': '@gone.md\n' });
  expect(await check({ dir })).toMatchObject({ findings: [], clients: [{ client: 'codex' }] });
});

describe('a baseline', () => {
  test('accepts known findings when lines move, shows new ones and reports dead entries', async () => {
    const dir = writeRepo(BROKEN);
    expect(await check({ dir, updateBaseline: true })).toMatchObject({ passed: true, baseline: { entries: 2 } });
    writeFiles(dir, { 'CLAUDE.md': 'Intro\n\n@gone.md\n@new.md\n', 'web/CLAUDE.md': 'Mended\n' });
    const result = await check({ dir });
    expect(brief(result.findings)).toEqual([
      'error broken-import CLAUDE.md:4',
      'warning dead-baseline .briefed-baseline.json:12',
    ]);
    expect(result.summary.baselined).toBe(1);
    expect((await check({ dir, baseline: false })).summary.errors).toBe(2);
  });

  test('keeps the entries that a narrower run cannot judge', async () => {
    const dir = writeRepo({ ...BROKEN, 'api/CLAUDE.md': 'Fine\n' });
    await check({ dir, updateBaseline: true });
    expect((await check({ dir, client: 'codex' })).findings.filter(({ rule }) => rule === 'dead-baseline')).toEqual([]);
    expect((await check({ dir: join(dir, 'api'), updateBaseline: true })).baseline.entries).toBe(2);
  });

  test('does not accept a warning that has become an error', async () => {
    const dir = writeRepo({ 'agents.md': 'Rules\n' });
    await check({ dir, updateBaseline: true });
    writeFiles(dir, manifest('check: {rules: {wrong-case: error}}'));
    expect((await check({ dir })).passed).toBe(false);
  });

  test('never replaces a file that is not one', async () => {
    const dir = writeRepo({ ...BROKEN, 'package.json': '{}' });
    await expect(check({ dir, baseline: join(dir, 'package.json'), updateBaseline: true })).rejects.toThrow(
      'is not briefed/baseline/v1',
    );
    expect(readFileSync(join(dir, 'package.json'), 'utf8')).toBe('{}');
    await expect(check({ dir, baseline: join(dir, 'none.json') })).rejects.toThrow('missing');
    expect(existsSync(join(dir, 'none.json'))).toBe(false);
  });
});
