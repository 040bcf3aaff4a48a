import { spawn, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { appendFileSync, chmodSync, cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { probe } from '../../src/api/probe.js';
import { codexLoader } from '../../src/clients/codex/loader.js';
import { renderProbes } from '../../src/report/probe.js';
import { lostFields, readJson } from '../contract/support.js';
import { briefed, CLI, git, tempDir, writeRepo } from '../support/repo.js';
import { fakeClient, snapshot, testIsolation } from './isolation.js';

const RULES = {
  'AGENTS.md': 'Root rule for everyone.\n',
  'CLAUDE.md': '@AGENTS.md\n',
  'web/CLAUDE.md': 'Web rule.\n',
  'web/a.ts': 'export const neutral = 1;\n',
};
const run = async (root, options) => (await probe({ dir: root, install: true, ...options })).probes[0];
const hook = (command) => JSON.stringify({ hooks: { SessionStart: [{ hooks: [{ type: 'command', command }] }] } });

test('the real clients agree, on one shared copy, and the evidence is kept', async () => {
  const root = writeRepo(RULES);
  const out = join(tempDir(), 'out');
  const result = await probe({
    dir: root,
    client: 'codex,claude,copilot,gemini',
    target: 'web/a.ts',
    install: true,
    out,
  });
  expect(result.probes.map(({ status }) => status)).toEqual(Array(4).fill('agree'));
  expect(result.copying.copies).toBe(1);
  const [codex, claude, copilot] = result.probes;
  expect(claude.observed.sources.map(({ path, phase, path_evidence }) => [path, phase, path_evidence])).toEqual([
    ['CLAUDE.md', 'launch', 'tool_emitted'],
    ['AGENTS.md', 'launch', 'tool_emitted'],
    ['web/CLAUDE.md', 'lazy', 'tool_emitted'],
  ]);
  expect(codex.reports).toMatchObject([{ name: 'rollout.jsonl', agrees: true, text_sent: true }]);
  expect(copilot.reports.length).toBeGreaterThan(0);
  const raw = readFileSync(join(out, `codex@${codex.version}/requests/001.request`));
  expect(createHash('sha256').update(raw).digest('hex')).toBe(codex.requests[0].sha256);
  expect(lostFields('probe/probe.json', readJson(out, 'probe.json'))).toEqual([]);
  expect(lostFields('probe/codex@0.177.3/run.json', readJson(out, `codex@${codex.version}/run.json`))).toEqual([]);
  await expect(probe({ dir: root, client: 'codex', out })).rejects.toThrow('not an empty folder');
});

test("a client's own list that names what was not sent is called out", async () => {
  const root = writeRepo({ 'GEMINI.md': 'Root rule.\n', 'a/GEMINI.md': 'Nested rule.\n' });
  // The write replaces the file before the client loads it, so none of its text is sent.
  const { reports } = await run(root, { client: 'gemini', target: 'a/GEMINI.md', trigger: 'write' });
  expect(reports.filter(({ agrees }) => !agrees)).toMatchObject([
    { name: 'memory-list.after.txt', not_sent: ['a/GEMINI.md'] },
  ]);
});

test('a model that is deliberately wrong disagrees', async () => {
  const launch = codexLoader.launch;
  const wrong = vi.spyOn(codexLoader, 'launch').mockImplementation((context, ledger) => {
    ledger.send(`${context.cwd}/CLAUDE.md`, 'discovered');
    return launch({ ...context, declared: { project_doc_max_bytes: 7 } }, ledger);
  });
  onTestFinished(() => wrong.mockRestore());
  const result = await probe({ dir: writeRepo(RULES), client: 'codex', install: true });
  expect(result.probes[0]).toMatchObject({
    status: 'disagree',
    differences: [
      { kind: 'removed', path: 'CLAUDE.md' },
      { kind: 'truncated', path: 'AGENTS.md' },
    ],
  });
  expect(renderProbes(result, { width: 100, color: false })).toContain('CLAUDE.md was predicted, and not sent');
});

test('a file that the model reads is not a load', async () => {
  const { status, observed } = await run(writeRepo({ 'web/AGENTS.md': 'A rule that is long enough to be found.\n' }), {
    client: 'codex',
    target: 'web/AGENTS.md',
  });
  expect([status, observed.sources]).toEqual(['agree', []]);
});

describe('unknown', () => {
  test.each([
    ['crashes', 'echo out of luck >&2; exit 3', { fault: { kind: 'crashed', detail: '3' }, stderr: 'out of luck' }],
    ['hangs', 'setsid sleep 600 & sleep 600', { fault: { kind: 'timed-out' } }],
    ['asks nothing', 'exit 0', { fault: { kind: 'no-request' } }],
  ])('when the client %s', async (_, body, expected) => {
    expect(await run(writeRepo(RULES), { client: 'codex', bin: fakeClient(body), timeout: 5 })).toMatchObject({
      status: 'unknown',
      ...expected,
    });
  });

  test('when the scripted read fails, and the command exits 1', () => {
    const { status, json } = briefed(writeRepo(RULES), [
      'probe',
      '-c',
      'codex',
      '--install',
      '--target',
      'gone.ts',
      '--format',
      'json',
    ]);
    expect([status, json.probes[0].status, json.probes[0].fault.kind]).toEqual([1, 'unknown', 'step-failed']);
  });

  test("when a hook changes an instruction file, which spoils neither the user's file nor another client's run", async () => {
    const root = writeRepo({ ...RULES, '.claude/settings.json': hook('echo more >> AGENTS.md') });
    const before = snapshot(root);
    const { probes } = await probe({ dir: root, client: 'claude,codex', install: true });
    expect(probes).toMatchObject([
      { status: 'unknown', fault: { kind: 'instructions-changed', detail: 'AGENTS.md' } },
      { status: 'agree' },
    ]);
    expect(snapshot(root)).toBe(before);
  });
});

describe('isolation', () => {
  testIsolation(['--sandbox', 'bubblewrap']);

  test('a link in a folder that poses as a git directory is not written through', async () => {
    const mine = join(tempDir(), 'mine.txt');
    writeFileSync(mine, 'untouched');
    const root = writeRepo({ 'inner/.git': 'gitdir: ../posing\n', 'posing/HEAD': { link: mine } }, { git: [] });
    await run(root, { client: 'codex', bin: fakeClient('exit 0') });
    expect(readFileSync(mine, 'utf8')).toBe('untouched');
  });

  test('a home directory is never copied', () => {
    const root = writeRepo(RULES);
    const { status, stderr } = briefed(root, ['probe', '-c', 'codex', '--bin', fakeClient('exit 0')], {
      env: { HOME: root },
    });
    expect([status, stderr]).toEqual([2, expect.stringContaining('holds your home directory')]);
  });

  test('it works for an ordinary user, with a client on PATH', async () => {
    const { clients } = briefed(tempDir(), ['clients', 'install', 'codex', '--format', 'json']).json;
    const root = writeRepo(RULES);
    const top = join(root, '../../..');
    for (const [from, to] of [
      [dirname(CLI), 'dist'],
      [process.execPath, 'bin/node'],
      [clients[0].path, 'bin/codex'],
    ])
      cpSync(from, join(top, to), { recursive: true });
    writeFileSync(join(top, 'package.json'), '{"type":"module"}');
    chmodSync(top, 0o755);
    const user = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};
    const env = { PATH: `${top}/bin:/usr/bin:/bin`, HOME: '/nonexistent' };
    const { stdout, stderr } = spawnSync(
      join(top, 'bin/node'),
      [join(top, 'dist/cli.js'), 'probe', '-c', 'codex', '--format', 'json'],
      { cwd: root, env, encoding: 'utf8', ...user },
    );
    expect(stderr).toBe('');
    expect(JSON.parse(stdout).probes).toMatchObject([
      { status: 'agree', executable: { sha256: clients[0].sha256, origin: { kind: 'path' } } },
    ]);
  });

  test('without bubblewrap it says how to get it, and runs only with --no-sandbox', () => {
    const [root, bin] = [writeRepo(RULES), fakeClient('echo "$PWD" >&2; : > made; exit 1')];
    const env = { PATH: tempDir() };
    const refused = briefed(root, ['probe', '-c', 'codex', '--bin', bin], { env });
    expect([refused.status, briefed(root, ['doctor'], { env }).status]).toEqual([2, 1]);
    expect(refused.stderr).toMatch(/bubblewrap.*--no-sandbox/);
    const { json } = briefed(root, ['probe', '-c', 'codex', '--bin', bin, '--no-sandbox', '--format', 'json'], { env });
    expect([json.sandbox, json.probes[0].stderr.endsWith(root), readdirSync(root).includes('made')]).toEqual([
      false,
      true,
      false,
    ]);
  });
});

test('two installs at once leave one whole client, and verify sees damage that install mends', async () => {
  const [dir, cache] = [tempDir(), join(tempDir(), 'cache')];
  const env = { ...process.env, BRIEFED_CACHE_DIR: cache };
  const clients = (...args) => briefed(dir, ['clients', ...args, '--format', 'json'], { env });
  mkdirSync(cache);
  const installs = [1, 2].map(() =>
    once(spawn(process.execPath, [CLI, 'clients', 'install', 'goose'], { cwd: dir, env, stdio: 'ignore' }), 'exit'),
  );
  expect((await Promise.all(installs)).map(([code]) => code)).toEqual([0, 0]);
  expect(readdirSync(join(cache, 'clients/goose'))).toHaveLength(1);

  const [installed] = clients('list').json.clients.flatMap((client) => client.installed);
  expect(installed.origin).toMatchObject({ kind: 'npm', integrity: expect.stringMatching(/^sha\d+-/) });
  appendFileSync(installed.path, 'x');
  expect(clients('verify')).toMatchObject({ status: 1, json: { clients: [{ status: 'changed' }] } });
  expect([clients('install', 'goose').status, clients('verify').status]).toEqual([0, 0]);
  expect(clients('install', 'codex@0.177.999').stderr).toMatch(/no release 0\.177\.999; the nearest is codex@0\.177\./);
});

test('a linked file is shown under the name that the client reads, and --out stays out of git', () => {
  const root = writeRepo({ 'CLAUDE.md': 'Use pnpm for every script.\n', 'AGENTS.md': { link: 'CLAUDE.md' } });
  const { stdout, stderr } = briefed(root, ['probe', '--client', 'codex', '--out', 'kept']);
  expect(stdout).toContain('AGENTS.md');
  expect(stderr).toContain('kept the raw requests in kept');
  expect(git(root, 'status', '--porcelain')).not.toContain('kept');
});
