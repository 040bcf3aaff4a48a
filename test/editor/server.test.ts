import { readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { OpenRepository } from '../../src/editor/repository.js';
import { startEditor } from '../support/editor.js';
import { briefed, CLI, cliEnv, commit, git, tempDir, writeFiles, writeRepo } from '../support/repo.js';

const WEB = '# Web\n\nLeave 生成 files alone.\n\nNever mock the database.\n';
const TREE = {
  'AGENTS.md': '# Rules\n\nUse tabs.\n',
  'CLAUDE.md': '@AGENTS.md\n',
  'web/AGENTS.md': WEB,
  'web/a.ts': '',
};
const codes = (diagnostics) => diagnostics.filter(({ severity }) => severity < 4).map(({ code }) => code);
const has = (code) => (diagnostics) => diagnostics.some((one) => one.code === code);
const line = (at) => ({
  range: { start: { line: at, character: 0 }, end: { line: at, character: 1 } },
  context: { diagnostics: [] },
});

async function open(tree, capabilities, prepare = (root) => root) {
  const root = writeRepo(tree);
  commit(root);
  const editor = await startEditor(prepare(root), [process.execPath, CLI], cliEnv(), capabilities);
  onTestFinished(async () => expect(await editor.stop()).toBe(0));
  return { root, editor };
}

test('it gives the findings of check, in files that are not open too', async () => {
  const { root, editor } = await open({
    ...TREE,
    'CLAUDE.md': '@AGENTS.md\n\nSee @docs/gone.md and [this](docs/none.md).\n',
  });
  const { findings } = briefed(root, ['check', '--format', 'json']).json;
  const own = findings.filter(({ path }) => path === 'CLAUDE.md');
  expect(own.length).toBeGreaterThan(1);
  const shown = await editor.until('CLAUDE.md', (all) => all.length > 0);
  expect(
    shown.map(({ code, range, message }) => [code, range.start.line + 1, range.start.character + 1, message]),
  ).toEqual(own.map(({ rule, line, column, message, remedy }) => [rule, line, column, `${message} ${remedy}`]));
});

test.each([
  ['a clean file', (text) => text, 0],
  ['a file with a byte order mark and CRLF', (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`, 5],
])('unsaved growth of the root dims the nested file from the very character: %s', async (_, save, extra) => {
  const { root, editor } = await open({ ...TREE, 'web/AGENTS.md': save(WEB) });
  // What is left of Codex's budget ends inside the second Chinese character.
  await editor.type('AGENTS.md', `${'x'.repeat(32_768 - 18 - extra)}\n`);
  const shown = await editor.until('web/AGENTS.md', has('cut-text'));
  expect(shown.find(({ code }) => code === 'cut-text')).toMatchObject({
    tags: [1],
    range: { start: { line: 2, character: 7 }, end: { line: 5, character: 0 } },
  });
  expect(codes(shown)).toContain('truncated');
  await editor.type('AGENTS.md', TREE['AGENTS.md']);
  await editor.until('web/AGENTS.md', (all) => !has('truncated')(all));
  expect(git(root, 'status', '--porcelain')).toBe('');
});

test('a hover says who gets the line as it is typed, and nothing elsewhere', async () => {
  const { editor } = await open(TREE);
  await editor.type('CLAUDE.md', '@AGENTS.md\n\n<!-- a note -->\n\nOnly for you.\n');
  const hover = (path, at) => editor.ask('hover', path, { position: { line: at, character: 1 } });
  expect((await hover('CLAUDE.md', 4)).contents.value).toMatch(/no +Codex[\s\S]*yes +Claude Code: at launch/);
  expect((await hover('CLAUDE.md', 2)).contents.value).toMatch(
    /no +Claude Code: the file is sent, but the line is in a comment/,
  );
  expect((await hover('web/AGENTS.md', 4)).contents.value).toMatch(/Codex: it is below the launch directory/);
  expect([await hover('CLAUDE.md', 1), await hover('CLAUDE.md', 99), await hover('web/a.ts', 0)]).toEqual([
    null,
    null,
    null,
  ]);
});

test('imports and paths are links, and what leads nowhere is none', async () => {
  const { editor } = await open(TREE);
  await editor.type('CLAUDE.md', 'See @AGENTS.md and `web/a.ts`, not `web/b.ts` or @gone.md\n');
  const links = await editor.ask('documentLink', 'CLAUDE.md');
  expect(links.map(({ range, target }) => [range.start.character, range.end.character, target])).toEqual([
    [4, 14, editor.uriOf('AGENTS.md')],
    [20, 28, editor.uriOf('web/a.ts')],
  ]);
});

test('a repair is an edit of the unsaved text, or a rename', async () => {
  const { root, editor } = await open({ ...TREE, 'api/agents.md': 'A rule for the api.\n' });
  await editor.type('AGENTS.md', '# Rules 😀\n\nA new line.\nRead `web/A.ts` first.\n');
  const [{ edit }] = await editor.ask('codeAction', 'AGENTS.md', line(3));
  expect(edit.documentChanges).toEqual([
    {
      textDocument: { uri: editor.uriOf('AGENTS.md'), version: 1 },
      edits: [{ range: { start: { line: 3, character: 5 }, end: { line: 3, character: 15 } }, newText: '`web/a.ts`' }],
    },
  ]);
  expect(await editor.ask('codeAction', 'AGENTS.md', line(2))).toEqual([]);
  const [rename] = await editor.ask('codeAction', 'api/agents.md', line(0));
  expect(rename.edit.documentChanges).toEqual([
    { kind: 'rename', oldUri: editor.uriOf('api/agents.md'), newUri: editor.uriOf('api/AGENTS.md') },
  ]);
  expect(readFileSync(join(root, 'AGENTS.md'), 'utf8')).toBe(TREE['AGENTS.md']);
});

test('a repair that check would refuse is disabled, with the reason', async () => {
  const tree = { ...TREE, 'AGENTS.md': '<!-- Generated; do not edit. -->\nRead `web/A.ts` first.\n' };
  const { editor } = await open(tree, { textDocument: { codeAction: { disabledSupport: true } } });
  const actions = await editor.ask('codeAction', 'AGENTS.md', line(1));
  expect(actions).toMatchObject([{ disabled: { reason: expect.stringContaining('is generated') } }]);
  expect(actions[0].edit).toBeUndefined();
});

test.each([
  ['its own watch', {}],
  ["the editor's reports", { workspace: { didChangeWatchedFiles: { dynamicRegistration: true } } }],
])('it follows the disk by %s', async (_, capabilities) => {
  const { root, editor } = await open({ ...TREE, 'AGENTS.md': 'Read [this](web/a.ts).\n' }, capabilities);
  const report = (path) =>
    capabilities.workspace &&
    editor.notify('workspace/didChangeWatchedFiles', { changes: [{ uri: editor.uriOf(path), type: 2 }] });
  expect(codes(await editor.type('AGENTS.md', 'Read [this](web/a.ts).\n'))).toEqual([]);
  rmSync(join(root, 'web/a.ts'));
  await report('web/a.ts');
  await editor.until('AGENTS.md', has('stale-path'));
  writeFiles(root, { 'new/deep/CLAUDE.md': '@gone.md\n' });
  await report('new/deep/CLAUDE.md');
  await editor.until('new/deep/CLAUDE.md', has('broken-import'));
});

test('a file that is closed unsaved counts as the disk has it, and one that was saved as it was saved', async () => {
  const { root, editor } = await open(TREE);
  const textDocument = { uri: editor.uriOf('CLAUDE.md') };
  expect(codes(await editor.type('CLAUDE.md', '@AGENTS.md\n@gone.md\n'))).toContain('broken-import');
  await editor.notify('textDocument/didClose', { textDocument });
  await editor.until('CLAUDE.md', (all) => !has('broken-import')(all));
  const saved = 'Read [this](gone.md).\n';
  await editor.type('AGENTS.md', saved);
  writeFiles(root, { 'AGENTS.md': saved });
  for (const method of ['didSave', 'didClose'])
    await editor.notify(`textDocument/${method}`, { textDocument: { uri: editor.uriOf('AGENTS.md') } });
  expect(codes(await editor.until('AGENTS.md', (_, { version }) => version === undefined))).toEqual(['stale-path']);
});

test('a broken manifest or baseline is a diagnostic, and the server goes on', async () => {
  const { root, editor } = await open(TREE);
  const [mistake] = await editor.type('.agent-release.yaml', 'schema: repo-instructions/v1\nclientz: {}\n');
  expect(mistake).toMatchObject({ code: 'bad-manifest', severity: 1, range: { start: { line: 1 } } });
  expect(codes(await editor.type('CLAUDE.md', '@AGENTS.md\n@gone.md\n'))).toContain('broken-import');
  expect(codes(await editor.type('.agent-release.yaml', 'schema: repo-instructions/v1\n'))).toEqual([]);
  writeFiles(root, { '.briefed-baseline.json': '{' });
  await editor.until('CLAUDE.md', ([first]) => /^Nothing is checked: .*baseline/.test(first?.message));
});

test('a repository and a file may be open by the names of links', async () => {
  const through = (root) => {
    const link = join(tempDir(), 'my link');
    symlinkSync(root, link);
    return link;
  };
  const { editor } = await open({ ...TREE, 'CLAUDE.md': { link: 'AGENTS.md' } }, {}, through);
  expect(codes(await editor.type('CLAUDE.md', 'Read [this](gone.md).\n'))).toEqual(['stale-path']);
});

test('a diagnostic quotes no private file', async () => {
  const { editor } = await open({
    ...TREE,
    '.gitignore': 'CLAUDE.local.md\n',
    'CLAUDE.local.md': 'See @secret/plan.md\n',
  });
  expect(JSON.stringify(await editor.until('CLAUDE.local.md', has('broken-import')))).not.toContain('secret');
});

test('an edit predicts again only the launches that read the file', async () => {
  const root = writeRepo({ ...TREE, 'api/AGENTS.md': 'A rule for the api.\n' });
  const repository = new OpenRepository(root);
  const before = new Set((await repository.check(new Map())).launches.launches.map(({ briefing }) => briefing));
  const { launches } = (await repository.check(new Map([[join(root, 'api/AGENTS.md'), 'Another rule.\n']]))).launches;
  const isKept = (dir) =>
    launches.filter(({ briefing }) => briefing.cwd === dir).map(({ briefing }) => before.has(briefing));
  expect(new Set(isKept('web'))).toEqual(new Set([true]));
  expect(new Set(isKept('api'))).toEqual(new Set([false]));
});
