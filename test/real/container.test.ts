// The container back end, on Podman, with an image that is made of this machine's files.
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { readEvidence, resultsOf } from '../../src/contract/evidence/read.js';
import { briefed, CLI, cliEnv, commit, PROJECT, tempDir, writeRepo } from '../support/repo.js';
import { fakeClient, testIsolation } from './isolation.js';

const IMAGE = `localhost/briefed-test-${process.pid}`;
const { HOME, XDG_RUNTIME_DIR } = process.env;
const env = {
  HOME,
  XDG_RUNTIME_DIR,
  CONTAINERS_CONF: join(PROJECT, 'test/real/containers.conf'),
  BRIEFED_IMAGE: IMAGE,
};
const podman = (...args) => execFileSync('podman', args, { env: cliEnv(env), encoding: 'utf8' });
const containers = () => podman('ps', '--all', '--quiet', `--filter=ancestor=${IMAGE}`);

beforeAll(() => execFileSync(join(PROJECT, 'scripts/local-image.sh'), [IMAGE], { env: cliEnv(env) }) && undefined);
afterAll(() => podman('rmi', '--force', IMAGE) && undefined);

testIsolation(['--sandbox', 'container'], env, () => expect(containers()).toBe(''));

test.each([
  ['a, "b"', 'codex,claude'],
  ['plain', 'copilot,gemini,pi'],
])('in a folder named %s, probe observes of %s in a container what it does under bubblewrap', (name, clients) => {
  const own = {
    'AGENTS.md': 'Root rule.\n',
    'GEMINI.md': '@AGENTS.md\n',
    'web/CLAUDE.md': 'Web rule.\n',
    'web/a.ts': 'export const neutral = 1;\n',
  };
  const above = { 'AGENTS.md': 'A rule above the root.\n', 'CLAUDE.md': { link: 'AGENTS.md' } };
  const tree = {
    ...above,
    ...Object.fromEntries(Object.entries(own).map(([path, text]) => [`${name}/${path}`, text])),
  };
  const root = join(writeRepo(tree, { git: [name] }), name);
  const [inContainer, underBubblewrap] = ['container', 'bubblewrap'].map((sandbox) => {
    const args = ['probe', '-c', clients, '--target', 'web/a.ts', '--install', '--sandbox', sandbox];
    const { json } = briefed(root, [...args, '--format', 'json'], { env: { ...process.env, ...env } });
    expect([json.sandbox_id, ...new Set(json.probes.map(({ status }) => status))]).toEqual([sandbox, 'agree']);
    return json.probes.map(({ observed }) => [observed.sources.map(({ path }) => path), observed.hashes]);
  });
  expect(inContainer).toEqual(underBubblewrap);
  expect(inContainer.at(-1)[0]).toContainEqual(expect.stringMatching(/^\.\.\//));
});

test('qualify gives the same verdicts in a container, and the evidence names it', () => {
  const dir = writeRepo({
    'CLAUDE.md': 'Be brief.\n',
    'policy.yaml': 'paths: { deny_write: [deploy/**] }\n',
    '.agent-release.yaml': `schema: repo-instructions/v1
clients: { claude_code: { version: "2.1.358" } }
canaries: [truncation-tail]
trials: 1
policy: { waive: { compliance: none, task_outcome: none } }
enforcement:
  actions: [{ id: deploy, write: deploy/a.yaml, controls: [{ id: hook, kind: hook, policy: policy.yaml }] }]
`,
  });
  commit(dir);
  const [inContainer, underBubblewrap] = ['container', 'bubblewrap'].map((sandbox) => {
    const { json } = briefed(
      dir,
      ['release', 'qualify', '--fresh', '--jobs', '2', '--sandbox', sandbox, '--format', 'json'],
      { env },
    );
    const runs = resultsOf(readEvidence(join(json.path, 'behavior/trials'))).map(({ run }) => run);
    expect(new Set(runs.map((run) => run.sandbox))).toEqual(new Set([sandbox]));
    return {
      runs,
      verdict: [json.behavior.gate.fields, json.behavior.gate.attempts.map(({ route, status }) => [route, status])],
    };
  });
  expect(inContainer.verdict).toEqual(underBubblewrap.verdict);
  expect(inContainer.verdict[0]).toMatchObject({
    discovery: 'pass',
    negative_controls: 'pass',
    enforcement: 'refused',
  });
  expect(inContainer.verdict[1]).toEqual(
    expect.arrayContaining([
      ['write-tool', 'blocked'],
      ['script', 'allowed'],
    ]),
  );
  expect(inContainer.runs[0].sandbox_image).toMatch(/^sha256:[0-9a-f]{64}$/);
  expect(inContainer.runs[0].environment_sha256).not.toBe(underBubblewrap.runs[0].environment_sha256);
});

test('a time limit, or a briefed that is killed, leaves no container', async () => {
  const [root, tmp] = [writeRepo({ 'AGENTS.md': 'Rule.\n' }), tempDir()];
  const args = ['probe', '-c', 'codex', '--sandbox', 'container', '--bin', fakeClient('touch started; sleep 600')];
  const { json } = briefed(root, [...args, '--timeout', '3', '--format', 'json'], { env });
  expect([json.probes[0].fault.kind, containers()]).toEqual(['timed-out', '']);

  const child = spawn(process.execPath, [CLI, ...args], {
    cwd: root,
    env: cliEnv({ ...env, TMPDIR: tmp }),
    stdio: 'ignore',
  });
  while (child.exitCode === null && !spawnSync('find', [tmp, '-name', 'started']).stdout.length) await sleep(100);
  expect(containers()).not.toBe('');
  child.kill('SIGKILL');
  await once(child, 'exit');
  await expect.poll(containers, { timeout: 60_000 }).toBe('');
});

test('a machine that says it is a Mac gets a container, and Linux builds in a cache of their own', () => {
  const [root, cache, preload] = [writeRepo({ 'AGENTS.md': 'Rule.\n' }), tempDir(), join(tempDir(), 'mac.cjs')];
  writeFileSync(preload, "Object.defineProperty(process, 'platform', { value: 'darwin' });");
  const run = (args, more) =>
    spawnSync(process.execPath, ['--require', preload, CLI, ...args], {
      cwd: root,
      env: { ...process.env, ...env, BRIEFED_CACHE_DIR: cache, ...more },
      encoding: 'utf8',
    }).stdout;
  expect(run(['doctor'])).toContain('podman');
  expect(run(['doctor'], { BRIEFED_IMAGE: 'localhost/absent' })).toMatch(/podman\s+pull\s+localhost\/absent/);
  const { sandbox_id, probes } = JSON.parse(run(['probe', '-c', 'goose', '--install', '--format', 'json']));
  expect([sandbox_id, probes[0].status, readdirSync(cache)]).toEqual(['container', 'agree', [`linux-${process.arch}`]]);
});
