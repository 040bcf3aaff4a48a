// The *-v1*.json files in test/data hold samples of the stored formats, as version 0.1.0 wrote or read them. Never write
// one anew: add a sample beside it for a new version, so that every later release goes on opening the old ones.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { check } from '../../src/api/check.js';
import { releaseDiff, releaseRollback, releaseStatus, releaseVerify } from '../../src/api/release.js';
import { parseManifest } from '../../src/manifest/parse.js';
import { BEHAVIOR_FORMAT, CANDIDATE_FORMAT, SNAPSHOT_FORMAT } from '../../src/release/store/formats.js';
import { readApprovals } from '../../src/release/store/read.js';
import { renderStatus, renderVerify } from '../../src/report/release/text.js';
import { readFormat } from '../../src/storage/format.js';
import { openRepository } from '../../src/storage/repository.js';
import { commit, PROJECT, writeRepo } from '../support/repo.js';
import { change, edit, LOCK, MANIFEST, read, useIsolatedMachine } from './support.js';

useIsolatedMachine();

const frozen = (name) => JSON.parse(readFileSync(join(PROJECT, `test/data/${name}.json`), 'utf8'));
const { release_id, files, journal } = frozen('release-v1');
const JOURNAL = '.git/briefed/journal.json';
const pathOf = (pattern) => Object.keys(files).find((path) => pattern.test(path));

function sample(tree = files) {
  const dir = writeRepo(tree);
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

test('a release that recorded no skills stays valid beside them, and a rollback to it leaves them alone', async () => {
  const dir = sample();
  const before = await releaseStatus({ dir });
  const added = {
    '.agents/skills/ship/SKILL.md': '---\nname: ship\ndescription: Ships.\n---\nSteps.\n',
    '.claude/agents/scout.md': '---\nname: scout\ndescription: Scouts.\n---\nLook.\n',
    '.codex/config.toml': `developer_instructions = "Be brief."\n${files['.codex/config.toml']}`,
  };
  change(dir, added);
  const status = await releaseStatus({ dir });
  expect(status).toMatchObject({ drift: [], matches_lock: before.matches_lock, candidate: { state: 'released' } });
  expect(status.unrecorded).toEqual(Object.keys(added));
  change(dir, { 'AGENTS.md': 'Other.\n' });
  expect(await releaseRollback({ dir })).toMatchObject({ verified: true, steps: [{ path: 'AGENTS.md' }] });
  expect(Object.keys(added).map((path) => read(dir, path))).toEqual(Object.values(added));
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
  for (const [name, format] of Object.entries({
    snapshot: SNAPSHOT_FORMAT,
    candidate: CANDIDATE_FORMAT,
    'behavior-baseline': BEHAVIOR_FORMAT,
  })) {
    expect(() => readFormat(format, Buffer.from(`{ "schema": "briefed/${name}/v2" }`), 'the file')).toThrow(
      `briefed/${name}/v2`,
    );
  }
});

test('a key that a later release adds is let through', async () => {
  const dir = sample();
  edit(dir, { [LOCK]: `${files[LOCK].replaceAll('\n', '\r\n')}signed_by: nobody\r\n` });
  expect((await releaseStatus({ dir })).last_known_good.release_id).toBe(release_id);
});

test.each([
  ['is empty', () => ''],
  ['lone CR', (lock) => lock.replaceAll('\n', '\r')],
  ['merge conflict', (lock) => `<<<<<<< HEAD\n${lock}`],
  ['bundle_sha256 is missing', (lock) => lock.replace(/^ *bundle_sha256.*\n/m, '')],
  ['on line 5', (lock) => lock.replace('  release_id', '\trelease_id')],
])('a spoiled lock file is refused with the cause: %s', async (cause, spoil) => {
  const dir = sample({ ...files, [LOCK]: spoil(files[LOCK]) });
  await expect(releaseStatus({ dir })).rejects.toThrow(cause);
});

test('the reports on it fit 80 columns, and repeat the waivers', async () => {
  const [dir, terminal] = [sample(), { width: 80, color: false }];
  const texts = [
    renderStatus(await releaseStatus({ dir }), terminal),
    renderVerify(await releaseVerify({ dir }), terminal),
  ];
  expect(texts.flatMap((text) => text.split('\n')).filter((line) => line.length > 80)).toEqual([]);
  expect(texts[1]).toContain('Waived: compliance and task_outcome (no model);');
});

test('a release that records its inputs holds, whatever the loader models have become', async () => {
  const { files: tree, release_id: id } = frozen('release-v1-inputs');
  const dir = sample(tree);
  expect(await releaseStatus({ dir })).toMatchObject({
    last_known_good: { release_id: id },
    matches_lock: true,
    drift: [],
  });
  change(dir, { 'CLAUDE.md': 'Other.\n', '.claude/settings.json': '{ "claudeMdExcludes": ["*"] }\n' });
  expect((await releaseStatus({ dir })).matches_lock).toBe(false);
  expect(await releaseRollback({ dir })).toMatchObject({ status: 'rolled-back', verified: true });
});

test('a manifest with every key still means the same', () => {
  const { text, meaning } = frozen('manifest-v1');
  const { manifest, mistakes } = parseManifest(text);
  expect(mistakes).toEqual([]);
  expect(manifest).toMatchObject(meaning);
});

const BASELINE = '.briefed-baseline.json';
const known = frozen('baseline-v1');
const checkWith = (baseline) => check({ dir: sample({ ...known.tree, [BASELINE]: baseline }) });

test('each entry of a baseline of findings still finds its fingerprint', async () => {
  const { findings, baseline } = await checkWith(known.baseline);
  expect(baseline.entries).toBe(19);
  expect(findings.filter(({ rule }) => rule === 'dead-baseline')).toEqual([]);
});

test('a baseline that was edited by hand opens', async () => {
  const edited = `// Ours.\n${known.baseline.replace(/,\s*"message": .*/, '').replace(/\}\s*\]/, '},\n]')}`;
  expect((await checkWith(edited)).baseline.entries).toBe(19);
});

test.each([
  [/v2, but this briefed reads .*upgrade briefed$/, (text) => text.replace('baseline/v1', 'baseline/v2')],
  [/line 3: a merge conflict/, (text) => text.replace('  "findings"', '<<<<<<< HEAD\n  "findings"')],
  [
    /findings\.0\.severity is not usable: it must be one of "error", "warning"/,
    (text) => text.replace('"error"', '"Error"'),
  ],
  [/findings\.0\.rule is missing/, (text) => text.replace('"rule"', '"rules"')],
])('a baseline that does not is refused with the cause: %s', async (cause, spoil) => {
  await expect(checkWith(spoil(known.baseline))).rejects.toThrow(cause);
});
