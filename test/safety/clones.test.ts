import { chmodSync, readdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { brief, filler } from '../check/support.js';
import { change, contents, read } from '../release/support.js';
import { briefed, commit, git } from '../support/repo.js';
import { asOrdinaryUser, CODEX, cloneOf, formatsOf, predicted, releaseByCli, repoWith, start } from './support.js';

const BASE = {
  'AGENTS.md': 'Be brief.\n',
  'api/a.ts': 'export const a = 1;\n',
  'web/AGENTS.md': 'Web.\n',
  'web/old.ts': 'export const old = 1;\n',
  'web/other.ts': 'export const other = 2;\n',
  ...predicted({ clients: CODEX }),
};

function sparse(origin, cone = 'api') {
  const clone = cloneOf(origin);
  git(clone, 'sparse-checkout', 'set', cone);
  return clone;
}

const CLONES = {
  full: (origin) => cloneOf(origin),
  shallow: (origin) => cloneOf(origin, '--depth=2'),
  treeless: (origin) => cloneOf(origin, '--filter=tree:0'),
  blobless: (origin) => cloneOf(origin, '--filter=blob:none'),
  sparse,
  'blobless and sparse': (origin) => cloneOf(origin, '--filter=blob:none', '--sparse'),
};

function withMovedPath(more = {}) {
  const origin = repoWith({ ...BASE, 'AGENTS.md': 'Edit `web/old.ts` first.\n', ...more });
  git(origin, 'mv', 'web/old.ts', 'web/new.ts');
  commit(origin);
  return origin;
}

/** The base is the commit before the fault, which is two commits back unless the fault is the last. */
const FAULTS = {
  'a path that moved in the last commit': () => withMovedPath(),
  'a path that moved earlier': () => {
    const origin = withMovedPath();
    for (const text of ['1', '2']) change(origin, { 'api/a.ts': text });
    return origin;
  },
  'an oversized file in a subfolder': () => {
    const origin = repoWith(BASE);
    change(origin, { 'web/AGENTS.md': filler(60_000) });
    return origin;
  },
  'a script that was removed in a subfolder': () => {
    const scripts = (names) => JSON.stringify({ scripts: Object.fromEntries(names.map((name) => [name, 'x'])) });
    const origin = repoWith({
      ...BASE,
      'web/AGENTS.md': 'Run `npm run lint`.\n',
      'web/package.json': scripts(['lint', 'a']),
    });
    change(origin, { 'web/package.json': scripts(['a']) });
    return origin;
  },
};

const packsOf = (clone) => readdirSync(join(clone, '.git/objects/pack'));
const checked = (dir, ...args) => briefed(dir, ['check', '--format', 'json', ...args]).json;

describe.each(Object.entries(FAULTS))('with %s', (_, makeOrigin) => {
  test('no gate passes in another kind of clone where it fails in a full one, and none fetches', async () => {
    const origin = makeOrigin();
    const first = git(origin, 'rev-list', '--max-parents=0', 'HEAD');
    const gates = [`check --base ${first}`, 'check --max-warnings 0', 'release qualify', 'release promote --all'];
    const passes = [];
    const runGates = async ([kind, makeClone]) => {
      const clone = makeClone(origin);
      const packs = packsOf(clone);
      for (const gate of gates) {
        const { status, output } = await start(clone, gate.split(' '));
        if (kind === 'full' && !gate.includes('promote')) expect(status, output).toBe(1);
        if (status === 0) passes.push(`${kind}: ${gate}`);
      }
      for (const command of ['diff', 'affected']) await start(clone, [command, '--base', first]);
      expect([kind, packsOf(clone)]).toEqual([kind, packs]);
    };
    await Promise.all(Object.entries(CLONES).map(runGates));
    expect(passes).toEqual([]);
  });
});

describe.each(['shallow', 'treeless'])('a %s clone', (kind) => {
  const makeClone = () => CLONES[kind](FAULTS['a path that moved earlier']());

  test('says in every format what mends it, and that command does', async () => {
    const clone = makeClone();
    const { incomplete, findings } = checked(clone);
    expect(brief(findings)).toEqual(['warning stale-path AGENTS.md:1']);
    const [{ remedy }] = incomplete;
    for (const format of formatsOf('check'))
      expect((await start(clone, ['check', '--format', format])).stdout.replace(/\s+/g, ' '), format).toContain(remedy);
    git(clone, ...remedy.split(' ').slice(1));
    const mended = checked(clone);
    expect([mended.incomplete, brief(mended.findings)]).toEqual([[], ['error stale-path AGENTS.md:1']]);
  });

  test('does not promote a bundle that it cannot judge', () => {
    const clone = makeClone();
    const { refusals } = briefed(clone, ['release', 'qualify', '--keep-going', '--format', 'json']).json;
    expect(refusals).toContainEqual({ code: 'incomplete', message: expect.stringContaining('git fetch') });
    expect(briefed(clone, ['release', 'promote', '--all']).status).toBe(1);
  });

  test('releases when nothing depends on what it lacks', () => {
    const origin = repoWith({ ...BASE, 'AGENTS.md': 'Edit `web/old.ts` first.\n' });
    for (const text of ['1', '2']) change(origin, { 'api/a.ts': text });
    releaseByCli(CLONES[kind](origin));
  });
});

describe('a sparse checkout', () => {
  test('has the findings and the baseline of a full one', () => {
    const origin = withMovedPath({ 'web/AGENTS.md': `[a](gone.md) [b](other.ts)\n${filler(60_000)}` });
    const [full, partial] = [cloneOf(origin), sparse(origin)];
    expect(brief(checked(full).findings)).toContainEqual(expect.stringContaining('truncated web/AGENTS.md'));
    expect(checked(partial).findings).toEqual(checked(full).findings);
    for (const dir of [full, partial]) briefed(dir, ['check', '--update-baseline']);
    expect(read(partial, '.briefed-baseline.json')).toBe(read(full, '.briefed-baseline.json'));
  });

  test('holds back the repairs that a full one does', () => {
    const origin = repoWith({ 'claude.md': 'Root.\n', 'web/AGENTS.md': 'Web.\n', 'api/a.ts': 'a' });
    const [full, partial] = [cloneOf(origin), sparse(origin)].map((dir) => checked(dir, '--fix', '-c', 'claude').fixes);
    expect(full).toMatchObject([{ status: 'refused', reason: expect.stringContaining('web/AGENTS.md') }]);
    expect(partial).toEqual(full);
  });

  test('commits the same repair as a full one', () => {
    const origin = withMovedPath({ 'web/AGENTS.md': 'Edit `web/old.ts` first.\n' });
    const [full, partial] = [cloneOf(origin), sparse(origin)].map((dir) => {
      briefed(dir, ['check', '--fix']);
      commit(dir);
      return git(dir, 'show', 'HEAD:web/AGENTS.md');
    });
    expect([full, partial]).toEqual(Array(2).fill('Edit `web/new.ts` first.'));
  });

  test('commits the same rollback as a full one', () => {
    const origin = repoWith(BASE);
    releaseByCli(origin);
    const good = git(origin, 'rev-parse', 'HEAD');
    change(origin, { 'web/AGENTS.md': 'Bad.\n', 'docs/AGENTS.md': 'Added.\n' });
    const clone = sparse(origin);
    expect(briefed(clone, ['release', 'status', '--check']).status).toBe(1);
    expect(briefed(clone, ['release', 'rollback']).status).toBe(0);
    commit(clone);
    expect(git(clone, 'diff', '--name-only', good, 'HEAD', '--', ':!.agent-release*')).toBe('');
    expect(briefed(clone, ['release', 'status', '--check']).status).toBe(0);
  });
});

test('a blobless clone without its remote says that it could not compare', () => {
  const origin = repoWith(BASE);
  change(origin, { 'AGENTS.md': 'Other.\n' });
  const clone = CLONES.blobless(origin);
  renameSync(origin, `${origin}-gone`);
  for (const command of ['diff', 'check', 'affected']) {
    const { stdout, stderr } = briefed(clone, [command, '--base', 'HEAD~', '--format', 'json']);
    expect(stdout + stderr, command).toContain('git fetch --refetch');
  }
});

describe.skipIf(process.platform === 'win32')('as an ordinary user', () => {
  function openToAll(root) {
    for (const name of ['', ...readdirSync(root, { recursive: true })]) chmodSync(join(root, name), 0o777);
    git(root, 'config', 'core.fileMode', 'false');
    chmodSync(join(root, '.git/config'), 0o666);
  }

  test('an unreadable folder is an error, never an empty one', async () => {
    const root = repoWith({ ...BASE, 'web/AGENTS.md': filler(60_000) });
    const user = asOrdinaryUser(root);
    openToAll(root);
    chmodSync(join(root, 'web'), 0);
    for (const command of ['check', 'check --base HEAD', 'check --update-baseline', 'release qualify']) {
      const { status, output } = await start(root, command.split(' '), user);
      expect([command, status === 0, output]).toEqual([command, false, expect.stringContaining('web/ cannot be read')]);
    }
    chmodSync(join(root, 'web'), 0o755);
    expect(briefed(root, ['check']).status).toBe(1);
  });

  test('a dry run works where nothing can be written', async () => {
    const root = repoWith({ ...BASE, 'AGENTS.md': 'Edit `web/old.ts` first.\n' });
    releaseByCli(root);
    change(root, { 'web/AGENTS.md': 'Other.\n' });
    briefed(root, ['release', 'qualify']);
    const user = asOrdinaryUser(root);
    git(root, 'config', 'core.fileMode', 'false');
    const names = ['', ...readdirSync(root, { recursive: true })];
    for (const name of names) chmodSync(join(root, name), 0o555);
    const before = contents(root, []);
    for (const command of ['release promote --all', 'release rollback', 'check --fix']) {
      const { status, output } = await start(root, [...command.split(' '), '--dry-run'], user);
      expect(status, output).toBe(0);
    }
    expect(contents(root, [])).toEqual(before);
    openToAll(root);
  });
});
