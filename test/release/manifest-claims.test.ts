import { join } from 'node:path';
import { expect, test } from 'vitest';
import { check } from '../../src/api/check.js';
import { releaseStatus } from '../../src/api/release.js';
import { briefed, git, tempDir, writeRepo } from '../support/repo.js';
import { change, committed, MANIFEST, manifest, released, TREE, useIsolatedMachine } from './support.js';

useIsolatedMachine();

const withCommit = (commit, more = '') =>
  manifest({ more }).replace('repository:', `repository:\n  commit: "${commit}"`);
const declared = ({ findings }) =>
  findings
    .filter(({ rule }) => rule === 'declared-reference')
    .map(({ severity, message }) => `${severity}: ${message}`);

async function stating() {
  const dir = committed();
  const { candidate_sha256, commit } = (await releaseStatus({ dir })).candidate;
  change(dir, { [MANIFEST]: withCommit(commit, `bundle: { candidate_sha256: "${candidate_sha256}" }`) });
  return dir;
}

test('the built `check` holds a stated commit and digest to the instructions', async () => {
  const dir = await stating();
  expect(declared(briefed(dir, ['check', '--format', 'json']).json)).toEqual([]);
  change(dir, { 'AGENTS.md': 'Other.\n' });
  const run = briefed(dir, ['check', '--format', 'json']);
  expect([run.status, ...declared(run.json)]).toEqual([
    1,
    expect.stringMatching(/^error: The commit \w+ holds other instructions/),
    expect.stringMatching(/^error: The candidate's digest is \w{64}/),
  ]);
});

test('with --base, only the change that broke them is blamed', async () => {
  const dir = await stating();
  change(dir, { 'AGENTS.md': 'Other.\n' });
  expect(declared(await check({ dir, base: 'HEAD~' }))).toHaveLength(2);
  change(dir, { 'README.md': 'Other.\n' });
  expect(declared(await check({ dir, base: 'HEAD~' }))).toEqual([]);
});

test('the last known good release is held to the lock file', async () => {
  const { dir, id } = await released();
  const naming = (name) => ({ [MANIFEST]: manifest({ more: `bundle: { last_known_good: { release_id: ${name} } }` }) });
  change(dir, { 'AGENTS.md': 'Next.\n', ...naming(id) });
  expect(declared(await check({ dir }))).toEqual([]);
  change(dir, naming('other'));
  expect(declared(await check({ dir }))).toEqual([
    `error: bundle.last_known_good.release_id does not hold: the lock file says ${id}.`,
  ]);
});

test('a commit that is not there is an error, but a warning where it could not be', async () => {
  const clone = join(tempDir(), 'clone');
  git(tempDir(), 'clone', '-q', '--depth=1', `file://${await stating()}`, clone);
  const tree = { [MANIFEST]: withCommit('abcdef1') };
  const dirs = [committed(tree), clone, writeRepo({ ...TREE, ...tree }, { git: [] })];
  expect(await Promise.all(dirs.map(async (dir) => declared(await check({ dir }))))).toEqual([
    ['error: Git knows no commit abcdef1.'],
    [expect.stringMatching(/^warning: This shallow clone lacks/)],
    [expect.stringMatching(/^warning: .* cannot be checked: .* not in a git repository/)],
  ]);
});

test('a placeholder is refused once', async () => {
  const { candidate } = await releaseStatus({ dir: committed({ [MANIFEST]: withCommit('<git-sha>') }) });
  expect(candidate.refusals.filter(({ message }) => message.includes('<git-sha>'))).toHaveLength(1);
});
