import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import { releasePromote, releaseRollback, releaseStatus } from '../../src/api/release.js';
import { withMutex } from '../../src/storage/mutex.js';
import { openRepository } from '../../src/storage/repository.js';
import { recover } from '../../src/storage/transaction.js';
import { CLI, cliEnv, commit, git, PROJECT, tempDir } from '../support/repo.js';
import {
  change,
  contents,
  copyOf,
  edit,
  MANIFEST,
  manifest,
  qualify,
  read,
  released,
  useIsolatedMachine,
} from './support.js';

useIsolatedMachine();

const FAULTS = join(PROJECT, 'test/release/faults.cjs');
const { fillDiskAt } = createRequire(import.meta.url)(FAULTS);
const JOURNAL = '.git/briefed/journal.json';

const SECOND = {
  'AGENTS.md': 'Other.\n',
  'CLAUDE.md': 'No link.\n',
  'api/AGENTS.md': 'Added.\n',
  '.clinerules': null,
  '.clinerules/a.md': 'A.\n',
  [MANIFEST]: manifest({ claude: '2.1.358' }),
};

/** The evidence lies elsewhere, so that the repository is quick to copy. */
async function beforePromotion() {
  const { dir } = await released({ 'CLAUDE.md': { link: 'AGENTS.md' }, '.clinerules': 'One file.\n' });
  change(dir, SECOND);
  const { path, bundle_sha256 } = await qualify(dir);
  const bundle = join(tempDir(), bundle_sha256);
  renameSync(path, bundle);
  rmSync(join(dir, '.evidence'), { recursive: true });
  return { dir, args: ['promote', '--bundle', bundle], run: (copy) => releasePromote({ dir: copy, bundle }) };
}

async function beforeRollback() {
  const { dir, run } = await beforePromotion();
  await run(dir);
  commit(dir);
  return { dir, args: ['rollback', '--to', 'previous'], run: (copy) => releaseRollback({ dir: copy, to: 'previous' }) };
}

/** An event holds the time, and its name a digest of that. */
function stateOf(dir) {
  return JSON.stringify(contents(dir)).replace(/\d{4}-\d\d-\d\dT[\d:.]+Z|-[0-9a-f]{6}(?=\.json)/g, '');
}

function start(cwd, args, env = {}) {
  return promisify(execFile)(process.execPath, [CLI, 'release', ...args], { cwd, env: cliEnv(env) });
}

/** True when the command has fewer writes, and ends by itself. */
function survivesKillAt(n, dir, args) {
  return start(dir, args, { KILL_AT: String(n), NODE_OPTIONS: `--require ${JSON.stringify(FAULTS)}` }).then(
    () => true,
    (error) => (error.signal === 'SIGKILL' ? false : Promise.reject(error)),
  );
}

describe.each([
  ['promote', beforePromotion],
  ['rollback', beforeRollback],
])('%s', { timeout: 1_800_000 }, (_, prepare) => {
  /** Spoils each write, some at a time, until the command gets through. Returns the state that each one led to. */
  async function spoilEveryWrite(atOnce, spoil) {
    const scenario = await prepare();
    const finished = copyOf(scenario.dir);
    await spoil(Number.MAX_SAFE_INTEGER, { ...scenario, dir: finished });
    const states = new Map([
      [stateOf(scenario.dir), 'old'],
      [stateOf(finished), 'new'],
    ]);
    const outcomes = [];
    const attempt = async (n) => {
      const dir = copyOf(scenario.dir);
      const isThrough = await spoil(n, { ...scenario, dir });
      await recover(openRepository(dir));
      outcomes[n - 1] = states.get(stateOf(dir)) ?? `mixed at write ${n}`;
      expect(existsSync(join(dir, JOURNAL))).toBe(false);
      return isThrough;
    };
    for (let isThrough = false; !isThrough; ) {
      const batch = Array.from({ length: atOnce }, (_, index) => outcomes.length + index + 1);
      isThrough = (await Promise.all(batch.map(attempt))).includes(true);
    }
    return outcomes.join(' ');
  }

  test('killed at any write, it leaves the old state or the new', async () => {
    const outcomes = await spoilEveryWrite(4, (n, { dir, args }) => survivesKillAt(n, dir, args));
    expect(outcomes).toMatch(/^(?:old ){10,}(?:new ){8,}new$/);
  });

  test('with the disk full at any write, it says so and leaves the old state or the new', async () => {
    const outcomes = await spoilEveryWrite(1, async (n, { dir, run }) => {
      const before = stateOf(dir);
      const undo = fillDiskAt(n);
      const [{ reason: failure }] = await Promise.allSettled([run(dir)]).finally(undo);
      if (failure) expect(failure.message).toMatch(/disk is full|no space left/);
      if (failure?.message.includes('nothing was changed')) expect(stateOf(dir)).toBe(before);
      return !failure;
    });
    expect(outcomes).toMatch(/^(?:old ){10,}(?:new ){8,}new$/);
  });
});

describe('after a rollback is killed halfway', () => {
  async function halfway() {
    const { dir, args } = await beforeRollback();
    for (let n = 13; ; n += 4) {
      const copy = copyOf(dir);
      expect(await survivesKillAt(n, copy, args)).toBe(false);
      if (existsSync(join(copy, JOURNAL))) return copy;
    }
  }

  test('any release command finishes it, without undoing what the user did meanwhile', {
    timeout: 600_000,
  }, async () => {
    const crashed = await halfway();
    const [cleaned, edited, repeated, switched] = Array.from({ length: 4 }, () => copyOf(crashed));

    git(cleaned, 'clean', '-qfdx');
    expect(await releaseStatus({ dir: cleaned })).toMatchObject({
      matches_lock: true,
      recovered: { action: 'rollback', kept: [] },
    });

    edit(edited, { 'AGENTS.md': 'Edited after the crash.\n' });
    expect((await releaseStatus({ dir: edited })).recovered.kept).toEqual(['AGENTS.md']);
    expect(read(edited, 'AGENTS.md')).toBe('Edited after the crash.\n');

    expect(await releaseRollback({ dir: repeated, to: 'previous' })).toMatchObject({
      status: 'unchanged',
      verified: true,
    });

    git(switched, 'checkout', '-q', '-b', 'other');
    await expect(releaseStatus({ dir: switched })).rejects.toThrow('interrupted on main');
  });
});

describe('two at once', () => {
  test('of several promotions, one writes and the others find it done', async () => {
    const { dir, args } = await beforePromotion();
    const promote = () => start(dir, [...args, '--format', 'json']);
    const results = await Promise.all([promote(), promote(), promote()]);
    expect(results.map(({ stdout }) => JSON.parse(stdout).status).sort()).toEqual([
      'promoted',
      'unchanged',
      'unchanged',
    ]);
    expect(await releaseStatus({ dir })).toMatchObject({ matches_lock: true, history: { length: 2 } });
  });

  test('the lock has one holder at a time, and is freed by a failure', async () => {
    const dir = join(tempDir(), 'writers');
    mkdirSync(dir);
    const log = [];
    const hold = async () => {
      log.push('in');
      await sleep(5);
      log.push('out');
      throw new Error('failed');
    };
    await Promise.allSettled(Array.from({ length: 6 }, () => withMutex(dir, hold)));
    expect(log.join(' ')).toBe(Array(6).fill('in out').join(' '));
  });
});
