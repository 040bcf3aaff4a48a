import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { describe, expect, test, vi } from 'vitest';
import { releasePromote, releaseRollback, releaseStatus } from '../../src/api/release.js';
import { openRepository } from '../../src/release/repository.js';
import { withMutex } from '../../src/release/store/mutex.js';
import { recover } from '../../src/release/store/transaction.js';
import { briefed, CLI, cliEnv, git, PROJECT, tempDir } from '../support/repo.js';
import {
  change,
  contents,
  copyOf,
  edit,
  MANIFEST,
  manifest,
  qualify,
  read,
  release,
  released,
  useIsolatedMachine,
} from './support.js';

vi.mock('../../src/contract/run.js', () => import('./stand-in.js'));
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

async function beforePromotion() {
  const { dir } = await released({ 'CLAUDE.md': { link: 'AGENTS.md' }, '.clinerules': 'One file.\n' });
  change(dir, SECOND);
  await qualify(dir);
  return dir;
}

async function beforeRollback() {
  const dir = await beforePromotion();
  await release(dir);
  rmSync(join(dir, '.evidence'), { recursive: true });
  return dir;
}

const SCENARIOS = [
  { name: 'promote', prepare: beforePromotion, args: ['promote'], run: (dir) => releasePromote({ dir }) },
  {
    name: 'rollback',
    prepare: beforeRollback,
    args: ['rollback', '--to', 'previous'],
    run: (dir) => releaseRollback({ dir, to: 'previous' }),
  },
];

/** An event holds the time, and its name a digest of that. */
function stateOf(dir) {
  return JSON.stringify(contents(dir)).replace(/\d{4}-\d\d-\d\dT[\d:.]+Z|-[0-9a-f]{6}(?=\.json)/g, '');
}

function killAt(n, dir, args) {
  return briefed(dir, ['release', ...args], {
    env: { KILL_AT: String(n), NODE_OPTIONS: `--require ${JSON.stringify(FAULTS)}` },
  });
}

describe.each(SCENARIOS)('$name', ({ prepare, args, run }) => {
  /** Spoils each write in turn, until the command gets through. Returns the state that each one led to. */
  async function spoilEveryWrite(spoil) {
    const start = await prepare();
    const finished = copyOf(start);
    await run(finished);
    const states = new Map([
      [stateOf(start), 'old'],
      [stateOf(finished), 'new'],
    ]);
    const outcomes = [];
    for (let n = 1, isThrough = false; !isThrough; n++) {
      const dir = copyOf(start);
      isThrough = await spoil(n, dir);
      await recover(openRepository(dir));
      outcomes.push(states.get(stateOf(dir)) ?? `mixed at write ${n}`);
      expect(existsSync(join(dir, JOURNAL))).toBe(false);
      rmSync(dir, { recursive: true });
    }
    return outcomes.join(' ');
  }

  test('killed at any write, it leaves the old state or the new', { timeout: 900_000 }, async () => {
    const outcomes = await spoilEveryWrite((n, dir) => {
      const { status } = killAt(n, dir, args);
      expect([null, 0]).toContain(status);
      return status === 0;
    });
    expect(outcomes).toMatch(/^(?:old ){10,}(?:new ){8,}new$/);
  });

  test('with the disk full at any write, it says so and leaves the old state or the new', {
    timeout: 900_000,
  }, async () => {
    const outcomes = await spoilEveryWrite(async (n, dir) => {
      const before = stateOf(dir);
      const undo = fillDiskAt(n);
      const failure = await run(dir)
        .then(
          () => null,
          (error) => error,
        )
        .finally(undo);
      if (failure) expect(failure.message).toMatch(/disk is full|no space left/);
      if (failure?.message.includes('nothing was changed')) expect(stateOf(dir)).toBe(before);
      return !failure;
    });
    expect(outcomes).toMatch(/^(?:old ){10,}(?:new ){8,}new$/);
  });
});

describe('after a rollback is killed halfway', () => {
  async function halfway() {
    const dir = await beforeRollback();
    for (let n = 1; ; n += 4) {
      const copy = copyOf(dir);
      expect(killAt(n, copy, ['rollback', '--to', 'previous']).status).toBeNull();
      if (existsSync(join(copy, JOURNAL))) return copy;
    }
  }

  test('any release command finishes it, without undoing what the user did meanwhile', {
    timeout: 600_000,
  }, async () => {
    const start = await halfway();
    const [cleaned, edited, repeated, switched] = Array.from({ length: 4 }, () => copyOf(start));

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
    const dir = await beforePromotion();
    const promote = () =>
      promisify(execFile)(process.execPath, [CLI, 'release', 'promote', '--format', 'json'], {
        cwd: dir,
        env: cliEnv(),
      });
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
