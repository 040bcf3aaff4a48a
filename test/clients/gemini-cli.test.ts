// What `explain` says beyond the order and bytes that the measured layouts check.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findBacktickSpans } from '../../src/clients/gemini-family/references.js';
import { clientsInUse } from '../../src/clients/in-use.js';
import { parseClient } from '../../src/clients/select.js';
import { predict } from '../../src/predict/predict.js';
import { layoutWorkspace } from '../../src/tree/layout.js';
import { openWorkingTree } from '../../src/tree/workspace.js';
import { predictLayout, sentPaths, sourceAt } from '../support/predict.js';
import { writeRepo } from '../support/repo.js';

const gemini = (tree, rest) => predictLayout('gemini-cli', tree, rest);
const settings = (context) => ({ '.gemini/settings.json': JSON.stringify({ context }) });

test('AGENTS.md is not read, and the setting that would add it is named', () => {
  expect(sourceAt(gemini({ 'AGENTS.md': 'a' }), 'AGENTS.md')).toMatchObject({
    reason: 'name-not-read',
    setting: 'context.fileName',
  });
  expect(sourceAt(gemini({ 'gemini.md': 'a' }), 'gemini.md')).toMatchObject({
    reason: 'wrong-case',
    cause: 'GEMINI.md',
  });
});

test("the root's settings do not reach a launch in a child, and that is reported", () => {
  const briefing = gemini({ ...settings({ fileName: 'AGENTS.md' }), 'AGENTS.md': 'a', 'pkg/x': '' }, { cwd: 'pkg' });
  expect(sentPaths(briefing)).toEqual([]);
  expect(briefing.problems).toMatchObject([
    { path: '.gemini/settings.json', kind: 'not-applied', detail: 'context.fileName' },
  ]);
});

test("the manifest's settings act as the user's, under the project's", () => {
  const tree = { 'A.md': 'a', 'B.md': 'b' };
  const declared = { 'context.fileName': ['A.md'] };
  expect(sentPaths(gemini(tree, { declared }))).toEqual(['A.md']);
  expect(sentPaths(gemini({ ...tree, ...settings({ fileName: 'B.md' }) }, { declared }))).toEqual(['B.md']);
});

test('a package name in prose is a failed import that damages the text, and code is left alone', () => {
  const { imports, sources } = gemini({ 'GEMINI.md': 'Use @scope/pkg and @/ui/Button\n```py\n@app.route\n```\n' });
  expect(imports).toMatchObject([
    { written: 'scope/pkg', line: 1, outcome: 'import-missing', mangled: true },
    { written: '/ui/Button', outcome: 'import-missing', mangled: true },
  ]);
  expect(sources).toHaveLength(1);
});

test('the first file past the depth limit names the limit and the format', () => {
  const chain = Object.fromEntries(Array.from({ length: 11 }, (_, at) => [`h${at + 1}.md`, `text @h${at + 2}.md`]));
  const tree = { 'GEMINI.md': '@h1.md', ...chain };
  expect(sourceAt(gemini(tree), 'h6.md')).toMatchObject({
    reason: 'import-depth',
    limit: 5,
    setting: 'context.importFormat',
  });
  expect(sentPaths(gemini({ ...tree, ...settings({ importFormat: 'flat' }) }))).toHaveLength(12);
});

test('an import from outside the root names the boundary', () => {
  expect(sourceAt(gemini({ 'GEMINI.md': '@../x.md', '../x.md': 'x' }), '../x.md')).toMatchObject({
    reason: 'import-outside',
    cause: '.',
  });
});

test('a nested file names the actions that load it', () => {
  const briefing = gemini({ 'a/GEMINI.md': 'a', 'dist/GEMINI.md': 'd', 'out/GEMINI.md': 'o', '.gitignore': 'out/' });
  expect(briefing.sources.map(({ triggers }) => triggers)).toEqual([
    ['read', 'write', 'mention'],
    ['read', 'write'],
    ['write'],
  ]);
});

test('a large target crowds the nested file out of the result, from 0.72.0', () => {
  const tree = { 'a/GEMINI.md': 'a', 'a/big.txt': `${'x'.repeat(99)}\n`.repeat(700) };
  expect(sourceAt(gemini(tree, { target: 'a/big.txt' }), 'a/GEMINI.md')).toMatchObject({
    status: 'skipped',
    reason: 'over-budget',
    cause: 'a/big.txt',
  });
  expect(sentPaths(predictLayout('gemini-cli@0.54.4', tree, { target: 'a/big.txt' }))).toEqual(['a/GEMINI.md']);
});

test('a client that would not start has an unknown briefing, not an empty one', () => {
  const statusOf = (tree, rest = {}) => sourceAt(gemini({ 'GEMINI.md': 'a', ...tree }, rest), 'GEMINI.md');
  expect(statusOf({}, { trusted: false })).toMatchObject({ status: 'unknown', reason: 'untrusted' });
  for (const text of ['{"a":1,}', '', '\uFEFF{}', 'null', '{"context":{"fileName":1}}'])
    expect(statusOf({ '.gemini/settings.json': text })).toMatchObject({
      reason: 'client-fails',
      cause: '.gemini/settings.json',
    });
});

test.skipIf(process.platform === 'win32')('a FIFO would hang the client, and does not hang the model', () => {
  const root = writeRepo({});
  execFileSync('mkfifo', [join(root, 'GEMINI.md')]);
  const { workspace, dir } = openWorkingTree(root);
  expect(predict(workspace, parseClient('gemini'), { cwd: dir }).sources).toMatchObject([{ reason: 'client-fails' }]);
});

test('files that import each other many times over are refused', () => {
  expect(() => gemini({ 'GEMINI.md': '@a '.repeat(99), a: '@b '.repeat(99), b: '@c '.repeat(99), c: 'c' })).toThrow(
    /more than 20000 imports/,
  );
});

test('backticks pair as a backtracking search pairs them', () => {
  const texts = fc.array(fc.constantFrom('`', '``', 'x', '\n'), { maxLength: 30 }).map((parts) => parts.join(''));
  const searched = (text) =>
    [...text.matchAll(/(`+).*?\1/gs)].map(({ 0: span, index }) => [index, index + span.length]);
  fc.assert(
    fc.property(texts, (text) => void expect(findBacktickSpans(text)).toEqual(searched(text))),
    { seed: 3, numRuns: 1000 },
  );
});

test('a path that starts with a digit or an underscore is plain text, which is reported when the file exists', () => {
  const { imports } = gemini({ 'GEMINI.md': 'At @2x, see @_notes.md', '_notes.md': 'n' });
  expect(imports).toMatchObject([{ written: '_notes.md', outcome: 'import-unsupported', mangled: false }]);
});

test('a read that an ignore file forbids brings nothing, and the ignore file is named', () => {
  const briefing = gemini({ 'a/GEMINI.md': 'a', 'a/f.log': '', '.gitignore': '*.LOG' }, { target: 'a/f.log' });
  expect(sourceAt(briefing, 'a/GEMINI.md')).toMatchObject({ reason: 'excluded', cause: '.gitignore' });
});

test('a nested file with a name from the settings is shown as waiting', () => {
  const tree = { '.gemini/settings.json': '{"context":{"fileName":"NOTES.txt"}}', 'a/NOTES.txt': 'a' };
  expect(sourceAt(predictLayout('gemini-cli', tree), 'a/NOTES.txt')).toMatchObject({ status: 'conditional' });
});

test.each([
  [['config.yaml', 'styleguide.md'], []],
  [['config.yaml', 'settings.json'], ['gemini-cli']],
])('a .gemini folder with %j shows the use of %j', (names, ids) => {
  const tree = Object.fromEntries(names.map((name) => [`.gemini/${name}`, '{}']));
  expect(clientsInUse(layoutWorkspace({ tree })).map(({ id }) => id)).toEqual(ids);
});
