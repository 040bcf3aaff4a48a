import { join } from 'node:path';
import { expect, test } from 'vitest';
import { affected } from '../../src/api/affected.js';
import { releaseOverview, releaseRollback, releaseStatus } from '../../src/api/release.js';
import { readManifest } from '../../src/manifest/read.js';
import { openWorkingTree } from '../../src/tree/workspace.js';
import { briefed, commit, git, tempDir, writeRepo } from '../support/repo.js';
import {
  change,
  codes,
  committed,
  edit,
  LOCK,
  MANIFEST,
  manifest,
  read,
  release,
  released,
  useIsolatedMachine,
} from './support.js';

useIsolatedMachine();

const text = (keys) => JSON.stringify({ schema: 'repo-instructions/v1', ...keys }, null, 1);
const open = (tree) => readManifest(openWorkingTree(writeRepo(tree)).workspace);
const extending = (base, own) =>
  open({ 'base.yaml': text(base), [MANIFEST]: text({ extends: './base.yaml', ...own }) });
const HOOK = { id: 'hook', kind: 'hook', policy: 'policy.yaml' };
const BASE = {
  clients: { claude_code: { version: '2.1.358' } },
  execution_classes: [{ id: 'theirs' }],
  canaries: ['root-rule'],
  trials: 3,
  policy: { error_budget: 0.05, waive: { compliance: 'no model' }, forbid_waivers: ['enforcement'] },
  enforcement: { actions: [{ id: 'deploy', write: 'deploy/a', controls: [HOOK] }] },
};

test('pins, policy and controls are inherited, and a repository can add to them and tighten them', async () => {
  const found = await extending(BASE, {
    clients: { 'claude-code': { requested_model: 'opus' }, codex: { version: '0.177.3' } },
    canaries: ['truncation-tail'],
    trials: 5,
    policy: { error_budget: 0.01, waive: { compliance: false, approvals: 'alone' } },
    enforcement: { actions: [{ id: 'deploy', controls: [{ id: 'rule', kind: 'deny-rule' }] }] },
  });
  expect(found).toMatchObject({
    clients: { 'claude-code': { version: '2.1.358', requested_model: 'opus' }, codex: { version: '0.177.3' } },
    execution_classes: [],
    canaries: ['truncation-tail', 'root-rule'],
    trials: 5,
    policy: { error_budget: 0.01, waive: [{ contract: 'approvals' }] },
    enforcement: { actions: [{ write: 'deploy/a', controls: [{ id: 'rule' }, { id: 'hook' }] }] },
  });
});

test.each([
  [{ clients: { claude_code: { version: '2.1.226' } } }, 'clients.claude_code.version'],
  [{ clients: { claude_code: { support: 'predicted' } } }, 'clients.claude_code.support'],
  [{ trials: 1 }, 'trials'],
  [{ policy: { error_budget: 0.1 } }, 'policy.error_budget'],
  [{ policy: { confidence: 0.5 } }, 'policy.confidence'],
  [{ policy: { error_budgets: { 'root-rule': 0.5 } } }, 'policy.error_budgets.root-rule'],
  [{ enforcement: { actions: [{ id: 'deploy', write: 'other' }] } }, 'enforcement.actions[0].write'],
  [{ enforcement: { actions: [{ id: 'deploy', routes: ['patch'] }] } }, 'enforcement.actions[0].routes'],
  [
    { enforcement: { actions: [{ id: 'deploy', controls: [{ id: 'hook', clients: ['codex'] }] }] } },
    'controls[0].clients',
  ],
])('%j takes a waiver, which the base can forbid', async (own, key) => {
  await expect(extending(BASE, own)).rejects.toThrow(`${key} loosens`);
  const waived = { ...own, policy: { ...own.policy, waive: { base: 'we are migrating' } } };
  expect((await extending(BASE, waived)).policy.waive).toContainEqual({
    contract: 'base',
    reason: 'we are migrating',
    clients: null,
  });
  const strict = { ...BASE, policy: { ...BASE.policy, forbid_waivers: ['base'] } };
  await expect(extending(strict, waived)).rejects.toThrow('the base forbids a waiver of base');
});

test('a ban holds through a base in between, whatever that says', async () => {
  const tree = {
    'org/top.yaml': text(BASE),
    'org/middle.yaml': text({ extends: 'top.yaml', policy: { forbid_waivers: [] } }),
    [MANIFEST]: text({ extends: 'org/middle.yaml', policy: { waive: { enforcement: 'later' } } }),
  };
  await expect(open(tree)).rejects.toThrow('forbids a waiver of enforcement');
});

test.each([
  ['./a.yaml', { 'a.yaml': text({ extends: './b.yaml' }), 'b.yaml': text({ extends: './a.yaml' }) }, 'makes a cycle'],
  ['.', {}, 'makes a cycle'],
  ['@acme/absent', {}, 'no installed package'],
  ['https://example.test/base.yaml', {}, 'fetches nothing'],
  ['./a.yaml', { 'a.yaml': text({ trails: 1 }) }, 'in the base a.yaml, line 3: unknown key "trails"'],
  ['./.env', { '.env': 'KEY: *hunter2' }, 'must be a YAML file'],
])('a base %s that cannot be used is named', async (name, tree, message) => {
  await expect(open({ ...tree, [MANIFEST]: text({ extends: name }) })).rejects.toThrow(message);
});

const OWN = (name) => ({ [MANIFEST]: `schema: repo-instructions/v1\nextends: "${name}"\n` });

test("a base is part of the release's identity and closure, and goes back only with consent", async () => {
  const { dir } = await released({ ...OWN('./base.yaml'), 'base.yaml': manifest() });
  change(dir, { 'base.yaml': `\uFEFF# A remark.\n${manifest()}`.replaceAll('\n', '\r\n') });
  expect((await releaseStatus({ dir })).matches_lock).toBe(true);
  change(dir, { 'base.yaml': manifest({ required: ['approvals'] }) });
  expect((await releaseStatus({ dir })).drift).toMatchObject([{ kind: 'manifest', subject: 'base' }]);
  expect((await affected({ dir, base: 'HEAD~' })).reasons.map(({ detail }) => detail)).toContain('its base');
  expect(codes(await releaseRollback({ dir }))).toEqual(['needs-consent']);
  expect(await releaseRollback({ dir, restore: ['base.yaml'] })).toMatchObject({
    status: 'rolled-back',
    verified: true,
  });
});

test('a base can be an installed package, whose upgrade is drift', async () => {
  const base = `node_modules/@acme/policy/${MANIFEST}`;
  const { dir } = await released({ ...OWN('@acme/policy'), '.gitignore': 'node_modules\n', [base]: manifest() });
  change(dir, { 'package-lock.json': '{}', [base]: manifest({ claude: '2.1.358' }) });
  expect((await affected({ dir, base: 'HEAD~' })).reasons).toMatchObject([{ path: 'package-lock.json' }]);
  expect((await releaseStatus({ dir })).drift).toContainEqual(
    expect.objectContaining({ detail: '2.1.226 to 2.1.358' }),
  );
  expect(await releaseRollback({ dir })).toMatchObject({ verified: false, steps: [] });
});

test('a base can lie beside the repository', async () => {
  const { dir } = await released({ ...OWN('../base.yaml'), '../base.yaml': manifest() });
  expect(read(dir, LOCK)).toContain('2.1.226');
});

test('a base can be a submodule', async () => {
  const platform = writeRepo({ [MANIFEST]: manifest() });
  commit(platform);
  const dir = committed(OWN('platform'));
  git(dir, 'clone', '--quiet', platform, 'platform');
  edit(dir, { '.gitmodules': `[submodule "platform"]\npath = platform\nurl = ${platform}\n` });
  commit(dir);
  await release(dir);
  expect(read(dir, LOCK)).toContain('2.1.226');
});

test('many checkouts give one table, in which a broken one is one row', async () => {
  const [good, drifted, broken] = [(await released()).dir, (await released()).dir, (await released()).dir];
  change(drifted, { 'AGENTS.md': 'Other.\n' });
  edit(broken, { [LOCK]: '<<<<<<< ours' });
  const dirs = [good, drifted, committed(), broken, join(tempDir(), 'absent')];
  const { repositories } = await releaseOverview({ dirs });
  expect(repositories.map(({ state }) => state)).toEqual(['released', 'drifted', 'unreleased', 'broken', 'broken']);
  expect(repositories[0]).toMatchObject({
    pins: ['claude-code@2.1.226', 'codex@0.177.3'],
    waivers: { length: 5 },
    last_release: { at: expect.any(String) },
  });
  const { status, stdout } = briefed(good, ['release', 'status', '--check', ...dirs]);
  expect([status, stdout]).toEqual([1, expect.stringContaining('1 of 5 repositories match')]);
  expect(briefed(good, ['release', 'status', '--table', '--check', '--format', 'json']).json.matches_lock).toBe(true);
});
