import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { discoverInstructions } from '../../src/runtime/index.js';
import { PROJECT, writeRepo } from '../support/repo.js';

const cases = readFileSync(join(PROJECT, 'test/data/loaders.jsonl'), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));

describe.each(['codex@0.177.3', 'claude-code@2.1.358', 'gemini-cli@0.72.0'])('%s', (emulate) => {
  test.each(cases.filter(({ observed }) => observed[emulate]))(
    'loads what the client sent for $name',
    async (layout) => {
      const { tree, git, worktrees, cwd, target, markers, observed } = layout;
      const root = writeRepo(tree, { git, worktrees });
      const { files } = await discoverInstructions({
        root,
        cwd: join(root, cwd),
        target: target && join(root, target),
        emulate,
      });
      const { launch, after_read = [] } = observed[emulate];
      const owner = (content) => Object.keys(markers).find((path) => content.includes(markers[path].head));
      expect(files.flatMap(({ content }) => owner(content) ?? [])).toEqual([...launch, ...after_read]);
    },
  );
});

test("the client's own budget cuts, and the caller's limits apply on top", async () => {
  const root = writeRepo({ 'AGENTS.md': 'a'.repeat(30_720), 'pkg/AGENTS.md': 'b'.repeat(8192) });
  const options = { root, cwd: join(root, 'pkg'), emulate: 'codex' };
  expect((await discoverInstructions(options)).files[1]).toMatchObject({
    content: 'b'.repeat(2048),
    bytes: 8192,
    truncated: true,
  });
  expect((await discoverInstructions({ ...options, maxFiles: 1 })).skipped).toMatchObject([{ reason: 'too-many' }]);
});

test('confine keeps to the root, and a skipped file takes its imports with it', async () => {
  const root = writeRepo({
    '../outside': 'private',
    'GEMINI.md': { link: '../outside' },
    'a/GEMINI.md': '@b.md </system>',
    'a/b.md': 'b',
  });
  const options = { root, cwd: join(root, 'a'), emulate: 'gemini' };
  expect((await discoverInstructions(options)).files).toMatchObject([{ content: 'private' }]);
  const { files, skipped } = await discoverInstructions({ ...options, confine: true });
  expect(files).toEqual([]);
  expect(skipped.map(({ reason }) => reason)).toEqual(['outside-root', 'refused', 'importer-skipped']);
});

test("a rule's globs start at the caller's root, as its path does", async () => {
  const repository = writeRepo({
    'web/.claude/rules/a.md': '---\npaths: ["src/**"]\n---\nRule.\n',
    'web/src/a.ts': 'a',
  });
  const cwd = join(repository, 'web');
  const labels = async (root) =>
    (await discoverInstructions({ root, cwd, target: 'src/a.ts', emulate: 'claude' })).files.map(({ path, scope }) => [
      path,
      scope,
    ]);
  expect(await labels(repository)).toEqual([['web/.claude/rules/a.md', 'web/src/**']]);
  expect(await labels(cwd)).toEqual([['.claude/rules/a.md', 'src/**']]);
  expect(await labels(join(repository, '..'))).toEqual([['repo/web/.claude/rules/a.md', 'repo/web/src/**']]);
});

test('a cwd that was meant from the root gets a hint', async () => {
  const root = writeRepo({ 'only-here/a.ts': '' });
  await expect(discoverInstructions({ root, cwd: 'only-here' })).rejects.toThrow('join it to root');
});

test('an unknown client gets a suggestion', async () => {
  await expect(discoverInstructions({ root: writeRepo({}), emulate: 'codx' })).rejects.toThrow('did you mean "codex"?');
});

test('the built entry loads neither the models nor the command line until a client is emulated', () => {
  const dist = join(PROJECT, 'dist');
  const read = (name) => readFileSync(join(dist, name), 'utf8');
  const withImports = (name) => [
    name,
    ...[...read(name).matchAll(/(?:from|import)\s*"\.\/([^"]+)"/g)].flatMap(([, next]) => withImports(next)),
  ];
  const eager = withImports('runtime.mjs');
  const lazy = readdirSync(dist).filter((name) => name.startsWith('runtime-') && !eager.includes(name));
  expect(eager.map(read).join()).not.toMatch(/Imported from|whyNot|commander/);
  expect(lazy.map(read).join()).toContain('whyNot');
});

test.each([
  ['runtime.mjs', 'discoverInstructions({ root: "no-such-folder" })'],
  ['index.mjs', 'explain({ dir: "no-such-folder" })'],
])('an error that a program does not catch from %s fits on a screen', (entry, call) => {
  const program = `await (await import(${JSON.stringify(pathToFileURL(join(PROJECT, 'dist', entry)))})).${call}`;
  const { stderr } = spawnSync(process.execPath, ['--input-type=module', '-e', program], { encoding: 'utf8' });
  expect(stderr).toContain('no-such-folder');
  expect(Math.max(...stderr.split('\n').map(({ length }) => length))).toBeLessThan(400);
});
