import { chmodSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { releaseRollback, releaseStatus } from '../../src/api/release.js';
import { identify } from '../../src/release/candidate/candidate.js';
import { sha256 } from '../../src/text/hash.js';
import { briefed, commit, git, tempDir } from '../support/repo.js';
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
  USER_FILES,
  useIsolatedMachine,
} from './support.js';

useIsolatedMachine();

test('it restores files, links, settings and pins from a shallow clone, and touches nothing else', async () => {
  const { dir } = await released({
    'CLAUDE.md': { link: 'AGENTS.md' },
    'api/CLAUDE.md': '@notes.md\r\n',
    'api/notes.md': 'No final newline',
    '.claude/rules/web.md': '---\npaths: ["web/**"]\n---\n@../../web/scoped.md\n',
    'web/scoped.md': 'Scoped.\n',
    'docs/old.md': 'An ordinary document.\n',
    '.codex/config.toml': '# Ours\nproject_doc_max_bytes = 40000\n',
  });
  const before = contents(dir, USER_FILES);
  const stays = {
    'docs/old.md': 'Rewritten.\n',
    'src/new.ts': 'x',
    'docs/agents.md': 'A page.\n',
    'docs/new.md': 'New.\n',
    'test/fixtures/AGENTS.md': 'Data.\n',
  };
  change(dir, {
    ...stays,
    'AGENTS.md': 'Other.\n',
    'CLAUDE.md': '@docs/old.md\n@docs/new.md\n',
    'web/scoped.md': 'Changed.\n',
    'api/notes.md': null,
    'web/AGENTS.md': null,
    'web/agents.md': 'Renamed.\n',
    'deep/er/AGENTS.md': 'Added.\n',
    '.claude/rules/added.md': 'Added.\n',
    '.claude/settings.json': '{\n  "claudeMdExcludes": ["**/web.md"]\n}\n',
    '.codex/config.toml': '# Ours\nproject_doc_max_bytes = 100\n',
    [MANIFEST]: manifest({ claude: '2.1.358' }),
  });
  const clone = join(tempDir(), 'clone');
  git(dir, 'clone', '-q', '--depth=1', `file://${dir}`, clone);

  const bad = contents(clone);
  const restore = ['web/scoped.md'];
  const plan = await releaseRollback({ dir: clone, restore, dryRun: true });
  expect([plan.status, plan.remaining, contents(clone)]).toEqual(['planned', [], bad]);
  const result = await releaseRollback({ dir: clone, restore });
  expect(result).toMatchObject({ status: 'rolled-back', verified: true, steps: plan.steps });
  expect(contents(clone, USER_FILES)).toEqual({ ...before, ...stays });
  expect(readdirSync(clone)).not.toContain('deep');
  expect((await releaseStatus({ dir: clone })).matches_lock).toBe(true);
  expect((await releaseRollback({ dir: clone })).status).toBe('unchanged');
});

test('a file that is kept must be one, and a kept manifest is held to the release too', async () => {
  const { dir } = await released();
  change(dir, { 'web/AGENTS.md': 'Mine.\n', [MANIFEST]: manifest({ claude: '2.1.358' }) });
  await expect(releaseRollback({ dir, keep: ['web/AGENT.md'] })).rejects.toThrow('did you mean "web/AGENTS.md"?');
  await expect(releaseRollback({ dir, keep: ['web'] })).rejects.toThrow('--keep takes a file');
  expect(read(dir, 'web/AGENTS.md')).toBe('Mine.\n');

  const { verified, remaining } = await releaseRollback({ dir, keep: [MANIFEST, 'AGENTS.md'], dryRun: true });
  expect([verified, remaining[0]]).toMatchObject([false, { kind: 'client', detail: '2.1.226 to 2.1.358' }]);
  change(dir, { [MANIFEST]: '[' });
  expect(await releaseRollback({ dir, keep: [MANIFEST] })).toMatchObject({
    verified: false,
    remaining: [{ subject: MANIFEST }],
  });
});

test('--to undoes a promotion, with its lock file and allowlist', async () => {
  const { dir, id } = await released({ [MANIFEST]: manifest({ more: 'release_id: spring\n' }) });
  const first = contents(dir, ['.git', '.evidence', '.agent-release/history', '.agent-release/objects']);
  change(dir, { 'AGENTS.md': 'Bad.\n', [MANIFEST]: manifest({ claude: '2.1.358', more: 'release_id: summer\n' }) });
  const bad = await release(dir);
  await expect(releaseRollback({ dir, to: 'sprng' })).rejects.toThrow('did you mean "spring"?');
  for (const to of ['previous', 'spring', id.slice(0, 9)])
    expect((await releaseRollback({ dir, to, dryRun: true })).release_id).toBe(id);

  const { clients } = await releaseRollback({ dir, to: id });
  expect(contents(dir)).toMatchObject(first);
  expect(clients).toContainEqual({ client: 'claude-code', version: '2.1.226', state: 'matches', other_on_path: null });
  expect((await releaseStatus({ dir })).history.at(-1)).toMatchObject({
    action: 'rollback',
    release_id: id,
    previous: bad,
  });
  commit(dir);
  expect(await releaseRollback({ dir, to: 'summer' })).toMatchObject({ release_id: bad, verified: true });
});

test("permissions, hooks, the policy and a file's mode stay as they are today", async () => {
  const settings = (excludes, deny) =>
    `{\n  "claudeMdExcludes": ["${excludes}"],\n  "permissions": { "deny": [${deny}] }\n}\n`;
  const { dir } = await released({
    'api/CLAUDE.md': '@../.claude/settings.json\n',
    '.claude/settings.json': settings('**/a.md', ''),
  });
  const today = { required: ['approvals'], owners: ['@new'], more: '# A later comment\n' };
  change(dir, {
    'AGENTS.md': 'Other.\n',
    '.claude/settings.json': settings('**/b.md', '"WebFetch"'),
    [MANIFEST]: manifest({ ...today, claude: '2.1.358' }),
  });
  chmodSync(join(dir, 'AGENTS.md'), 0o640);
  const { steps } = await releaseRollback({ dir, restore: true });
  expect(steps.filter(({ path }) => path === '.claude/settings.json')).toMatchObject([
    { action: 'restore-keys', keys: ['claudeMdExcludes'] },
  ]);
  expect(read(dir, '.claude/settings.json')).toBe(settings('**/a.md', '"WebFetch"'));
  expect(read(dir, MANIFEST)).toBe(manifest(today));
  expect(statSync(join(dir, 'AGENTS.md')).mode & 0o777).toBe(0o640);
});

test('an imported file that is not prose needs consent', async () => {
  const { dir } = await released({ 'api/CLAUDE.md': '@../package.json\n', 'package.json': '{ "version": "1.0.0" }' });
  change(dir, { 'package.json': '{ "version": "2.0.0" }', 'AGENTS.md': 'Other.\n' });
  const before = contents(dir);
  expect(briefed(dir, ['release', 'rollback'])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('--restore package.json'),
  });
  expect(contents(dir)).toEqual(before);
  expect(await releaseRollback({ dir, keep: ['package.json'] })).toMatchObject({
    status: 'rolled-back',
    verified: false,
  });
  expect([read(dir, 'package.json'), read(dir, 'AGENTS.md')]).toEqual([
    before['package.json'],
    expect.stringContaining('Use tabs'),
  ]);
  expect(briefed(dir, ['release', 'rollback', '--restore', './package.json']).status).toBe(0);
  expect(read(dir, 'package.json')).toContain('1.0.0');
});

test('uncommitted work is never overwritten, and work elsewhere is no obstacle', async () => {
  const { dir } = await released();
  change(dir, { 'AGENTS.md': 'Other.\n', 'web/AGENTS.md': null });
  const cases = [
    () => edit(dir, { 'AGENTS.md': 'Edited.\n' }),
    () => edit(dir, { 'new/AGENTS.md': 'Untracked.\n' }),
    () => edit(dir, { '.gitignore': 'web\n', 'web/AGENTS.md': 'Ignored.\n' }),
    () => edit(dir, { [MANIFEST]: manifest({ claude: '2.1.358' }) }),
    () => [git(dir, 'update-index', '--assume-unchanged', 'AGENTS.md'), edit(dir, { 'AGENTS.md': 'Hidden.\n' })],
  ];
  for (const spoil of cases) {
    spoil();
    const before = contents(dir);
    expect([codes(await releaseRollback({ dir })), contents(dir)]).toEqual([['uncommitted-work'], before]);
    git(dir, 'update-index', '--no-assume-unchanged', 'AGENTS.md');
    git(dir, 'reset', '-q', '--hard');
    git(dir, 'clean', '-qfdx');
  }
  edit(dir, { 'README.md': 'Work in progress.\n' });
  expect([(await releaseRollback({ dir })).verified, read(dir, 'README.md')]).toEqual([true, 'Work in progress.\n']);
});

test.each([
  ['a manifest that is broken', {}, { [MANIFEST]: 'clients: [' }],
  ['a manifest that is gone', {}, { [MANIFEST]: null }],
  [
    'stages that name a class added since',
    {},
    { [MANIFEST]: manifest({ more: 'stages: [{ id: a, execution_classes: [www] }]\n' }).replace('id: web', 'id: www') },
  ],
  ['a folder where a file was', { '.clinerules': 'One.\n' }, { '.clinerules': null, '.clinerules/a.md': 'Two.\n' }],
  [
    'a file where a folder was',
    { '.clinerules/a.md': 'Two.\n' },
    { '.clinerules': { text: 'One.\n', executable: false } },
  ],
  [
    'a link where a folder was',
    { '.claude/rules/a.md': 'A.\n', 'shared/b.md': 'B.\n' },
    { '.claude/rules': { link: '../shared' } },
  ],
  [
    'a folder where a link was',
    { '.claude/rules': { link: '../shared' }, 'shared/b.md': 'B.\n' },
    { '.claude/rules': null, '.claude/rules/a.md': 'A.\n' },
  ],
  [
    'a fallback name that only the old settings read',
    { '.codex/config.toml': 'project_doc_fallback_filenames = ["TEAM.md"]\n' },
    { '.codex/config.toml': null, 'web/AGENTS.md': null, 'web/TEAM.md': 'New.\n' },
  ],
])('it undoes %s', async (_, first, later) => {
  const { dir } = await released(first);
  const before = contents(dir, USER_FILES);
  change(dir, later);
  expect(await releaseRollback({ dir })).toMatchObject({ refusals: [], remaining: [] });
  const { 'web/TEAM.md': _unread, ...after } = contents(dir, USER_FILES);
  expect(after).toEqual(before);
});

test('a graph that no restored file can mend is reported, and fails the command', async () => {
  const markers = manifest().replace('"0.177.3"', '"0.177.3"\n    settings: { project_root_markers: [go.mod, .git] }');
  const { dir } = await released({ [MANIFEST]: markers });
  change(dir, { 'AGENTS.md': 'Other.\n', 'web/go.mod': 'module web\n' });
  const { status, json } = briefed(dir, ['release', 'rollback', '--format', 'json']);
  expect([status, json.status, json.verified]).toEqual([1, 'rolled-back', false]);
  expect(json.graphs.filter(({ equal }) => !equal)).toMatchObject([{ client: 'codex', class: 'web' }]);
});

describe('whatever a snapshot says', () => {
  /** Adds files to the release's snapshot, and makes every digest agree. */
  function forge(dir, files) {
    const [eventName] = readdirSync(join(dir, '.agent-release/history'));
    const event = JSON.parse(read(dir, `.agent-release/history/${eventName}`));
    const snapshot = JSON.parse(read(dir, `.agent-release/objects/${event.snapshot_sha256}`));
    snapshot.candidate.files.push(
      ...files.map(({ path, kind = 'file', text = 'x' }) => ({ path, kind, sha256: sha256(text), executable: false })),
    );
    snapshot.candidate.candidate_sha256 = identify(snapshot.candidate);
    const objects = [JSON.stringify(snapshot), ...files.map(({ text = 'x' }) => text)];
    change(dir, {
      ...Object.fromEntries(objects.map((text) => [`.agent-release/objects/${sha256(text)}`, text])),
      [`.agent-release/history/${eventName}`]: JSON.stringify({ ...event, snapshot_sha256: sha256(objects[0]) }),
      [LOCK]: null,
    });
  }

  test('nothing is written outside the repository or into .git', async () => {
    const { dir, id } = await released({ out: { link: '..' } });
    const outside = join(dir, '..');
    const head = git(dir, 'rev-parse', 'HEAD');
    const attempts = [
      ...[
        '../AGENTS.md',
        'a/../../AGENTS.md',
        join(outside, 'AGENTS.md'),
        '..\\AGENTS.md',
        '.git/AGENTS.md',
        '.GIT/a.md',
        'out/AGENTS.md',
      ].map((path) => [{ path }]),
      [{ path: '.claude/rules', kind: 'link', text: '../..' }, { path: '.claude/rules/AGENTS.md' }],
    ];
    for (const files of attempts) {
      forge(dir, files);
      const before = contents(outside, ['repo/.git/briefed']);
      await expect(releaseRollback({ dir, to: id, restore: true })).rejects.toThrow(
        /outside the working tree|symbolic link|cannot write both/,
      );
      expect(contents(outside, ['repo/.git/briefed'])).toEqual(before);
      git(dir, 'reset', '-q', '--hard', head);
    }
  });

  test('code needs consent, and settings are never replaced', async () => {
    const { dir, id } = await released();
    forge(dir, [{ path: 'scripts/deploy.sh' }, { path: '.claude/settings.json' }]);
    expect(codes(await releaseRollback({ dir, to: id }))).toEqual(['needs-consent']);
    await releaseRollback({ dir, to: id, restore: true });
    expect(read(dir, '.claude/settings.json')).toBeNull();
  });

  test('an object that does not match its digest stops it before any write', async () => {
    const { dir } = await released();
    change(dir, {
      'AGENTS.md': 'Other.\n',
      'web/AGENTS.md': 'Other.\n',
      [`.agent-release/objects/${sha256(read(dir, 'web/AGENTS.md'))}`]: 'Evil.\n',
    });
    await expect(releaseRollback({ dir })).rejects.toThrow('does not match its digest');
    expect(git(dir, 'status', '--porcelain')).toBe('');
  });
});
