// What `check` keeps between runs must never change an answer.
import { mkdirSync, readdirSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { askAboutPast } from '../../src/check/past-git.js';
import { findAbsent } from '../../src/check/stale/absent-symbols.js';
import { keepFact, readFact } from '../../src/storage/fact-cache.js';
import { toViewPath } from '../../src/tree/paths.js';
import { commit, git, tempDir, writeFiles, writeRepo } from '../support/repo.js';

let facts;
beforeEach(() => {
  const cache = tempDir();
  facts = join(cache, 'facts');
  vi.stubEnv('BRIEFED_CACHE_DIR', cache);
});
afterEach(() => {
  vi.unstubAllEnvs();
  vi.useRealTimers();
});

describe("git's answers", () => {
  const count = (dir) => Number(askAboutPast(toViewPath(dir), 0)(toViewPath(dir), ['rev-list', '--count', 'HEAD']));
  function threeCommits() {
    const dir = writeRepo({});
    return { dir, commits: [1, 2, 3].map(() => commit(dir)) };
  }

  test('come from the cache the second time', () => {
    const { dir } = threeCommits();
    expect(count(dir)).toBe(3);
    writeFileSync(join(facts, readdirSync(facts)[0]), '77');
    expect(count(dir)).toBe(77);
  });

  test('follow a new commit and a replaced one', () => {
    const { dir, commits } = threeCommits();
    expect(count(dir)).toBe(3);
    commit(dir);
    expect(count(dir)).toBe(4);
    git(dir, 'replace', '--graft', commits[2]);
    expect(count(dir)).toBe(2);
  });

  test('follow a clone that is deepened', () => {
    const dir = join(tempDir(), 'clone');
    git('.', 'clone', '-q', '--depth=1', `file://${threeCommits().dir}`, dir);
    expect(count(dir)).toBe(1);
    git(dir, 'fetch', '-q', '--unshallow');
    expect(count(dir)).toBe(3);
  });
});

test('the search of the disk sees each edit and each new name', () => {
  const tree = Object.fromEntries(Array.from({ length: 600 }, (_, at) => [`src/${at}.ts`, `const name${at} = 1;\n`]));
  const dir = writeRepo(tree);
  const absent = (...names) => [...findAbsent(toViewPath(dir), names, Object.keys(tree)).absent];
  // A file that has only just been written is not remembered.
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 60_000 });
  expect(absent('name7', 'nameX')).toEqual(['nameX']);
  expect(readdirSync(facts)).toHaveLength(1);
  expect(absent('name7', 'nameX', 'name599')).toEqual(['nameX']);
  writeFiles(dir, { 'src/8.ts': 'const nameX = 1;\n' });
  expect(absent('name7', 'nameX')).toEqual([]);
  writeFiles(dir, { 'src/7.ts': '' });
  expect(absent('name7', 'nameX')).toEqual(['name7']);
});

test('the cache drops its oldest facts when it is full, and one that cannot be written is passed over', () => {
  mkdirSync(facts);
  writeFileSync(join(facts, 'old'), '');
  truncateSync(join(facts, 'old'), 70 * 1024 * 1024);
  keepFact('key', 'fact');
  expect([readdirSync(facts).length, String(readFact('key'))]).toEqual([1, 'fact']);
  vi.stubEnv('BRIEFED_CACHE_DIR', join(facts, readdirSync(facts)[0]));
  keepFact('key', 'other');
  expect(readFact('key')).toBeNull();
});
