import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { releaseApprove, releaseDiff, releasePromote, releaseStatus } from '../../src/api/release.js';
import { briefed, commit, git, tempDir } from '../support/repo.js';
import { releaseQualify, standIn } from './stand-in.js';
import {
  change,
  codes,
  committed,
  contents,
  edit,
  LOCK,
  MANIFEST,
  manifest,
  qualify,
  read,
  release,
  released,
  useIsolatedMachine,
} from './support.js';

useIsolatedMachine();

describe('promote', () => {
  test('needs evidence that names this very candidate', async () => {
    const dir = committed();
    expect(codes(await releasePromote({ dir }))).toEqual(['not-qualified']);
    const { bundle_sha256 } = await qualify(dir);
    change(dir, { 'AGENTS.md': 'Other.\n' });
    expect(codes(await releasePromote({ dir }))).toEqual(['not-qualified']);
    expect(codes(await releasePromote({ dir, bundle: bundle_sha256.slice(0, 8) }))).toEqual(['other-candidate']);
    expect(read(dir, LOCK)).toBeNull();
  });

  test('survives a squash merge, writes nothing in a dry run, and nothing the second time', async () => {
    const dir = committed();
    git(dir, 'checkout', '-q', '-b', 'topic');
    const qualifiedAt = change(dir, { 'AGENTS.md': 'Other.\n' });
    await qualify(dir);
    git(dir, 'checkout', '-q', 'main');
    git(dir, 'merge', '-q', '--squash', 'topic');
    change(dir, { 'unrelated.txt': 'x' });

    const before = contents(dir);
    expect((await releasePromote({ dir, dryRun: true })).status).toBe('promoted');
    expect(contents(dir)).toEqual(before);
    expect((await releasePromote({ dir })).status).toBe('promoted');
    expect(read(dir, LOCK)).toContain(qualifiedAt);
    const after = contents(dir);
    await qualify(dir);
    expect((await releasePromote({ dir })).status).toBe('unchanged');
    expect(contents(dir)).toEqual(after);
  });

  test('an old pass does not hide a new failure', async () => {
    const dir = committed();
    await qualify(dir);
    standIn.tamper = ({ discovery }) => Object.assign(discovery, { status: 'unknown' });
    await releaseQualify({ dir });
    expect(new Set(codes(await releasePromote({ dir })))).toEqual(new Set(['gate']));
  });

  test.each(['compliance', 'task_outcome', 'enforcement'])('without its waiver, %s is required', async (name) => {
    const dir = committed();
    await qualify(dir);
    change(dir, { [MANIFEST]: manifest({ required: [name] }) });
    expect((await releasePromote({ dir })).refusals[0].message).toMatch(new RegExp(`^${name} of claude-code`));
  });

  test('a waiver counts only once it is committed', async () => {
    const dir = committed({ [MANIFEST]: manifest({ required: ['compliance'] }) });
    await releaseQualify({ dir });
    edit(dir, { [MANIFEST]: manifest() });
    expect(codes(await releasePromote({ dir }))).toEqual(['uncommitted-work']);
    commit(dir);
    expect((await releasePromote({ dir })).status).toBe('promoted');
  });

  test('the first waiver of enforcement does not cover a control that is declared later', async () => {
    const more =
      'enforcement:\n  actions:\n    - { id: lock, write: a.txt, controls: [{ id: deny, kind: deny-rule, clients: [claude-code] }] }\n';
    const dir = committed();
    await qualify(dir);
    change(dir, { [MANIFEST]: manifest({ more }) });
    expect(codes(await releasePromote({ dir }))).toContain('plan-changed');
    standIn.tamper = (result) =>
      result.run.kind === 'enforcement' &&
      Object.assign(result, { enforcement: { ...result.enforcement, status: 'allowed' } });
    expect((await releaseQualify({ dir })).refusals[0].message).toContain('does not cover a declared control');
  });

  test('a declared path that went missing after qualifying stops it', async () => {
    const dir = committed({
      'run.sh': 'x',
      [MANIFEST]: manifest({ more: 'declared_references: { paths: [run.sh] }' }),
    });
    await qualify(dir);
    change(dir, { 'run.sh': null });
    expect(codes(await releasePromote({ dir }))).toEqual(['integrity']);
  });

  test("a change in a conflict's outcome stops for review", async () => {
    const order = (conflict_order) => (result) => Object.assign(result.merge_scope, { conflict_order });
    standIn.tamper = order(['ROOT', 'NESTED']);
    const { dir } = await released();
    standIn.tamper = order(['NESTED', 'ROOT']);
    change(dir, { 'AGENTS.md': 'Other.\n' });
    await qualify(dir);
    expect(new Set(codes(await releasePromote({ dir })))).toEqual(new Set(['conflict-changed']));
    await releaseApprove({ dir, gate: 'behavior', owner: '@a' });
    expect((await releasePromote({ dir })).status).toBe('promoted');
  });
});

describe('stages', () => {
  const stages = 'stages:\n  - id: fixture\n  - { id: web, execution_classes: [web] }\n  - id: everyone\n';

  test('are passed in order, and only the last moves the pointer', async () => {
    const dir = committed({ [MANIFEST]: manifest({ more: stages }) });
    await qualify(dir);
    expect(codes(await releasePromote({ dir, stage: 'web' }))).toEqual(['stage-order']);
    await expect(releasePromote({ dir, stage: 'wbe' })).rejects.toThrow('did you mean "web"?');
    expect((await releasePromote({ dir })).status).toBe('staged');
    expect((await releasePromote({ dir, stage: 'web' })).status).toBe('staged');
    expect(await releaseStatus({ dir })).toMatchObject({
      candidate: { state: 'staged', stage: 'web' },
      last_known_good: null,
    });
    expect((await releasePromote({ dir })).status).toBe('promoted');
    expect((await releaseStatus({ dir })).history.map(({ action, stage }) => `${action} ${stage}`)).toEqual([
      'stage fixture',
      'stage web',
      'promote everyone',
    ]);
  });

  test('start again for another candidate', async () => {
    const dir = committed({ [MANIFEST]: manifest({ more: stages }) });
    await qualify(dir);
    await releasePromote({ dir });
    change(dir, { 'AGENTS.md': 'Other.\n' });
    await qualify(dir);
    expect(codes(await releasePromote({ dir, stage: 'web' }))).toEqual(['stage-order']);
  });

  test('a canary repository must have qualified the same clients', async () => {
    const canary = committed({ 'AGENTS.md': 'Its own.\n', [MANIFEST]: manifest({ claude: '2.1.358' }) });
    const dir = committed({
      [MANIFEST]: manifest({ more: `stages: [{ id: canaries, repositories: [${JSON.stringify(canary)}] }]` }),
    });
    await qualify(dir);
    const said = async () => (await releasePromote({ dir })).refusals.map(({ message }) => message).join();
    await qualify(canary);
    expect(await said()).toContain('it pins claude-code at 2.1.358, not 2.1.226');
    change(canary, { [MANIFEST]: manifest() });
    expect(await said()).toContain('has not been qualified');
    await qualify(canary);
    expect(await said()).toBe('');
  });

  /** A repository whose one stage is a canary, which has qualified what both start with. */
  async function withCanary(tree = {}, more = '') {
    const canary = committed(tree);
    await qualify(canary);
    const stages = `stages: [{ id: canaries, repositories: [${JSON.stringify(canary)}]${more} }]`;
    const dir = committed({ [MANIFEST]: manifest({ more: stages }) });
    const said = async (changes) => {
      change(dir, changes);
      await qualify(dir);
      return (await releasePromote({ dir, dryRun: true })).refusals.map(({ message }) => message).join();
    };
    return { canary, dir, stages, said };
  }

  test('a canary repository must have seen what the candidate changes, under any path', async () => {
    const { canary, dir, said } = await withCanary({ 'AGENTS.md': 'Its own.\n' });
    await release(dir);
    expect(await said({ 'AGENTS.md': 'A new rule.\n' })).toContain("it does not hold the candidate's AGENTS.md");
    change(canary, { 'shared/AGENTS.md': 'A new rule.\n' });
    expect(await said({ 'a.txt': '' })).toContain('has not been qualified');
    await qualify(canary);
    expect(await said({ 'b.txt': '' })).toBe('');
    expect(await said({ 'web/AGENTS.md': null, 'web/a.txt': '' })).toContain('it still holds web/AGENTS.md');
  });

  test('a copy that is out of date is found before the first release too', async () => {
    const { said } = await withCanary();
    expect(await said({ 'AGENTS.md': 'A new rule.\n' })).toContain("it does not hold the candidate's AGENTS.md");
  });

  test('shared_files says which files count, and none of its globs is idle', async () => {
    const { said } = await withCanary({}, ', shared_files: [web/**]');
    expect(await said({ 'AGENTS.md': 'Not shared.\n' })).toBe('');
    expect(await said({ 'web/AGENTS.md': 'Shared.\n' })).toContain("the candidate's web/AGENTS.md");
    expect(await (await withCanary({}, ', shared_files: [wbe/**]')).said({ a: '' })).toContain('matches no file');
  });

  test('a new pin must have run in some canary repository', async () => {
    const onlyCodex = manifest().replace(/ {2}claude_code:\n.*\n/, '');
    const { dir, stages, said } = await withCanary({ [MANIFEST]: onlyCodex });
    await release(dir);
    expect(await said({ [MANIFEST]: manifest({ claude: '2.1.358', more: stages }) })).toContain(
      'the pin of claude-code',
    );
  });
});

describe('status', () => {
  test('holds a checkout to the lock file with no client and no evidence', async () => {
    const { dir, id } = await released({ '.gitignore': 'objects\n*.json\n' });
    const clone = join(tempDir(), 'clone');
    git(dir, 'clone', '-q', '--depth=1', `file://${dir}`, clone);
    const check = () => briefed(clone, ['release', 'status', '--check'], { env: { BRIEFED_CACHE_DIR: tempDir() } });
    expect(check()).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(new RegExp(`${id}, released.*is not installed.*compliance: no model`, 's')),
    });
    edit(clone, { 'web/AGENTS.md': 'Other.\n' });
    expect(check()).toMatchObject({ status: 1, stdout: expect.stringContaining('file web/AGENTS.md changed') });
  });

  test('names a client on PATH that is not the released binary', async () => {
    const { dir } = await released();
    const programs = { codex: 'a later build', claude: 'claude-code@2.1.226' };
    for (const [name, text] of Object.entries(programs)) edit(process.env.PATH, { [name]: { text, executable: true } });
    const { clients } = await releaseStatus({ dir });
    expect(clients.map(({ other_on_path }) => other_on_path)).toEqual([null, join(process.env.PATH, 'codex')]);
  });

  test('names a lock file that was edited, conflicted, or lacks an object', async () => {
    const { dir } = await released();
    const lock = read(dir, LOCK);
    edit(dir, { [LOCK]: lock.replace('2.1.226', '2.1.358') });
    await expect(releaseStatus({ dir })).rejects.toThrow('no longer matches its snapshot');
    edit(dir, { [LOCK]: `<<<<<<< HEAD\n${lock}` });
    await expect(releaseStatus({ dir })).rejects.toThrow('merge conflict');
    edit(dir, { [LOCK]: lock });
    const object = Object.entries(contents(dir)).find(
      ([path, text]) => path.includes('objects/') && text.startsWith('# Web'),
    );
    rmSync(join(dir, object[0]));
    expect(await releaseStatus({ dir })).toMatchObject({
      matches_lock: false,
      damage: [expect.stringContaining('web/AGENTS.md')],
    });
  });

  test('of two branches that both promote, only the pointer conflicts', async () => {
    const { dir } = await released();
    git(dir, 'checkout', '-q', '-b', 'topic');
    change(dir, { 'AGENTS.md': 'One.\n' });
    await release(dir);
    git(dir, 'checkout', '-q', 'main');
    change(dir, { 'web/AGENTS.md': 'Two.\n' });
    await release(dir);
    expect(() => git(dir, 'merge', 'topic')).toThrow();
    const conflicting = [LOCK];
    expect(git(dir, 'diff', '--name-only', '--diff-filter=U').split('\n')).toEqual(conflicting);
    git(dir, 'checkout', '--ours', ...conflicting);
    commit(dir);
    await release(dir);
    expect((await releaseStatus({ dir })).history).toHaveLength(4);
  });
});

describe('diff', () => {
  const differences = ({ sections }, id) => sections.find((section) => section.id === id).differences;

  test("an upgrade that loads a new file points to the client, and the model's prose counts for nothing", async () => {
    const { dir } = await released();
    await qualify(dir);
    expect(await releaseDiff({ dir })).toMatchObject({ points_to: [], sections: { length: 6 } });
    change(dir, { [MANIFEST]: manifest({ claude: '2.1.358' }) });
    expect((await releaseDiff({ dir })).sections.filter(({ complete }) => !complete)).toHaveLength(3);
    await qualify(dir);
    const result = await releaseDiff({ dir });
    expect(result.points_to).toEqual(['client']);
    expect(differences(result, 'clients').map(({ subject }) => subject)).toEqual(
      expect.arrayContaining(['version', 'binary']),
    );
    expect(differences(result, 'graph')).toContainEqual(
      expect.objectContaining({ client: 'claude-code', subject: 'AGENTS.md', kind: 'added' }),
    );
    expect(differences(result, 'events')).toContainEqual(
      expect.objectContaining({ subject: 'AGENTS.md', kind: 'added' }),
    );
  });

  test('a grown file moves the frontier, and other terms show in their sections', async () => {
    const { dir } = await released();
    const more = 'typed_contracts: [{ key: indent, value: tabs, source: AGENTS.md }]';
    change(dir, {
      'AGENTS.md': 'x'.repeat(32_760),
      'web/AGENTS.md': 'y'.repeat(100),
      [MANIFEST]: manifest({ more }).replace('cwd: web', 'cwd: web, target_path: README.md'),
    });
    const result = await releaseDiff({ dir });
    expect(result.points_to).toEqual(['resolver']);
    expect(differences(result, 'frontier')).toContainEqual(
      expect.objectContaining({
        client: 'codex',
        cases: ['web'],
        subject: 'web/AGENTS.md',
        kind: 'truncated',
        after: '8 of 100 bytes sent, 92 lost',
      }),
    );
    expect(differences(result, 'roots').map(({ subject }) => subject)).toEqual(['class web']);
    expect(differences(result, 'contracts')).toMatchObject([{ kind: 'added' }]);
    for (const format of ['text', 'markdown'])
      expect(briefed(dir, ['release', 'diff', '--format', format]).stdout).toMatch(
        /6\. Loader events.*compliance: no model/s,
      );
  });

  test('with a clean resolver, another trace points to the client and another call to the model', async () => {
    const act = (command) => (result, files) => {
      result.run.model_kind = 'live';
      files['behavior.json'].tool_calls = [{ name: 'shell', command, input: {}, cwd: '.', failed: false }];
    };
    standIn.tamper = act('npm test');
    const { dir } = await released();
    standIn.tamper = act('yarn test');
    await qualify(dir);
    expect((await releaseDiff({ dir })).points_to).toEqual(['model']);
    standIn.tamper = (result, files) => [
      act('yarn test')(result, files),
      result.discovery.paths.pop() ?? act('npm test')(result, files),
    ];
    const { path } = await qualify(dir);
    expect((await releaseDiff({ dir, to: path })).points_to).toEqual(['client']);
  });
});
