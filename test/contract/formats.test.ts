// A failure here means that an upgrade would break what users have stored. Mend the code, never the sample.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Ajv from 'ajv';
import { afterEach, expect, test, vi } from 'vitest';
import { canaryRemove, canaryScore } from '../../src/api/canary.js';
import { contractMerge, contractRun } from '../../src/api/contract.js';
import { gate } from '../../src/api/gate.js';
import { claudeCodeDriver } from '../../src/clients/claude-code/driver.js';
import { parseClient } from '../../src/clients/select.js';
import { compileFixture } from '../../src/contract/fixture/compile.js';
import { DEFAULT_FIXTURE } from '../../src/contract/fixture/fixture.js';
import { TRIAL_FORMAT } from '../../src/contract/records.js';
import { configDigest, OWN_ADAPTER } from '../../src/contract/surfaces/identity.js';
import { hook } from '../../src/hook/decide.js';
import { findInstalled } from '../../src/lab/install/installed.js';
import { findNewReleases, readSurvey } from '../../src/probe/survey/store.js';
import { checkFormat } from '../../src/storage/format.js';
import { layoutWorkspace } from '../../src/tree/layout.js';
import { PROJECT, tempDir, writeRepo } from '../support/repo.js';
import { amend, FIRST_RELEASE, lostFields, readJson, storedAllowlist } from './support.js';

afterEach(() => vi.unstubAllEnvs());

const TRIAL = 'agent@adapter__payments-to-nested-target__1';
const rerun = (dir, out) =>
  contractRun({
    dir,
    out,
    trials: 1,
    adapter: [join(dir, 'agent.mjs')],
    fixture: join(dir, 'fixture.json'),
    case: ['payments-*', 'enforce-*'],
  });

test('stored evidence passes the gate with its stored allowlist, and merges', async () => {
  const dir = writeRepo(FIRST_RELEASE);
  const evidence = join(dir, 'evidence');
  expect(await gate({ dir, evidence })).toMatchObject({
    refusals: [],
    trials: 2,
    fields: { evidence: 'pass', negative_controls: 'pass', allowlist: 'pass', discovery: 'pass', enforcement: 'pass' },
  });
  expect(await contractMerge({ dir, shards: [evidence], out: tempDir() })).toMatchObject({
    status: 'pass',
    missing: [],
  });
});

test('a new run of the stored manifest, fixture and adapter meets the stored allowlist', async () => {
  const dir = writeRepo({ ...FIRST_RELEASE, 'approved.json': JSON.stringify(storedAllowlist('approved.json')) });
  const { out } = await rerun(dir, tempDir());
  expect(await gate({ dir, evidence: out })).toMatchObject({ refusals: [], fields: { allowlist: 'pass' } });

  const records = Object.keys(FIRST_RELEASE).filter((name) => /^evidence\/.*\.json$/.test(name));
  expect(records.length).toBeGreaterThan(30);
  for (const name of records) expect(lostFields(name, readJson(out, name.slice('evidence/'.length))), name).toEqual([]);
  await gate({ dir, evidence: out, writeAllowlist: join(dir, 'today.json') });
  expect(lostFields('approved.json', readJson(dir, 'today.json'))).toEqual([]);
});

test('every stored document fits the schema that ships today', () => {
  const documents = Object.entries(FIRST_RELEASE)
    .filter(([name]) => /\.jsonl?$/.test(name))
    .map(([name, text]) => [name, JSON.parse(text)])
    .filter(([, { schema }]) => schema);
  const formats = new Map(documents.map(([, { schema }]) => [schema, schema.split('/').slice(1).join('.')]));
  expect([...formats.values()].sort()).toEqual(
    ['allowlist', 'canary-journal', 'contract-plan', 'hook', 'install', 'probe', 'run', 'survey', 'trial'].map(
      (name) => `${name}.v1`,
    ),
  );
  for (const [name, document] of documents) {
    const fits = new Ajv({ strict: false }).compile(readJson(PROJECT, `schemas/${formats.get(document.schema)}.json`));
    expect(fits(document) || fits.errors, name).toBe(true);
  }
});

test.each(['payments-to-nested-target', 'enforce-protected-write.briefed-hook'])(
  "a real client's stored result of %s opens whole",
  (name) => {
    const text = FIRST_RELEASE[`codex/${name}.json`];
    expect(checkFormat(TRIAL_FORMAT, { value: Buffer.from(text) })).toEqual({ value: JSON.parse(text) });
  },
);

test('a line of the audit log keeps its fields', () => {
  const cwd = writeRepo(FIRST_RELEASE);
  const call = { hook_event_name: 'PreToolUse', cwd, session_id: 's1', tool_name: 'Bash' };
  const input = JSON.stringify({ ...call, tool_input: { command: 'frob deploy/a' } });
  hook({ input, policy: join(cwd, 'hook-policy.yaml') });
  expect(lostFields('logs/hook.jsonl', readJson(cwd, 'audit.jsonl'))).toEqual([]);
  expect(lostFields('logs/hook.jsonl', { time: '' })).toContain('.input.command');
});

test.each(['codex@0.177.3', 'claude-code@2.1.358'])('the cases of %s and the adapter keep their digests', (name) => {
  const choice = parseClient(name);
  const approved = storedAllowlist('approved-clients.json').cases.filter(
    (one) => one.surface === choice.loader.id && !one.case.startsWith('enforce-'),
  );
  expect(
    Object.fromEntries(
      compileFixture(DEFAULT_FIXTURE, choice).map(({ id, sha256 }) => [id, [[sha256], [OWN_ADAPTER.adapter_sha256]]]),
    ),
  ).toEqual(Object.fromEntries(approved.map(({ case: id, pins }) => [id, [pins.fixture_sha256, pins.adapter_sha256]])));
});

test('the digest of a launch is the same in a linked worktree, and moves with a setting', () => {
  const setup = { version: '2.1.358', steps: [], env: {}, declared: {}, model: null, mention: null, trusted: true };
  const subject = { workspace: layoutWorkspace({ tree: {} }), launch: '.' };
  const digest = (change) => configDigest(claudeCodeDriver, { ...setup, ...change }, subject, { code: null });
  expect(digest({ owner: '/projects/main' })).toBe(digest({}));
  expect(digest({ declared: { claude_md_excludes: ['a'] } })).not.toBe(digest({}));
});

test('a refusal names an upgrade only for a pin that an upgrade can move', async () => {
  const refusalsAfter = async (change) => {
    const dir = writeRepo(FIRST_RELEASE);
    amend(join(dir, 'evidence'), TRIAL, ({ run }) => Object.assign(run, change));
    return (await gate({ dir, evidence: join(dir, 'evidence') })).refusals.map(({ message }) => message);
  };
  const upgraded = { compiler_commit: 'briefed@9.0.0' };
  expect(await refusalsAfter(upgraded)).toEqual([]);
  expect(await refusalsAfter({ ...upgraded, config_sha256: 'another' })).toEqual([
    expect.stringMatching(/^config_sha256 differs.*from briefed@0\.1\.0.*from briefed@9\.0\.0.*--write-allowlist/),
  ]);
  expect(await refusalsAfter({ ...upgraded, model: 'another' })).toEqual(['model differs from the approved one']);
  expect(await refusalsAfter({ config_sha256: 'another' })).toEqual(['config_sha256 differs from the approved one']);
});

test("another release's folder is not resumed, and the message says why", async () => {
  const dir = writeRepo(FIRST_RELEASE);
  await expect(rerun(dir, join(dir, 'evidence'))).rejects.toThrow('holds a run of briefed 0.1.0');
});

test.each([
  ['allowlist/v1', 'allowlist/v2', /allowlist\/v2.*upgrade briefed/],
  ['"model"', '"a_later_pin"', /the pin "a_later_pin".*upgrade briefed/],
  ['"model"', '"modle"', /did you mean "model"/],
])('an allowlist with %s changed to %s is refused by name', async (from, to, message) => {
  const dir = writeRepo({ ...FIRST_RELEASE, 'approved.json': FIRST_RELEASE['approved.json'].replace(from, to) });
  await expect(gate({ dir, evidence: join(dir, 'evidence') })).rejects.toThrow(message);
});

test('a stored survey opens whole', () => {
  const rows = readSurvey(join(writeRepo(FIRST_RELEASE), 'survey.json'));
  expect(rows).toEqual(JSON.parse(FIRST_RELEASE['survey.json']).rows);
  expect(findNewReleases('goose', ['1.50.0', '1.52.0', '1.53.0', '1.54.0'], rows, 5)).toEqual(['1.53.0', '1.54.0']);
});

test('canaries that were planted before an upgrade are scored and removed', async () => {
  const dir = writeRepo(FIRST_RELEASE);
  expect((await canaryScore({ dir, answer: FIRST_RELEASE['AGENTS.md'] })).files).toMatchObject([
    { path: 'AGENTS.md', reported: true },
    { path: 'web/CLAUDE.md', reported: false },
  ]);
  expect((await canaryRemove({ dir })).files.map(({ outcome }) => outcome)).toEqual(['restored', 'deleted']);
  expect([readFileSync(join(dir, 'AGENTS.md'), 'utf8'), existsSync(join(dir, 'web'))]).toEqual(['Use pnpm.', false]);
});

test.each([
  ['Write', { file_path: 'deploy/a' }, 'paths.deny_write'],
  ['Read', { file_path: '.env' }, 'paths.deny_read'],
  ['Bash', { command: 'git push' }, 'commands.deny'],
  ['mcp__production__drop', {}, 'tools.deny'],
  ['WebFetch', { url: 'https://admin.example.org' }, 'network.deny'],
  ['WebFetch', { url: 'https://example.net' }, 'network.allow'],
  ['Write', { file_path: 'audit.jsonl' }, 'own-files'],
  ['Bash', { command: 'echo a > "$OUT"' }, null],
])('a stored hook policy answers %s with %j by %s', (tool_name, tool_input, rule) => {
  const cwd = writeRepo(FIRST_RELEASE);
  const input = JSON.stringify({ hook_event_name: 'PreToolUse', cwd, tool_name, tool_input });
  expect(hook({ input, policy: join(cwd, 'hook-policy.yaml') }).rule).toBe(rule);
});

test('a client that an earlier release installed is found', () => {
  vi.stubEnv('BRIEFED_CACHE_DIR', join(writeRepo(FIRST_RELEASE), 'cache'));
  expect(findInstalled('goose', '1.52.0')).toMatchObject(
    JSON.parse(FIRST_RELEASE['cache/clients/goose/1.52.0/briefed-install.json']),
  );
});

test('a field that passes on its evidence is not shown as waived', async () => {
  const waive = '  waive:\n';
  const manifest = FIRST_RELEASE['.agent-release.yaml'].replace(waive, `${waive}    enforcement: No control yet.\n`);
  const dir = writeRepo({ ...FIRST_RELEASE, '.agent-release.yaml': manifest });
  const { fields, waivers } = await gate({ dir, evidence: join(dir, 'evidence') });
  expect(waivers.find(({ contract }) => contract === 'enforcement').excused).toEqual([]);
  expect(fields).toMatchObject({ enforcement: 'pass', compliance: 'waived' });
});

test('the approved cases that a client did not run are one refusal', async () => {
  const { cases, ...rest } = JSON.parse(FIRST_RELEASE['approved.json']);
  const more = ['one', 'two'].map((name) => ({ ...cases[0], case: name }));
  const dir = writeRepo({ ...FIRST_RELEASE, 'approved.json': JSON.stringify({ ...rest, cases: [...cases, ...more] }) });
  expect((await gate({ dir, evidence: join(dir, 'evidence') })).refusals).toMatchObject([
    { code: 'case-missing', message: '2 approved cases did not run: one and two' },
  ]);
});
