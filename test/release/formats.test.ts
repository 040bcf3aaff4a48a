// test/data/release-v1.json holds one sample of each stored format, as version 0.1.0 wrote it. Never write it anew:
// add a sample beside it for a new version, so that every later release goes on opening the old ones.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { releaseDiff, releaseRollback, releaseStatus, releaseVerify } from '../../src/api/release.js';
import { openRepository } from '../../src/release/repository.js';
import { readApprovals } from '../../src/release/store/read.js';
import { parseBaseline, parseCandidate, parseSnapshot } from '../../src/release/store/shapes.js';
import { commit, PROJECT, writeRepo } from '../support/repo.js';
import { change, edit, LOCK, MANIFEST, read, useIsolatedMachine } from './support.js';

useIsolatedMachine();

const { release_id, files, journal } = JSON.parse(readFileSync(join(PROJECT, 'test/data/release-v1.json'), 'utf8'));
const JOURNAL = '.git/briefed/journal.json';
const pathOf = (pattern) => Object.keys(files).find((path) => pattern.test(path));

function sample() {
  const dir = writeRepo(files);
  commit(dir);
  return dir;
}

test('the lock file, the history, an approval and a bundle open', async () => {
  const dir = sample();
  expect(await releaseStatus({ dir })).toMatchObject({
    last_known_good: { release_id },
    damage: [],
    history: [{ action: 'stage' }, { action: 'promote', release_id }],
  });
  expect(readApprovals(openRepository(dir))).toMatchObject([{ owner: '@tooling', gate: 'integrity' }]);
  const { bundles } = await releaseVerify({ dir });
  expect(bundles).toMatchObject([{ intact: true, release_id }]);
  expect(await releaseDiff({ dir, to: bundles[0].path })).toMatchObject({
    points_to: [],
    sections: Array(6).fill({ complete: true }),
  });
});

test('the snapshot restores its files, settings and pins', async () => {
  const dir = sample();
  const paths = ['AGENTS.md', '.codex/config.toml', MANIFEST];
  change(dir, {
    'AGENTS.md': null,
    'api/AGENTS.md': 'Added.\n',
    '.codex/config.toml': null,
    [MANIFEST]: files[MANIFEST].replace('0.177.3', '0.147.0'),
  });
  await releaseRollback({ dir });
  expect([...paths, 'api/AGENTS.md'].map((path) => read(dir, path))).toEqual([
    ...paths.map((path) => files[path]),
    null,
  ]);
});

test('the journal is finished', async () => {
  const dir = sample();
  change(dir, { 'AGENTS.md': 'Other.\n' });
  edit(dir, { [JOURNAL]: journal });
  expect((await releaseStatus({ dir })).recovered).toEqual({ action: 'rollback', kept: [] });
  expect(read(dir, 'AGENTS.md')).toBe(files['AGENTS.md']);
});

test.each([
  ['briefed/lock', LOCK, releaseStatus],
  ['briefed/release-event', pathOf(/history\//), releaseRollback],
  ['briefed/approval', pathOf(/approvals\//), releaseStatus],
  ['briefed/journal', JOURNAL, releaseStatus],
  ['repo-instructions', MANIFEST, releaseStatus],
])('a newer %s is refused by name', async (family, path, command) => {
  const dir = sample();
  edit(dir, { [path]: (files[path] ?? journal).replace(`${family}/v1`, `${family}/v2`) });
  await expect(command({ dir })).rejects.toThrow(new RegExp(`${family}/v2.*upgrade briefed`));
});

test('a newer bundle, snapshot, candidate or baseline is refused by name', async () => {
  const dir = sample();
  const index = pathOf(/index\.json$/);
  edit(dir, { [index]: files[index].replace('repo-instructions-v1', 'repo-instructions-v2') });
  await expect(releaseVerify({ dir })).rejects.toThrow(/repo-instructions-v2.*upgrade briefed/);
  for (const [name, parse] of Object.entries({
    snapshot: parseSnapshot,
    candidate: parseCandidate,
    'behavior-baseline': parseBaseline,
  })) {
    expect(() => parse(`{ "schema": "briefed/${name}/v2" }`, 'the file')).toThrow(`briefed/${name}/v2`);
  }
});

test('a key that a later release adds is let through', async () => {
  const dir = sample();
  edit(dir, { [LOCK]: `${files[LOCK].replaceAll('\n', '\r\n')}signed_by: nobody\r\n` });
  expect((await releaseStatus({ dir })).last_known_good.release_id).toBe(release_id);
});
