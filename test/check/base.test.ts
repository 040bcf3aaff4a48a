import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { check } from '../../src/api/check.js';
import { describeCoverage } from '../../src/report/check/summary.js';
import { briefed, commit, git, tempDir, writeFiles, writeRepo } from '../support/repo.js';
import { brief, filler } from './support.js';

function branched(tree) {
  const dir = writeRepo(tree);
  commit(dir);
  git(dir, 'checkout', '-q', '-b', 'topic');
  return dir;
}
const since = async (dir) => brief((await check({ dir, base: 'main' })).findings);

test('only new findings are reported, although lines and files move', async () => {
  const dir = branched({ 'web/CLAUDE.md': `${filler(640)}@old.md\n` });
  git(dir, 'mv', 'web', 'site');
  writeFiles(dir, { 'site/CLAUDE.md': `@new.md\n${filler(640)}@old.md\n` });
  commit(dir);
  expect(await since(dir)).toEqual(['error broken-import site/CLAUDE.md:1']);
});

test('the comparison starts at the merge base', async () => {
  const dir = branched({ 'CLAUDE.md': '@old.md\n' });
  git(dir, 'checkout', '-q', 'main');
  writeFiles(dir, { 'old.md': 'Mended on main\n' });
  commit(dir);
  git(dir, 'checkout', '-q', 'topic');
  expect(await check({ dir, base: 'main' })).toMatchObject({ passed: true, findings: [], summary: { preexisting: 1 } });
});

test('the rename that breaks a reference is blamed', async () => {
  const dir = branched({
    'CLAUDE.md': '@docs/style.md\n\nLocks are in `src/lock.ts`.\n',
    'docs/style.md': filler(640),
    'src/lock.ts': filler(640, 'code'),
  });
  git(dir, 'mv', 'docs/style.md', 'docs/guide.md');
  git(dir, 'mv', 'src/lock.ts', 'src/locking.ts');
  const moved = commit(dir);
  expect((await check({ dir, base: 'main' })).findings).toMatchObject([
    { rule: 'broken-import', blame: { commit: moved, from: 'docs/style.md', to: 'docs/guide.md' } },
    { rule: 'stale-path', blame: { commit: moved, from: 'src/lock.ts', to: 'src/locking.ts' } },
  ]);
});

test('a cut is reported again when it grows, and not when it shrinks', async () => {
  const dir = branched({ 'AGENTS.md': filler(40_000) });
  writeFiles(dir, { 'AGENTS.md': filler(39_000) });
  expect(await since(dir)).toEqual([]);
  writeFiles(dir, { 'AGENTS.md': filler(41_000) });
  expect(await since(dir)).toEqual(['error truncated AGENTS.md:513']);
});

test('a hidden file is reported again when one more directory hides it', async () => {
  const dir = branched({ 'AGENTS.md': 'Rules\n', 'web/CLAUDE.md': 'Web\n' });
  expect(await since(dir)).toEqual([]);
  writeFiles(dir, { 'api/CLAUDE.md': 'Api\n' });
  expect(await since(dir)).toEqual(['warning shadowed AGENTS.md:1']);
});

test('earlier notes are counted only where notes are shown', async () => {
  const dir = branched({ 'AGENTS.md': 'Rules\n', 'CLAUDE.md': '@AGENTS.md\n@gone.md\n', 'src/a.ts': '' });
  const result = await check({ dir, base: 'main' });
  expect([false, true].map((notes) => describeCoverage(result, { notes }).at(-1))).toEqual([
    'Not shown: 1 finding from before the change.',
    'Not shown: 2 findings from before the change.',
  ]);
});

test('a personal file is no part of the change', async () => {
  const dir = branched({ 'AGENTS.md': 'Rules\n', '.gitignore': 'AGENTS.override.md\n' });
  writeFiles(dir, { 'AGENTS.override.md': 'Mine\n' });
  expect(brief((await check({ dir })).findings)).toEqual(['warning shadowed AGENTS.md:1']);
  expect(await since(dir)).toEqual([]);
});

test('a link that is checked out as text is told from a bridge without the @', async () => {
  const dir = branched({ 'AGENTS.md': 'Rules\n', 'CLAUDE.md': { link: 'AGENTS.md' } });
  git(dir, 'config', 'core.symlinks', 'false');
  rmSync(join(dir, 'CLAUDE.md'));
  git(dir, 'checkout', '--', 'CLAUDE.md');
  expect(brief((await check({ dir, fix: true })).findings)).toEqual(['error flattened-symlink CLAUDE.md:1']);
  expect(readFileSync(join(dir, 'CLAUDE.md'), 'utf8')).toBe('AGENTS.md');
  expect(await since(dir)).toEqual([]);
});

test('before the first commit, everything is new', async () => {
  expect((await check({ dir: writeRepo({ 'CLAUDE.md': '@a.md\n' }), base: 'HEAD' })).summary.errors).toBe(1);
});

test('a git that refuses the repository, or is absent, does not pass for one without a commit', () => {
  const dir = branched({ 'CLAUDE.md': '@a.md\n' });
  const run = (env) => briefed(dir, ['check', '--base', 'HEAD'], { env });
  expect([
    run({ GIT_TEST_ASSUME_DIFFERENT_OWNER: '1', GIT_CONFIG_GLOBAL: '/dev/null' }),
    run({ PATH: '' }),
  ]).toMatchObject([
    { status: 2, stderr: expect.stringContaining('safe.directory') },
    { status: 2, stderr: expect.stringContaining('not on PATH') },
  ]);
});

test('a base that a shallow clone lacks comes with a command that fetches it', async () => {
  const origin = branched({ 'AGENTS.md': 'Rules\n' });
  writeFiles(origin, { 'a.txt': 'a' });
  commit(origin);
  const dir = join(tempDir(), 'clone');
  git(origin, 'clone', '-q', '--depth', '1', pathToFileURL(origin).href, dir);
  const { message } = await check({ dir, base: 'origin/main' }).catch((error) => error);
  git(dir, ...message.match(/\(git (.*)\)/)[1].split(' '));
  expect((await check({ dir, base: 'origin/main' })).passed).toBe(true);
  for (const base of ['main', 'origin/master'])
    await expect(check({ dir, base })).rejects.toThrow('did you mean "origin/main"?');
});

test('a revision that does not exist is named', async () => {
  await expect(check({ dir: branched({ a: '' }), base: 'mian' })).rejects.toThrow('git knows no commit named "mian"');
  await expect(check({ dir: writeRepo({ a: '' }, { git: [] }), base: 'main' })).rejects.toThrow(
    'needs a git repository',
  );
});

test('without git, check says what it cannot know', () => {
  const root = writeRepo({ 'AGENTS.md': 'Be brief.\n' });
  expect(briefed(root, ['check']).stdout).not.toContain('Incomplete');
  expect(briefed(root, ['check'], { env: { PATH: '' } }).stdout).toContain(
    'Incomplete: cannot run git: it is not on PATH',
  );
});
