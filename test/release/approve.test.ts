import { execFileSync } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, describe, expect, test } from 'vitest';
import { releaseApprove, releasePromote, releaseRollback, releaseStatus } from '../../src/api/release.js';
import { findOnPath } from '../../src/lab/process.js';
import { briefed, commit, tempDir } from '../support/repo.js';
import {
  change,
  codes,
  committed,
  edit,
  MANIFEST,
  manifest,
  qualify,
  read,
  release,
  useIsolatedMachine,
} from './support.js';

const KEYGEN = findOnPath('ssh-keygen');
useIsolatedMachine();

const owned = ({ repository = '', owners = ['@tooling', '@web'], required = ['approvals'], more } = {}) =>
  manifest({ required, owners, more }).replace('execution_classes:', `${repository}\nexecution_classes:`);

test('each gate needs an owner, and a new bundle voids what was approved', async () => {
  const dir = committed({ [MANIFEST]: owned() });
  expect(codes(await releaseApprove({ dir, gate: 'integrity', owner: '@web' }))).toEqual(['not-qualified']);
  await qualify(dir);
  expect(codes(await releaseApprove({ dir, gate: 'integrity', owner: '@else' }))).toEqual(['not-an-owner']);
  expect((await releaseApprove({ dir, gate: 'integrity', owner: '@web' })).notice).toContain('not authentication');
  expect(codes(await releasePromote({ dir }))).toEqual(['not-approved']);
  await releaseApprove({ dir, gate: 'behavior', owner: '@tooling' });
  expect((await releasePromote({ dir, dryRun: true })).status).toBe('promoted');
  await qualify(dir);
  expect(codes(await releasePromote({ dir }))).toEqual(['not-approved', 'not-approved']);
});

test('every output calls an approval without a signature unsigned', async () => {
  const dir = committed({ [MANIFEST]: owned() });
  await qualify(dir);
  for (const args of [['approve', '--gate', 'integrity', '--owner', '@web'], ['status'], ['promote']])
    expect(briefed(dir, ['release', ...args]).stdout).toMatch(/is\sunsigned|by @web \(unsigned\)/);
});

test("a gate's own owners take the place of the repository's, and a stage waits for its own", async () => {
  const more = 'stages: [{ id: fixture }, { id: web, execution_classes: [web], owners: ["@watcher"] }]';
  const dir = committed({ [MANIFEST]: owned({ repository: '  gate_owners: { behavior: ["@payments"] }', more }) });
  await qualify(dir);
  const approve = async (gate, owner) => codes(await releaseApprove({ dir, gate, owner }));
  expect([await approve('behavior', '@web'), await approve('integrity', '@payments')]).toEqual([
    ['not-an-owner'],
    ['not-an-owner'],
  ]);
  await approve('integrity', '@web');
  await approve('behavior', '@payments');
  expect(codes(await releasePromote({ dir, all: true }))).toEqual(['stage']);
  await approve('behavior', '@watcher');
  expect((await releasePromote({ dir, all: true, dryRun: true })).status).toBe('promoted');

  await qualify(dir);
  await approve('integrity', '@web');
  await approve('behavior', '@watcher');
  expect(codes(await releasePromote({ dir }))).toEqual(['not-approved']);
});

describe('with allowed signers', () => {
  const SIGNING = { repository: '  allowed_signers: signers' };
  beforeEach(() => symlinkSync(KEYGEN, join(process.env.PATH, 'ssh-keygen')));

  function newSigner(owner) {
    const key = join(tempDir(), 'key');
    execFileSync(KEYGEN, ['-q', '-t', 'ed25519', '-N', '', '-C', '', '-f', key]);
    return { owner, key, line: `${owner} ${readFileSync(`${key}.pub`, 'utf8')}` };
  }
  async function approveBoth(dir, { owner, key }) {
    const results = [];
    for (const gate of ['integrity', 'behavior']) results.push(await releaseApprove({ dir, gate, owner, key }));
    return [...new Set(results.flatMap(codes))];
  }
  async function releaseSigned(dir, signer) {
    await qualify(dir);
    expect(await approveBoth(dir, signer)).toEqual([]);
    const result = await releasePromote({ dir });
    expect(result).toMatchObject({ status: 'promoted', approvals: [{ signed: true }, { signed: true }] });
    commit(dir);
    return result.release_id;
  }
  async function signedRelease(options = {}) {
    const web = newSigner('@web');
    const signers = `\uFEFF# the team\n${web.line}`.replaceAll('\n', '\r\n');
    const dir = committed({ [MANIFEST]: owned({ ...SIGNING, ...options }), signers });
    return { dir, web, id: await releaseSigned(dir, web) };
  }

  test('an approval needs the key of that very owner, and an edited record does not count', async () => {
    const { dir, web } = await signedRelease();
    change(dir, { 'AGENTS.md': 'Other.\n' });
    await qualify(dir);
    expect(await approveBoth(dir, { owner: '@web' })).toEqual(['unsigned']);
    expect(await approveBoth(dir, { ...web, owner: '@tooling' })).toEqual(['not-a-signer']);
    const { path, approval } = await releaseApprove({ dir, gate: 'integrity', ...web });
    edit(dir, {
      [path.replace('integrity', 'moved')]: JSON.stringify({ ...approval, gate: 'behavior' }),
      [path.replace('integrity', 'bare')]: JSON.stringify({ ...approval, gate: 'behavior', signature: undefined }),
    });
    expect(codes(await releasePromote({ dir }))).toEqual(['not-approved']);
  });

  test.each([
    ['lists its own key', (line) => ({ signers: line })],
    ['drops the list', () => ({ [MANIFEST]: owned() })],
    ['drops the list and waives approvals', () => ({ [MANIFEST]: owned({ required: [] }) })],
  ])('a change that %s cannot approve itself', async (_, changes) => {
    const { dir } = await signedRelease();
    const newcomer = newSigner('@web');
    change(dir, { 'AGENTS.md': 'Other.\n', ...changes(newcomer.line) });
    await qualify(dir);
    expect(await approveBoth(dir, newcomer)).toEqual(['not-a-signer']);
    expect(codes(await releasePromote({ dir }))).toEqual(['not-approved', 'not-approved']);
  });

  test('signatures do not outlive a change of the list or of the policy', async () => {
    const { dir, web } = await signedRelease();
    change(dir, { 'AGENTS.md': 'Other.\n' });
    await qualify(dir);
    await approveBoth(dir, web);
    const [signers, text] = [read(dir, 'signers'), read(dir, MANIFEST)];
    change(dir, { signers: signers + newSigner('@web').line });
    expect(codes(await releasePromote({ dir }))).toEqual(['not-approved', 'not-approved']);
    change(dir, { signers, [MANIFEST]: text.replace('policy:', 'policy:\n  error_budget: 0.9') });
    expect(codes(await releasePromote({ dir }))).toEqual(['not-approved', 'not-approved']);
    change(dir, { [MANIFEST]: `${text}# a remark\n` });
    expect((await releasePromote({ dir })).status).toBe('promoted');
  });

  test('a new key holds once the old one has released it, and a rollback does not bring the old one back', async () => {
    const { dir, web, id } = await signedRelease({ required: [] });
    const next = newSigner('@web');
    change(dir, { signers: next.line });
    expect(await releaseStatus({ dir })).toMatchObject({
      matches_lock: false,
      untested: [{ code: 'signers-changed' }],
    });
    await qualify(dir);
    expect(codes(await releasePromote({ dir }))).toEqual(['not-approved', 'not-approved']);
    change(dir, { 'AGENTS.md': 'Other.\n' });
    await releaseSigned(dir, web);
    await releaseRollback({ dir, to: id });
    change(dir, { 'AGENTS.md': 'Third.\n' });
    await qualify(dir);
    expect(await approveBoth(dir, web)).toEqual(['not-a-signer']);
    expect(await approveBoth(dir, next)).toEqual([]);
  });

  test('the first list, a list without owners, and a key with no list are each named for what they are', async () => {
    const web = newSigner('@web');
    const dir = committed({ [MANIFEST]: owned({ required: [] }) });
    await release(dir);
    await expect(approveBoth(dir, web)).rejects.toThrow('nothing could verify a signature');
    change(dir, { [MANIFEST]: owned(SIGNING), signers: web.line.replace('@web ', '') });
    await expect(qualify(dir)).rejects.toThrow('must have an owner and then a public key');
    change(dir, { signers: web.line });
    await qualify(dir);
    expect((await releaseApprove({ dir, gate: 'behavior', ...web })).notice).toContain("this change's own list");
    await expect(approveBoth(dir, { ...web, key: join(dir, 'absent') })).rejects.toThrow('could not sign');
  });
});
