import { expect, test } from 'vitest';
import { releaseRevert, releaseStatus } from '../../src/api/release.js';
import { briefed, commit, git } from '../support/repo.js';
import {
  change,
  codes,
  contents,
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

const lines = (...words) => words.map((word) => `Rule ${word}.\n`).join('\n');
const TREE = { 'AGENTS.md': lines('a', 'b', 'c', 'd') };

/** A repository whose last release made these changes. */
async function after(changes, tree = {}) {
  const { dir } = await released({ ...TREE, ...tree });
  change(dir, changes);
  return { dir, id: await release(dir) };
}

test('an upgrade is undone under a later release, and the result is a new candidate', async () => {
  const { dir, id } = await after({ [MANIFEST]: manifest({ claude: '2.1.358' }) });
  change(dir, {
    'AGENTS.md': lines('a', 'later'),
    [MANIFEST]: read(dir, MANIFEST).replace('trials: 1', 'trials: 1 # ours'),
  });
  await release(dir);
  const lock = read(dir, LOCK);
  const before = contents(dir);
  expect([(await releaseRevert({ dir, release: id, dryRun: true })).status, contents(dir)]).toEqual([
    'planned',
    before,
  ]);
  const { steps, candidate } = await releaseRevert({ dir, release: id });
  expect(steps).toEqual([{ action: 'restore-keys', path: MANIFEST, keys: ['clients.claude_code.version'] }]);
  expect(read(dir, MANIFEST)).toBe(manifest().replace('trials: 1', 'trials: 1 # ours'));
  expect([read(dir, 'AGENTS.md'), read(dir, LOCK)]).toEqual([lines('a', 'later'), lock]);
  expect(await releaseStatus({ dir })).toMatchObject({
    matches_lock: false,
    candidate: { release_id: candidate.release_id },
  });
  commit(dir);
  expect((await releaseRevert({ dir, release: id })).status).toBe('unchanged');
  expect(await release(dir)).toBe(candidate.release_id);
});

test('an edit, an added file and a deleted one are undone, and a later edit of the same file stays', async () => {
  const { dir } = await after({
    'AGENTS.md': lines('bad', 'b', 'c', 'd'),
    'api/AGENTS.md': 'New.\n',
    'web/AGENTS.md': null,
    'web/a.ts': '',
  });
  change(dir, { 'AGENTS.md': lines('bad', 'b', 'c', 'later'), 'jobs/AGENTS.md': 'Later.\n' });
  expect(briefed(dir, ['release', 'revert']).stdout).toMatch(/is a new\scandidate/);
  expect(['AGENTS.md', 'api/AGENTS.md', 'web/AGENTS.md', 'jobs/AGENTS.md'].map((path) => read(dir, path))).toEqual([
    lines('a', 'b', 'c', 'later'),
    null,
    expect.stringContaining('generated files'),
    'Later.\n',
  ]);
});

test.each([
  ['the same line', { 'AGENTS.md': lines('again', 'b', 'c', 'd') }, 'AGENTS.md'],
  ['an added file', { 'api/AGENTS.md': 'Grown.\n' }, 'api/AGENTS.md'],
  ['the same pin', { [MANIFEST]: manifest({ claude: '2.1.319' }) }, MANIFEST],
])('a later change of %s is a conflict, and nothing is written', async (_, later, path) => {
  const { dir } = await after({
    'AGENTS.md': lines('bad', 'b', 'c', 'd'),
    'api/AGENTS.md': 'New.\n',
    [MANIFEST]: manifest({ claude: '2.1.358' }),
  });
  change(dir, later);
  const before = contents(dir);
  const { status, json } = briefed(dir, ['release', 'revert', '--format', 'json']);
  expect([status, codes(json), contents(dir)]).toEqual([1, ['conflict'], before]);
  expect((await releaseRevert({ dir, keep: [path] })).status).toBe('reverted');
  expect(read(dir, path)).toBe(later[path]);
});

test("a loader's key is undone item by item, and no permission is touched", async () => {
  const SETTINGS = '.claude/settings.json';
  const settings = (claudeMdExcludes, deny) => ({
    [SETTINGS]: JSON.stringify({ claudeMdExcludes, permissions: { deny } }),
  });
  const { dir } = await after(settings(['**/old/**', '**/bad/**'], ['A']), settings(['**/old/**'], []));
  change(dir, settings(['**/old/**', '**/bad/**', '**/later/**'], ['A', 'B']));
  expect((await releaseRevert({ dir })).refusals).toEqual([]);
  expect(JSON.parse(read(dir, SETTINGS))).toEqual({
    claudeMdExcludes: ['**/old/**', '**/later/**'],
    permissions: { deny: ['A', 'B'] },
  });
});

test('a document that the release only began to load is not deleted, and uncommitted work is not lost', async () => {
  const { dir } = await after(
    { 'CLAUDE.md': 'Own.\n@web/style.md\n' },
    { 'CLAUDE.md': 'Own.\n', 'web/style.md': 'Style.\n' },
  );
  edit(dir, { 'CLAUDE.md': 'Mine.\n\n\n\nOwn.\n@web/style.md\n' });
  expect(codes(await releaseRevert({ dir }))).toEqual(['uncommitted-work']);
  git(dir, 'checkout', 'CLAUDE.md');
  await releaseRevert({ dir });
  expect([read(dir, 'CLAUDE.md'), read(dir, 'web/style.md')]).toEqual(['Own.\n', 'Style.\n']);
});

test('the change is undone where its directory has moved to', async () => {
  const { dir } = await after(
    { 'lib/AGENTS.md': 'Bad.\n' },
    { 'lib/AGENTS.md': 'Good.\n', 'lib/a.ts': 'export const a = 1;\n' },
  );
  git(dir, 'mv', 'lib', 'core');
  commit(dir);
  await releaseRevert({ dir });
  expect([read(dir, 'core/AGENTS.md'), read(dir, 'lib/AGENTS.md')]).toEqual(['Good.\n', null]);
});

test('the first release has no change to undo', async () => {
  await expect(releaseRevert({ dir: (await released()).dir })).rejects.toThrow('is the first release');
});
