import { chmodSync, existsSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { check } from '../../src/api/check.js';
import { change, codes, contents, copyOf, read, USER_FILES } from '../release/support.js';
import { briefed, commit, git, PROJECT, writeFiles, writeRepo } from '../support/repo.js';
import { cloneOf, predicted, releaseByCli, repoWith, start } from './support.js';

const FAULTS = join(PROJECT, 'test/release/faults.cjs');
const { fillDiskAt } = createRequire(import.meta.url)(FAULTS);

function released(tree, more = '') {
  const root = repoWith({ ...tree, ...predicted({ more }) });
  releaseByCli(root);
  return root;
}

function rollBack(dir, ...args) {
  const { status, json } = briefed(dir, ['release', 'rollback', ...args, '--format', 'json']);
  return { ...json, exit: status };
}

describe('a rollback after a directory has moved', () => {
  function afterMove() {
    const root = released(
      {
        'CLAUDE.md': 'Root.\n',
        'packages/redis/CLAUDE.md': 'Good.\n',
        'packages/redis/index.ts': 'export const worker = 1;\n',
      },
      'execution_classes:\n  - { id: worker, cwd: packages/redis, target_path: packages/redis/index.ts }\n',
    );
    git(root, 'mv', 'packages/redis', 'packages/queue');
    change(root, {
      'CLAUDE.md': 'Root.\nA bad line.\n',
      'packages/queue/CLAUDE.md': 'Wholly other words.\n',
      '.agent-release.yaml': read(root, '.agent-release.yaml').replaceAll('redis', 'queue'),
    });
    return root;
  }

  test('restores the instructions at the new place, and says what still differs', () => {
    const root = afterMove();
    const expected = { ...contents(root, USER_FILES), 'CLAUDE.md': 'Root.\n', 'packages/queue/CLAUDE.md': 'Good.\n' };
    const result = rollBack(root);
    expect(contents(root, USER_FILES)).toEqual(expected);
    expect(existsSync(join(root, 'packages/redis'))).toBe(false);
    expect(result).toMatchObject({ verified: false, moves: [{ from: 'packages/redis', to: 'packages/queue' }] });
    expect(JSON.stringify(result.remaining)).toContain('packages/queue/CLAUDE.md');
    expect(briefed(root, ['check']).status).toBe(0);
  });

  test('deletes nothing in a clone that cannot tell whether it moved', () => {
    const clone = cloneOf(afterMove(), '--depth=1');
    const before = contents(clone);
    expect([codes(rollBack(clone)), contents(clone)]).toEqual([['incomplete'], before]);
  });

  test('still undoes a move of instructions alone', () => {
    const root = released({ 'CLAUDE.md': 'Root.\n', 'a/CLAUDE.md': 'A.\n', 'a/a.ts': 'a', 'b/b.ts': 'b' });
    const before = contents(root, USER_FILES);
    change(root, { 'a/CLAUDE.md': null, 'b/CLAUDE.md': 'A.\n' });
    expect([rollBack(root).exit, contents(root, USER_FILES)]).toEqual([0, before]);
  });
});

describe('a rollback and an ordinary document', () => {
  test('an import that was added goes, and its document stays', () => {
    const root = released({ 'CLAUDE.md': 'Root.\n' });
    const documents = { 'README.md': 'Read me.\n', 'docs/design.md': 'Design.\n' };
    change(root, { 'CLAUDE.md': 'Root.\n@README.md\n@docs/design.md\n', ...documents });
    expect(rollBack(root).exit).toBe(0);
    expect(contents(root)).toMatchObject({ 'CLAUDE.md': 'Root.\n', ...documents });
  });

  test('one that was imported all along is reverted only with consent', () => {
    const root = released({ 'CLAUDE.md': '@README.md\n', 'README.md': 'Old.\n' });
    change(root, { 'README.md': 'New.\n' });
    expect([codes(rollBack(root)), read(root, 'README.md')]).toEqual([['needs-consent'], 'New.\n']);
    expect([rollBack(root, '--restore', 'README.md').exit, read(root, 'README.md')]).toEqual([0, 'Old.\n']);
  });
});

describe('check --fix', () => {
  function fixedAfterMove(text) {
    const root = repoWith({ 'AGENTS.md': text, 'src/old.ts': 'export const old = 1;\n' });
    git(root, 'mv', 'src/old.ts', 'src/new.ts');
    commit(root);
    briefed(root, ['check', '--fix']);
    return read(root, 'AGENTS.md');
  }

  test.each([
    'We are moving `src/old.ts` to `src/new.ts`. Do not import from `src/old.ts`.\n',
    'Do not import from `src/old.ts`.\n',
    '`src/old.ts` is deprecated.\n',
    'Prefer new.ts over `src/old.ts`.\n',
    'Never import from:\n\n- `src/old.ts`\n',
    'The code of `src/old.ts` will be\nrenamed soon.\n',
  ])('keeps the meaning of %j', (text) => {
    expect(fixedAfterMove(text)).toBe(text);
  });

  test('still follows a plain reference', () => {
    expect(fixedAfterMove('Edit `src/old.ts` first.\n')).toBe('Edit `src/new.ts` first.\n');
  });

  test.each([
    ['README.md', '[Agents](site/agents.md)\n'],
    ['site/index.html', '<a href="agents.html">Agents</a>\n'],
    ['site/mkdocs.yml', 'nav:\n  - agents.md\n'],
  ])('renames no page to which %s links', (path, text) => {
    const root = repoWith({ 'AGENTS.md': 'Be brief.\n', 'site/agents.md': '# Travel agents\n', [path]: text });
    briefed(root, ['check', '--fix', '-c', 'codex']);
    expect(git(root, 'status', '--porcelain')).toBe('');
  });

  describe.each([
    ['a repository', ['.']],
    ['a plain folder', []],
  ])('in %s', (_, gitDirs) => {
    const ARGS = ['check', '--fix', '-c', 'codex,gemini'];
    function prepare() {
      const root = writeRepo({ 'AGENTS.md': 'Root.\n', 'a/gemini.md': 'A.\n', 'a/a.ts': 'a' }, { git: gitDirs });
      chmodSync(join(root, 'a/gemini.md'), 0o640);
      const finished = copyOf(root);
      briefed(finished, ARGS);
      expect(Object.keys(contents(finished))).toEqual(expect.arrayContaining(['a/GEMINI.md', 'GEMINI.md']));
      expect(statSync(join(finished, 'a/GEMINI.md')).mode & 0o777).toBe(0o640);
      return { root, fixed: contents(finished) };
    }

    test('a second run completes one that was killed at any write', async () => {
      const { root, fixed } = prepare();
      let kills = 0;
      for (; ; kills++) {
        const dir = copyOf(root);
        const env = { KILL_AT: String(kills + 1), NODE_OPTIONS: `--require ${JSON.stringify(FAULTS)}` };
        if ((await start(dir, ARGS, { env })).status !== 'SIGKILL') break;
        await check({ dir, fix: true, client: 'codex,gemini' });
        expect(contents(dir), `write ${kills + 1}`).toEqual(fixed);
      }
      expect(kills).toBeGreaterThan(5);
    });

    test('a second run completes one that met a full disk at any write', async () => {
      const { root, fixed } = prepare();
      let failures = 0;
      for (; ; failures++) {
        const options = { dir: copyOf(root), fix: true, client: 'codex,gemini' };
        const undo = fillDiskAt(failures + 1);
        const [{ reason }] = await Promise.allSettled([check(options)]).finally(undo);
        if (!reason) break;
        expect(reason.message).toContain('the disk is full');
        await check(options);
        expect(contents(options.dir), `write ${failures + 1}`).toEqual(fixed);
      }
      expect(failures).toBeGreaterThan(5);
    });

    test('runs at once take turns', async () => {
      const { root, fixed } = prepare();
      const runs = await Promise.all([1, 2, 3].map(() => start(root, ARGS)));
      expect([runs.map(({ status }) => status), contents(root)]).toEqual([[0, 0, 0], fixed]);
    });
  });
});

test.each([
  ['check', '--update-baseline', '--baseline'],
  ['survey', '--client', 'codex', '--out'],
  ['probe', '--client', 'codex', '--out'],
  ['contract', 'run', '--trials', '1', '--out'],
  ['hook', '--policy', 'policy.yaml', '--audit-log'],
])('%s overwrites no file of another kind', (...args) => {
  const others = { 'notes.md': 'My notes.\n', 'package.json': '{"name":"mine"}\n' };
  const root = writeRepo({ 'AGENTS.md': 'Be brief.\n', 'policy.yaml': '{}', ...others });
  const input = JSON.stringify({ hook_event_name: 'PreToolUse', tool_name: 'Bash', tool_input: { command: 'ls' } });
  for (const name of Object.keys(others)) {
    const { stdout, stderr } = briefed(root, [...args, name], { input });
    expect(stdout + stderr).toContain(name);
  }
  expect(contents(root)).toMatchObject(others);
});

test("evidence stays out of git beside the user's own .evidence/.gitignore", () => {
  const root = repoWith({ 'CLAUDE.md': 'Root.\n', ...predicted() });
  writeFiles(root, { '.evidence/.gitignore': '*.log\n' });
  commit(root);
  expect(briefed(root, ['release', 'qualify']).status).toBe(0);
  expect(git(root, 'status', '--porcelain')).toBe('');
});
