import { appendFileSync, cpSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { check } from '../../src/api/check.js';
import { releasePromote, releaseStatus, releaseVerify } from '../../src/api/release.js';
import { listSums } from '../../src/release/bundle/verify.js';
import { sha256 } from '../../src/text/hash.js';
import { commit, git, tempDir } from '../support/repo.js';
import { releaseQualify, standIn } from './stand-in.js';
import {
  change,
  codes,
  committed,
  contents,
  edit,
  install,
  MANIFEST,
  manifest,
  qualify,
  read,
  released,
  useIsolatedMachine,
} from './support.js';

useIsolatedMachine();

const idOf = async (dir) => (await releaseStatus({ dir })).candidate.release_id;

describe("a candidate's identity", () => {
  test('does not depend on the commit, the folder, our output, comments, the policy or other files', async () => {
    const { dir, id } = await released();
    const other = committed({
      'src/app.ts': 'export {};\n',
      'docs/agents.md': 'About agents.\n',
      '.claude/settings.json': '{ "permissions": { "deny": ["WebFetch"] } }',
      '.gitignore': 'CLAUDE.local.md\n',
      'CLAUDE.local.md': 'Mine.\n',
      '../CLAUDE.md': 'Above the root.\n',
      [MANIFEST]: `# A comment\n${manifest({ required: ['approvals'], owners: ['@a'] })}`,
    });
    expect([await idOf(dir), await idOf(other)]).toEqual([id, id]);
  });

  test('is the same in a checkout with CRLF line ends', async () => {
    const { dir, id } = await released();
    const clone = join(tempDir(), 'clone');
    git(dir, 'clone', '-q', '-c', 'core.autocrlf=true', '.', clone);
    expect(read(clone, 'AGENTS.md')).toContain('\r\n');
    expect(await releaseStatus({ dir: clone })).toMatchObject({ matches_lock: true, candidate: { release_id: id } });
  });

  test.each([
    ['an instruction file', { 'web/AGENTS.md': 'Other.\n' }],
    ['a file in no class', { 'api/AGENTS.md': 'New.\n' }],
    ['a loader setting', { '.claude/settings.json': '{ "claudeMdExcludes": ["**/x.md"] }' }],
    ['a pin', { [MANIFEST]: manifest({ claude: '2.1.358' }) }],
  ])('changes with %s', async (_, tree) => {
    expect(await idOf(committed(tree))).not.toBe(await idOf(committed()));
  });
});

describe('qualify', () => {
  test('writes one bundle, named by its content, that leaves the tree clean', async () => {
    const dir = committed();
    const { path, bundle_sha256, release_id, waivers } = await qualify(dir);
    expect(readdirSync(join(dir, '.evidence/repo-instructions'))).toEqual([
      '.gitignore',
      sha256(read(path, 'SHA256SUMS')),
    ]);
    expect(path.endsWith(bundle_sha256)).toBe(true);
    expect(git(dir, 'status', '--porcelain')).toBe('');
    expect(waivers.map(({ contract }) => contract).sort()).toEqual([
      'approvals',
      'compliance',
      'delivery',
      'enforcement',
      'task_outcome',
    ]);

    const index = JSON.parse(read(path, 'index.json'));
    expect(index.executions.map(({ client, cwd_class }) => `${client} ${cwd_class}`)).toEqual([
      'claude-code top',
      'claude-code web',
      'codex top',
      'codex web',
    ]);
    const one = JSON.parse(read(path, 'executions/codex/web.json'));
    expect(one).toMatchObject({
      $schema: 'evidence/repo-instructions-v1',
      release_id,
      repository: { commit: git(dir, 'rev-parse', 'HEAD'), dirty: false },
      execution: {
        client_version: '0.177.3',
        binary_sha256: sha256('codex@0.177.3'),
        observed_model: 'unknown',
        fresh_session: true,
      },
      integrity: { status: 'pass', adapter: 'codex@0.177.3' },
      behavior: { status: 'pass', baseline_sha256: sha256(read(path, 'behavior/baseline.json')) },
    });
    const named = [...Object.values(one.integrity), ...Object.values(one.behavior)].filter((value) =>
      value.includes('/'),
    );
    expect(named.filter((part) => read(path, part) !== null)).toHaveLength(7);
    expect(JSON.parse(read(path, 'processes.json')).processes[0]).toMatchObject({
      exit_code: 0,
      stdout_sha256: 'out',
      environment_allowlist: ['HOME'],
    });
  });

  test('masks a credential that an instruction file holds on a line that gate one quotes', async () => {
    const token = `ghp_${'a1B2'.repeat(9)}`;
    const { path } = await releaseQualify({ dir: committed({ 'CLAUDE.md': `@docs/missing.md ${token}\n` }) });
    expect(read(path, 'integrity/diagnostics.json')).toContain('[redacted]');
    expect(JSON.stringify(contents(path))).not.toContain(token);
  });

  test('stops at gate one, unless it is told to go on', async () => {
    const dir = committed({ 'AGENTS.md': 'A rule.\n'.repeat(4096) });
    const result = await releaseQualify({ dir });
    expect(result).toMatchObject({ status: 'refused', integrity: { status: 'fail' }, behavior: { status: 'not_run' } });
    expect([result.refusals[0].message, standIn.runs]).toEqual([expect.stringContaining('web/AGENTS.md'), 0]);
    expect(await releaseQualify({ dir, keepGoing: true })).toMatchObject({
      status: 'refused',
      behavior: { status: 'pass' },
    });
    expect(codes(await releasePromote({ dir }))).toContain('integrity');
  });

  test('a bundle that failed gate one is not blamed on a tree that passes it', async () => {
    const dir = committed({ 'CLAUDE.md': '@docs/missing.md\n' });
    await releaseQualify({ dir });
    await check({ dir, updateBaseline: true });
    commit(dir);
    expect(codes(await releasePromote({ dir }))).toEqual(['refused-bundle']);
  });

  test('a dirty tree runs no client unasked, and its evidence stays unusable after the commit', async () => {
    const dir = committed();
    edit(dir, { 'notes.txt': 'x' });
    expect([codes(await releaseQualify({ dir })), standIn.runs]).toEqual([['dirty-tree'], 0]);
    expect([codes(await releaseQualify({ dir, keepGoing: true })), standIn.runs]).toEqual([['dirty-tree'], 1]);
    commit(dir);
    expect(codes(await releasePromote({ dir }))).toEqual(['dirty-tree']);
  });

  test('a commit during the run spoils it', async () => {
    const dir = committed();
    standIn.tamper = ({ run }) => run.surface === 'codex' && run.case === 'class-web' && change(dir, { 'a.txt': 'x' });
    expect(codes(await releaseQualify({ dir }))).toEqual(['dirty-tree']);
  });

  test.each([
    ['a binding', (run) => Object.assign(run, { binding: {} }), 'bound to another run'],
    ['the commit', (run) => Object.assign(run, { repo_commit: null }), 'another commit'],
    ['the digest', (run) => Object.assign(run, { tool_digest: null }), "binary's digest"],
    ['the launch directory', (run) => Object.assign(run, { launch_dir: 'elsewhere' }), 'execution class web'],
  ])('a trial without %s is no release evidence', async (_, spoil, said) => {
    const dir = committed();
    standIn.tamper = ({ run }) => run.case === 'class-web' && spoil(run);
    expect((await releaseQualify({ dir })).status).toBe('refused');
    expect(JSON.stringify((await releasePromote({ dir })).refusals)).toContain(said);
  });

  test.each([
    ['repository:', 'repository:\n  commit: "<git-sha>"', 'placeholder <git-sha>'],
    ['repository:', 'repository:\n  commit: "abcdef1"', 'knows no commit'],
    ['trials: 1', `trials: 1\nbundle: { candidate_sha256: ${'a'.repeat(64)} }`, "the candidate's digest is"],
    ['trials: 1', 'trials: 1\nbundle: { last_known_good: { release_id: old } }', 'nothing has been released yet'],
    ['version: "0.177.3"', 'support: qualified', 'codex is not pinned'],
    ['version: "0.177.3"', `version: "0.177.3"\n    binary_sha256: ${'a'.repeat(64)}`, 'not the binary_sha256'],
  ])('a stated value is checked before any client runs: %#', async (from, to, said) => {
    const { refusals } = await releaseQualify({ dir: committed({ [MANIFEST]: manifest().replace(from, to) }) });
    expect([refusals.map(({ message }) => message), standIn.runs]).toEqual([[expect.stringContaining(said)], 0]);
  });

  test('stated values that hold are accepted', async () => {
    const dir = committed();
    const { candidate_sha256, commit: at } = (await releaseStatus({ dir })).candidate;
    const stated = manifest({ more: `bundle: { candidate_sha256: "${candidate_sha256}" }` }).replace(
      'repository:',
      `repository:\n  commit: "${at}"`,
    );
    change(dir, { [MANIFEST]: stated });
    await qualify(dir);
    change(dir, { 'AGENTS.md': 'Other.\n' });
    expect(codes(await releaseQualify({ dir }))).toEqual(['manifest', 'manifest']);
  });

  test('a binary that changed, or is not the released one, is not run', async () => {
    const { dir } = await released();
    appendFileSync(install('codex@0.177.3'), 'x');
    expect(codes(await releaseQualify({ dir }))).toEqual(['binary-digest']);
    install('codex@0.177.3', 'another build');
    expect([codes(await releaseQualify({ dir })), standIn.runs]).toEqual([['binary-digest'], 1]);
    expect((await releaseStatus({ dir })).clients.map(({ state }) => state)).toEqual(['matches', 'differs']);
    change(dir, {
      [MANIFEST]: manifest().replace('"0.177.3"', `"0.177.3"\n    binary_sha256: "${sha256('another build')}"`),
    });
    await qualify(dir);
  });

  test('a client that is missing is an error, and no bundle', async () => {
    const dir = committed({ [MANIFEST]: manifest({ claude: '2.1.319' }) });
    await expect(releaseQualify({ dir })).rejects.toThrow('pass --install');
    expect((await releaseStatus({ dir })).candidate.state).toBe('unqualified');
  });

  test('shards merge into one bundle, with no client installed, and only when all are there', async () => {
    const dir = committed();
    const first = await releaseQualify({ dir, shard: '1/2' });
    expect(first).toMatchObject({ status: 'shard', bundle_sha256: null });
    await expect(releaseQualify({ dir, merge: true })).rejects.toThrow('missing shard 2/2');
    const second = await releaseQualify({ dir, shard: '2/2' });
    vi.stubEnv('BRIEFED_CACHE_DIR', tempDir());
    expect((await releaseQualify({ dir, merge: true })).status).toBe('qualified');
    expect(await releasePromote({ dir })).toMatchObject({ status: 'promoted', refusals: [] });
    change(dir, { 'AGENTS.md': 'Other.\n' });
    await expect(releaseQualify({ dir, merge: [first.path, second.path] })).rejects.toThrow('another candidate');
  });

  test('a client that is only predicted is shown as waived', async () => {
    const only = manifest().replace(/clients:.*canaries/s, 'clients:\n  cursor:\ncanaries');
    const { dir } = await released({ [MANIFEST]: only });
    expect((await releaseStatus({ dir })).waivers.at(-1)).toMatchObject({ contract: 'discovery', clients: ['cursor'] });
    expect(standIn.runs).toBe(0);
  });
});

describe('verify', () => {
  test('one changed, missing or added file fails it', async () => {
    const { path, bundle_sha256 } = await qualify(committed());
    expect(await releaseVerify({ bundle: path })).toMatchObject({ status: 'pass', bundles: [{ anchored: true }] });
    const spoilers = [
      ['changed', 'behavior/cases.json', (file) => appendFileSync(file, ' ')],
      ['changed', 'index.json', (file) => writeFileSync(file, '{')],
      ['changed', 'provenance.json', (file) => [rmSync(file), symlinkSync(join(path, 'provenance.json'), file)]],
      ['changed', 'SHA256SUMS', (file) => appendFileSync(file, 'x')],
      ['missing', 'behavior/trials/run.json', rmSync],
      ['missing', 'index.json', rmSync],
      ['missing', 'SHA256SUMS', rmSync],
      ['added', 'integrity/.extra', (file) => writeFileSync(file, '')],
    ];
    for (const [kind, file, spoil] of spoilers) {
      const copy = join(tempDir(), bundle_sha256);
      cpSync(path, copy, { recursive: true });
      spoil(join(copy, file));
      expect(await releaseVerify({ bundle: copy })).toMatchObject({
        status: 'fail',
        bundles: [{ faults: [{ kind, path: file }] }],
      });
    }
  });

  test('a bundle whose digests were all made anew no longer has its name', async () => {
    const dir = committed();
    const { path } = await qualify(dir);
    appendFileSync(join(path, 'behavior/cases.json'), ' ');
    writeFileSync(join(path, 'SHA256SUMS'), listSums(path));
    expect((await releaseVerify({ dir })).status).toBe('fail');
    expect(codes(await releasePromote({ dir }))).toEqual(['damaged-bundle']);
  });
});
