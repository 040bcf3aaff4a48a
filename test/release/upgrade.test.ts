// A release is made, and then briefed itself changes: its version, and in each test one thing about a loader model.
import { afterEach, expect, test, vi } from 'vitest';
import { check } from '../../src/api/check.js';
import { releaseRollback, releaseStatus } from '../../src/api/release.js';
import { requireLoader } from '../../src/clients/select.js';
import { renderRollback, renderStatus } from '../../src/report/release/text.js';
import { child } from '../../src/tree/paths.js';
import { git, tempDir } from '../support/repo.js';
import { change, committed, MANIFEST, manifest, read, release, released, useIsolatedMachine } from './support.js';

const briefed = vi.hoisted(() => ({ version: '1.0.0' }));
vi.mock('../../src/version.js', () => ({
  IS_BUNDLED: false,
  get VERSION() {
    return briefed.version;
  },
}));
useIsolatedMachine();

const codex = requireLoader('codex');
const cursor = requireLoader('cursor');
const { launch, settingsFiles } = codex;
afterEach(() => {
  briefed.version = '1.0.0';
  Object.assign(codex, { launch, settingsFiles });
  cursor.versions = [];
});

const TERMINAL = { width: 200, color: false };
const CONFIG = '.codex/config.toml';
const SETTINGS = '.claude/settings.json';
const TREE = {
  'CLAUDE.md': 'For Claude.\n',
  'NOTES.md': 'Notes.\n',
  '.teamrules': 'Team.\n',
  'src/app.ts': 'app\n',
  [CONFIG]: 'include_notes = true\n',
  [SETTINGS]: '{}\n',
};

function upgrade(alsoAtLaunch = () => {}) {
  briefed.version = '1.1.0';
  codex.launch = (context, ledger) => {
    const session = launch(context, ledger);
    alsoAtLaunch(context, ledger);
    return session;
  };
}
const reportsSetting = () => upgrade((_, ledger) => ledger.setting('learned', 1, 'default'));
const readsFile = (name) => () =>
  upgrade(({ view, cwd }, ledger) => view.isFile(child(cwd, name)) && ledger.send(child(cwd, name), 'discovered'));
function knowsKey() {
  upgrade();
  codex.settingsFiles = settingsFiles.map((file) => ({ ...file, keys: [...file.keys, ['include_notes']] }));
}

test.each([
  ['reports another setting', reportsSetting, 'codex in top'],
  ['reads another document', readsFile('NOTES.md'), 'NOTES.md'],
  ['reads another hidden file', readsFile('.teamrules'), '.teamrules'],
  ['knows another key', knowsKey, `${CONFIG}: include_notes`],
])('a model that %s is no drift, and a rollback still ends well', async (_, becomeLater, subject) => {
  const { dir: origin } = await released(TREE);
  change(origin, { 'src/app.ts': 'edited\n', 'src/new.ts': 'new\n', 'docs/new.md': 'New.\n', 'README.md': 'Other.\n' });
  const dir = `${tempDir()}/clone`;
  git(origin, 'clone', '-q', '--depth=1', `file://${origin}`, dir);
  becomeLater();

  const status = await releaseStatus({ dir });
  expect(status).toMatchObject({ matches_lock: true, drift: [], changed_inputs: [], released_with: '1.0.0' });
  expect(status.model_drift.map((one) => one.subject)).toContain(subject);
  expect(renderStatus(status, TERMINAL)).toMatch(/as it was released.*otherwise than 1\.0\.0.*release qualify/s);

  change(dir, { 'AGENTS.md': 'Bad.\n', 'web/CLAUDE.md': 'Added.\n' });
  expect(await releaseStatus({ dir })).toMatchObject({ matches_lock: false, model_drift: [] });
  const undone = await releaseRollback({ dir });
  expect(undone).toMatchObject({ verified: true, remaining: [], model_drift: status.model_drift });
  expect(undone.steps.map(({ path }) => path)).toEqual(['AGENTS.md', 'web/CLAUDE.md']);
  expect(renderRollback(undone, TERMINAL)).toContain('otherwise than 1.0.0');
});

test('a new release records the new model', async () => {
  const { dir, id } = await released(TREE);
  reportsSetting();
  expect(await release(dir)).not.toBe(id);
  expect(await releaseStatus({ dir })).toMatchObject({ matches_lock: true, model_drift: [], released_with: null });
  expect(await releaseRollback({ dir, to: 'previous' })).toMatchObject({ release_id: id, verified: true });
});

test('a default that moves with briefed is no drift', async () => {
  const { dir } = await released({
    [MANIFEST]: manifest().replace('clients:', 'clients:\n  cursor: { support: predicted }'),
  });
  upgrade();
  cursor.versions = ['3.0.0'];
  const { matches_lock, model_drift } = await releaseStatus({ dir });
  expect([matches_lock, model_drift[0]]).toMatchObject([true, { kind: 'client', subject: 'cursor' }]);
});

test.each([
  ['an instruction file is edited', { 'web/AGENTS.md': 'Other.\n' }, []],
  ['one is deleted', { 'CLAUDE.md': null }, []],
  ['one is added outside every class', { 'src/AGENTS.md': 'New.\n' }, ['src']],
  ['a pin moves', { [MANIFEST]: manifest({ claude: '2.1.358' }) }, []],
  ['a permission withholds a file', { [SETTINGS]: '{ "permissions": { "deny": ["Read(*.md)"] } }' }, [SETTINGS]],
  ['a settings file appears', { 'web/.claude/settings.json': '{}' }, ['web/.claude', 'web/.claude/settings.json']],
])('an upgrade hides no drift when %s', async (_, tree, inputs) => {
  const { dir } = await released(TREE);
  change(dir, tree);
  reportsSetting();
  const status = await releaseStatus({ dir });
  expect(status).toMatchObject({ matches_lock: false, model_drift: [], changed_inputs: inputs });
  expect(renderStatus(status, TERMINAL)).toContain('released with briefed 1.0.0');
});

test('under the same briefed, every difference is drift', async () => {
  const { dir } = await released(TREE);
  reportsSetting();
  briefed.version = '1.0.0';
  expect(await releaseStatus({ dir })).toMatchObject({ matches_lock: false, model_drift: [] });
});

test('a graph that moves alone names the file that moved it', async () => {
  const { dir } = await released({ ...TREE, [MANIFEST]: manifest({ claude: '2.1.358' }) });
  change(dir, { [SETTINGS]: '{ "permissions": { "deny": ["Read(CLAUDE.md)"] } }' });
  const undone = await releaseRollback({ dir });
  expect(undone).toMatchObject({ verified: false, changed_inputs: [SETTINGS] });
  expect(renderRollback(undone, TERMINAL)).toContain(`which have changed:\n  - ${SETTINGS}`);
});

test('a rollback restores the keys that the release recorded, and keeps one that briefed learned of since', async () => {
  const { dir } = await released(TREE);
  change(dir, { [CONFIG]: `project_doc_max_bytes = 9\n${TREE[CONFIG]}` });
  knowsKey();
  expect(await releaseRollback({ dir })).toMatchObject({ status: 'rolled-back', verified: true });
  expect(read(dir, CONFIG)).toBe(TREE[CONFIG]);
});

test('a stated digest still passes `check`, until the instructions change', async () => {
  const dir = committed();
  const { candidate_sha256 } = (await releaseStatus({ dir })).candidate;
  change(dir, { [MANIFEST]: manifest({ more: `bundle: { candidate_sha256: "${candidate_sha256}" }` }) });
  await release(dir);
  reportsSetting();
  expect((await check({ dir })).passed).toBe(true);
  change(dir, { 'AGENTS.md': 'Other.\n' });
  expect((await check({ dir })).passed).toBe(false);
});
