import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { check } from '../../src/api/check.js';
import { init } from '../../src/api/init.js';
import { findOnPath } from '../../src/lab/process.js';
import { parseManifest } from '../../src/manifest/parse.js';
import { briefed, commit, PROJECT, writeRepo } from '../support/repo.js';
import { contents, edit, install, MANIFEST, read, release, useIsolatedMachine } from './support.js';

const actionlint = findOnPath('actionlint');
useIsolatedMachine();

const WORKFLOW = '.github/workflows/instruction-release.yml';

test('with an AGENTS.md, a release needs no editing', async () => {
  const dir = writeRepo({ 'AGENTS.md': 'Rules.\n' });
  const { clients, waivers } = await init({ dir });
  expect(waivers.map(({ contract }) => contract).sort()).toEqual([
    'approvals',
    'compliance',
    'enforcement',
    'task_outcome',
  ]);
  expect(parse(read(dir, MANIFEST))).toMatchObject({ trials: 1, stages: { length: 1 } });
  for (const { client, version } of clients) install(`${client}@${version}`);
  commit(dir);
  await release(dir);
});

test('it finds the clients, the bridge, the owners and the directories', async () => {
  const dir = writeRepo({
    'AGENTS.md': 'Rules.\n',
    'CLAUDE.md': { link: 'AGENTS.md' },
    '.cursor/rules/a.mdc': '---\nalwaysApply: true\n---\nRule.\n',
    '.github/CODEOWNERS': '* @all\n/AGENTS.md @org/tooling # ours\n/src @dev\n',
    'README.md': 'Hello.\n',
    'apps/web/AGENTS.md': 'Web.\n',
    'apps/web/.env': 'KEY=1\n',
    'apps/web/src/main.ts': 'x',
    'vendor/lib/GEMINI.md': 'Theirs.\n',
  });
  await init({ dir });
  const { manifest } = parseManifest(read(dir, MANIFEST));
  expect(Object.keys(manifest.clients)).toEqual(['codex', 'claude-code', 'cursor']);
  expect(manifest).toMatchObject({
    repository: { owners: ['@org/tooling'] },
    clients: {
      'claude-code': { imports: [{ from: 'CLAUDE.md', to: 'AGENTS.md', bridge: 'symlink' }] },
      cursor: { support: 'predicted' },
    },
    execution_classes: [
      { cwd: '.', target_path: 'README.md' },
      { id: 'apps-web', cwd: 'apps/web', target_path: 'apps/web/src/main.ts' },
    ],
  });
});

test.each([
  [
    'the usual bridge, which a launch in a subdirectory loses',
    { 'CLAUDE.md': '@AGENTS.md\n', 'web/AGENTS.md': 'Web.\n', 'web/a.ts': 'x' },
  ],
  [
    'odd folder names',
    Object.fromEntries(['true', '1e3', '日本語', 'a "b": #c'].map((name) => [`${name}/AGENTS.md`, `${name}\n`])),
  ],
  ['a budget of its own', { '.codex/config.toml': 'project_doc_max_bytes = 65536\n', 'GEMINI.md': 'Gemini.\n' }],
])('the manifest holds with %s, also with its comments switched on', async (_, tree) => {
  const dir = writeRepo({ 'AGENTS.md': 'Rules.\n', ...tree });
  expect((await init({ dir })).errors).toEqual([]);
  expect((await check({ dir })).summary.errors).toBe(0);
  const switchedOn = read(dir, MANIFEST).replace(/^ {4}# /gm, '    ');
  const other = writeRepo({ 'AGENTS.md': 'Rules.\n', ...tree, [MANIFEST]: switchedOn });
  expect((await check({ dir: other })).findings.filter(({ severity }) => severity === 'error')).toEqual([]);
});

test('beside the usual bridge, a nested directory is still guarded', async () => {
  const dir = writeRepo({ 'AGENTS.md': 'Rules.\n', 'CLAUDE.md': '@AGENTS.md\n', 'web/AGENTS.md': 'Web.\n' });
  expect(await init({ dir })).toMatchObject({ execution_classes: ['repo-root', 'web'], errors: [] });
  edit(dir, { 'AGENTS.md': 'x'.repeat(32_768) });
  const errors = (await check({ dir })).findings.filter(({ severity }) => severity === 'error');
  expect(errors).toMatchObject([{ rule: 'truncated', path: 'web/AGENTS.md' }]);
});

test('a directory that would fail gate one is left as a comment', async () => {
  const dir = writeRepo({ 'AGENTS.md': 'x'.repeat(32_000), 'web/AGENTS.md': 'y'.repeat(999), 'web/a.ts': 'a' });
  expect(await init({ dir })).toMatchObject({
    execution_classes: ['repo-root', 'web-from-root'],
    left_out: [{ cwd: 'web' }],
    errors: [],
  });
  expect(read(dir, MANIFEST)).toContain('# Left out: truncated in web/AGENTS.md');
});

test('it says what would be refused, and works outside git', async () => {
  const dir = writeRepo({ 'AGENTS.md': 'A rule.\n'.repeat(5000) }, { git: [] });
  expect((await init({ dir })).errors).toEqual([expect.stringContaining('(truncated)')]);
});

test('it says what else a release needs', () => {
  const { stdout } = briefed(writeRepo({}, { git: [] }), ['init']);
  expect(stdout).toMatch(/no instruction file here yet.*"git init" and commit/s);
});

test('it never overwrites', async () => {
  const dir = writeRepo({ 'AGENTS.md': 'Rules.\n', [MANIFEST]: 'schema: repo-instructions/v1\n' });
  const before = contents(dir);
  expect(briefed(dir, ['init'])).toMatchObject({ status: 2, stderr: expect.stringContaining('never overwrites') });
  expect(await init({ dir, ci: true })).toMatchObject({ written: [WORKFLOW], existing: [MANIFEST] });
  await expect(init({ dir, ci: true })).rejects.toThrow('never overwrites');
  expect(contents(dir, ['.git', '.github'])).toEqual(before);
});

test('only the release job may write, each action is pinned by commit, and a fork needs no variable', async () => {
  const dir = writeRepo({ 'AGENTS.md': 'Rules.\n' });
  expect(await init({ dir, ci: true, package: 'git+https://example.test/b.git#1' })).toMatchObject({
    needs_package: false,
  });
  const text = read(dir, WORKFLOW);
  const { permissions, env, jobs } = parse(text);
  expect([permissions, env.BRIEFED_PACKAGE]).toEqual([{ contents: 'read' }, 'git+https://example.test/b.git#1']);
  expect(text).not.toMatch(/\b(?:vars|secrets)\./);
  expect(Object.keys(jobs).filter((name) => jobs[name].permissions)).toEqual(['release']);
  expect(new Set(Object.values(jobs).map((job) => job['runs-on']))).toEqual(new Set([env.BRIEFED_IMAGE_DIGEST]));
  const steps = Object.values(jobs).flatMap((job) => job.steps);
  expect(steps.filter(({ uses }) => uses && !/@[0-9a-f]{40}$/.test(uses))).toEqual([]);
});

test.each([
  ['github:acme/briefed#1', 'github:acme/briefed#1'],
  ['^0.2.0', ''],
  ['git+https://me:hunter2@example.test/b.git', ''],
])('a dependency on %s puts "%s" in the workflow', async (briefed, written) => {
  const dir = writeRepo({ 'package.json': JSON.stringify({ devDependencies: { briefed } }) });
  expect((await init({ dir, ci: true })).needs_package).toBe(written === '');
  expect(parse(read(dir, WORKFLOW)).env.BRIEFED_PACKAGE).toBe(written);
});

test('text that GitHub would evaluate is not written into the workflow', async () => {
  const dir = writeRepo({ 'AGENTS.md': 'Rules.\n' });
  await expect(init({ dir, ci: true, package: '$' + '{{ github.token }}' })).rejects.toThrow('as an expression');
  expect(read(dir, MANIFEST)).toBeNull();
});

test.skipIf(!actionlint)(
  'actionlint accepts the workflow, with a canary repository and a base, the examples and our own',
  async () => {
    const dir = writeRepo({
      [MANIFEST]: 'schema: repo-instructions/v1\nextends: base\nstages: [{ id: canaries, repositories: [../other] }]\n',
      '.gitignore': 'node_modules\n',
      [`node_modules/base/${MANIFEST}`]: 'schema: repo-instructions/v1\n',
    });
    await init({ dir, ci: true });
    expect(read(dir, WORKFLOW)).toMatch(/npm ci.*FOLDER: "\.\.\/other"/s);
    const examples = ['contract', 'overview'].map((name) => join(PROJECT, `examples/${name}/workflow.yml`));
    const own = ['platforms', 'survey'].map((name) => join(PROJECT, `.github/workflows/${name}.yml`));
    expect(spawnSync(actionlint, [WORKFLOW, ...examples, ...own], { cwd: dir, encoding: 'utf8' })).toMatchObject({
      status: 0,
      stdout: '',
    });
  },
);
