import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { affected } from '../../src/api/affected.js';
import { briefed, commit, git, tempDir, writeRepo } from '../support/repo.js';
import { change, committed, edit, LOCK, MANIFEST, manifest, read, release, useIsolatedMachine } from './support.js';

useIsolatedMachine();

const DECLARED = manifest({
  more: `declared_references:
  paths: [config/app.json, lib]
  commands: [{ id: verify, cwd: web, argv: [npm, run, verify] }, { id: build, argv: [make, all] }]
  globs: ["schemas/*.sql"]
`,
}).replace('owners: []', 'owners: []\n  trust_root_markers: [.git, WORKSPACE]');

const code = (name) => `export const ${name} = 1;\n`.repeat(5);
const packageJson = (verify, version = '1.0.0') => JSON.stringify({ version, scripts: { verify } });
const BASE = {
  [MANIFEST]: DECLARED,
  'AGENTS.md': '# Rules\n\nRun `tools/lint.sh` first.\n',
  'CLAUDE.md': '@AGENTS.md\n@docs/style.md\n@docs/later.md\n',
  'docs/style.md': 'Style.\n@deeper.md\n',
  'docs/deeper.md': 'Deeper.\n',
  'docs/agents.md': 'A page about agents.\n',
  'api/CLAUDE.md': { link: '../docs/api.md' },
  'docs/api.md': 'Linked.\n',
  '.claude/rules/db.md': '---\npaths: ["db/**"]\n---\nMigrate.\n',
  '.claude/rules/ui.md': '---\npaths: ["ui/**"]\n---\nPaint.\n',
  '.claude/settings.json': '{ "permissions": {} }',
  'db/one.ts': code('one'),
  'db/two.ts': code('two'),
  'ui/only.ts': code('only'),
  'src/app.ts': code('app'),
  'lib/util.ts': code('util'),
  'config/app.json': '{}',
  'schemas/a.sql': 'select 1;\n',
  'tools/lint.sh': { text: 'lint\n', executable: true },
  'web/package.json': packageJson('sh bin/verify.sh'),
  'web/bin/verify.sh': 'verify\n',
  Makefile: 'all:\n',
};
const move = (from, to) => ({ [from]: null, [to]: BASE[from] });
const pin = (lines) => ({ [MANIFEST]: DECLARED.replace('version: "0.177.3"', lines) });

test.each([
  ['an instruction file changes', { 'AGENTS.md': 'Other.\n' }, 'instruction', 'AGENTS.md'],
  ['one appears', { 'src/AGENTS.md': 'New.\n' }, 'instruction', 'src/AGENTS.md'],
  ['one disappears', { '.claude/rules/db.md': null }, 'instruction', '.claude/rules/db.md'],
  ['one changes case', move('AGENTS.md', 'agents.md'), 'instruction', 'agents.md'],
  ['one is renamed to an ordinary name', move('CLAUDE.md', 'NOTES.txt'), 'instruction', 'NOTES.txt'],
  ['the target of a link changes', { 'docs/api.md': 'Other.\n' }, 'instruction', 'docs/api.md'],
  ['an import of an import changes', { 'docs/deeper.md': 'Other.\n' }, 'import', 'docs/deeper.md'],
  ['a missing import appears', { 'docs/later.md': 'Here.\n' }, 'import', 'docs/later.md'],
  ['an import is renamed', move('docs/style.md', 'docs/look.md'), 'import', 'docs/look.md'],
  ['a root marker appears', { 'src/WORKSPACE': '' }, 'root-marker', 'src/WORKSPACE'],
  ["a class's target disappears", { 'README.md': null }, 'topology', 'README.md'],
  ['a declared path changes', { 'config/app.json': '{ }' }, 'reference', 'config/app.json'],
  ['a declared folder disappears', { lib: null }, 'reference', 'lib/util.ts'],
  ['a declared script changes', { 'web/package.json': packageJson('true') }, 'reference', 'web/package.json'],
  ['the file behind it moves', move('web/bin/verify.sh', 'web/verify.sh'), 'reference', 'web/verify.sh'],
  ['a Makefile changes', { Makefile: 'other:\n' }, 'reference', 'Makefile'],
  ['a declared glob loses a file', { 'schemas/a.sql': null }, 'reference', 'schemas/a.sql'],
  ['a path that the text mentions moves', move('tools/lint.sh', 'bin/lint.sh'), 'reference', 'bin/lint.sh'],
  ['it loses its run bit', { 'tools/lint.sh': { text: 'lint\n', executable: false } }, 'reference', 'tools/lint.sh'],
  ['a file leaves a scoped rule', move('db/one.ts', 'src/moved.ts'), 'scope', 'src/moved.ts'],
  ['a file moves within one', move('db/one.ts', 'db/three.ts'), 'scope', 'db/three.ts'],
  ['a file is moved into one and rewritten', { 'src/app.ts': null, 'db/app.ts': 'new' }, 'scope', 'db/app.ts'],
  ['a scoped rule loses its last file', { 'ui/only.ts': null }, 'scope', 'ui/only.ts'],
  ['a version changes', pin('version: "0.147.0"'), 'client', MANIFEST],
  ['a digest is pinned', pin(`version: "0.177.3"\n    binary_sha256: ${'a'.repeat(64)}`), 'client', MANIFEST],
  ['the model changes', pin('version: "0.177.3"\n    requested_model: other'), 'model', MANIFEST],
  [
    'a declared setting changes',
    pin('version: "0.177.3"\n    settings: { project_doc_max_bytes: 9 }'),
    'settings',
    MANIFEST,
  ],
  [
    'only a loader setting changes',
    { '.claude/settings.json': '{ "claudeMdExcludes": ["x"] }' },
    'settings',
    '.claude/settings.json',
  ],
  [
    'a nested settings file appears',
    { 'web/.codex/config.toml': 'project_doc_max_bytes = 9\n' },
    'settings',
    'web/.codex/config.toml',
  ],
  ['the manifest breaks', { [MANIFEST]: 'clients: [' }, 'manifest', MANIFEST],
])('affected when %s', async (_, tree, kind, path) => {
  const dir = committed(BASE);
  change(dir, tree);
  expect(await affected({ dir, base: 'HEAD~' })).toMatchObject({ affected: true, reasons: [{ kind, path }] });
});

test('not affected by any of these', async () => {
  const dir = committed(BASE);
  change(dir, {
    ...move('src/app.ts', 'src/main.ts'),
    'README.md': 'Other.\n',
    'docs/agents.md': 'Other.\n',
    'docs/new.md': 'New.\n',
    'db/one.ts': 'edited',
    'db/new.ts': 'added',
    'lib/util.ts': 'edited',
    'schemas/a.sql': 'edited',
    'tools/lint.sh': 'edited',
    'web/package.json': packageJson('sh bin/verify.sh', '2.0.0'),
    'test/fixtures/AGENTS.md': 'Test data.\n',
    '.claude/settings.json': '{ "permissions": { "deny": ["WebFetch"] } }',
    [MANIFEST]: `# A comment\n${DECLARED.replace('owners: []', 'owners: ["@a"]')}`,
  });
  expect((await affected({ dir, base: 'HEAD~' })).reasons).toEqual([]);
});

test.each([
  ['the root file', 'Read(./CLAUDE.md)', 'CLAUDE.md'],
  ['an import', 'Read(./docs/deeper.md)', 'docs/deeper.md'],
  ['a nested file', 'Read(./api/**)', 'api/CLAUDE.md'],
])('a permission that withholds %s is named, beside any other reason', async (_, rule, path) => {
  const dir = committed({ ...BASE, [MANIFEST]: manifest({ claude: '2.1.358' }) });
  const settings = '.claude/settings.json';
  change(dir, { [settings]: JSON.stringify({ permissions: { deny: [rule] } }), 'web/AGENTS.md': 'Other.\n' });
  expect((await affected({ dir, base: 'HEAD~' })).reasons).toMatchObject([
    { kind: 'instruction' },
    { kind: 'settings', path: settings, detail: `it keeps ${path} from claude-code` },
  ]);
  change(dir, { [settings]: null });
  expect((await affected({ dir, base: 'HEAD~' })).reasons).toMatchObject([{ kind: 'settings', change: 'removed' }]);
});

test.each(['Read(./ui/**)', 'Edit(./api/**)'])(
  'so does %s count, which only stops a touch from loading',
  async (rule) => {
    const dir = committed({ ...BASE, [MANIFEST]: manifest({ claude: '2.1.358' }) });
    change(dir, { '.claude/settings.json': JSON.stringify({ permissions: { deny: [rule] } }) });
    expect((await affected({ dir, base: 'HEAD~' })).affected).toBe(true);
  },
);

test.each([
  ['.briefed-baseline.json', ''],
  ['ci/known.json', 'check: { baseline: ci/known.json }'],
  ['ci/allowed.json', 'policy: { allowlist: ./ci/allowed.json }'],
])('%s counts, since a gate judges by it', async (path, more) => {
  const dir = committed({ [MANIFEST]: `schema: repo-instructions/v1\n${more}\n`, [path]: '{}' });
  change(dir, { [path]: null });
  expect((await affected({ dir, base: 'HEAD~' })).reasons).toMatchObject([{ path, kind: 'manifest' }]);
});

test('before the first commit it cannot tell', async () => {
  const { reasons } = await affected({ dir: writeRepo({ 'AGENTS.md': 'Rules.\n' }), base: 'HEAD' });
  expect(reasons).toMatchObject([{ kind: 'unknown', detail: 'nothing is committed yet' }]);
});

test('permissions count once a control is declared', async () => {
  const dir = committed({ [MANIFEST]: manifest({ more: 'enforcement: { actions: [{ id: a, write: a.txt }] }' }) });
  change(dir, { '.claude/settings.json': '{ "permissions": {} }' });
  expect((await affected({ dir, base: 'HEAD~' })).reasons).toMatchObject([{ kind: 'control' }]);
});

test('a promotion is no reason, but an edit of the lock file is', async () => {
  const dir = committed();
  await release(dir);
  expect((await affected({ dir, base: 'HEAD~' })).affected).toBe(false);
  change(dir, { [LOCK]: read(dir, LOCK).replace(/(?<=binary_sha256: )\w+/, 'a'.repeat(64)) });
  expect((await affected({ dir, base: 'HEAD~' })).reasons).toMatchObject([{ kind: 'client', path: LOCK }]);
});

test('it needs no manifest, measures from the merge base, and sees the working tree', async () => {
  const dir = writeRepo({ 'AGENTS.md': 'Rules.\n', 'src/a.ts': 'a' });
  commit(dir);
  git(dir, 'branch', 'topic');
  change(dir, { 'AGENTS.md': 'Changed on main.\n' });
  git(dir, 'checkout', '-q', 'topic');
  change(dir, { 'src/a.ts': 'b' });
  expect((await affected({ dir, base: 'main' })).affected).toBe(false);
  renameSync(join(dir, 'AGENTS.md'), join(dir, 'rules.txt'));
  expect((await affected({ dir, base: 'main' })).reasons).toMatchObject([
    { change: 'renamed', from: 'AGENTS.md', path: 'rules.txt' },
  ]);
  expect((await affected({ dir, base: 'main', head: 'HEAD' })).affected).toBe(false);
  await expect(affected({ dir, base: 'mian' })).rejects.toThrow('no commit named "mian"');
});

test('a repository inside this one is a new root', async () => {
  const dir = committed();
  edit(dir, { 'lib/a.txt': 'a' });
  git(join(dir, 'lib'), 'init', '-q');
  expect((await affected({ dir, base: 'HEAD' })).reasons).toMatchObject([{ kind: 'root-marker', path: 'lib' }]);
});

test('a shallow clone cannot tell, and says so in the step outputs', () => {
  const dir = committed();
  change(dir, { 'src/a.ts': 'a' });
  const [clone, output] = [join(tempDir(), 'clone'), tempDir()];
  git(dir, 'clone', '-q', '--depth=1', `file://${dir}`, clone);
  const run = (cwd) => briefed(cwd, ['affected', '--base', 'HEAD~'], { env: { GITHUB_OUTPUT: join(output, 'out') } });
  expect(run(clone)).toMatchObject({ status: 0, stdout: expect.stringContaining('shallow clone') });
  expect(run(dir)).toMatchObject({ status: 0, stdout: expect.stringContaining('Not affected') });
  expect(read(output, 'out')).toBe(
    'affected=true\nrelease_gate=true\nkinds=unknown\naffected=false\nrelease_gate=false\nkinds=\n',
  );
});
