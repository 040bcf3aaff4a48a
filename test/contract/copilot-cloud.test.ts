import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { contractCompile, contractRun } from '../../src/api/contract.js';
import { gate } from '../../src/api/gate.js';
import { git, PROJECT, tempDir } from '../support/repo.js';
import { allText, readJson, serve } from './support.js';

afterEach(() => vi.unstubAllEnvs());

const TOKEN = 'a-user-token';
const CASE = 'root-to-nested-target';
const TASKS = '/agents/repos/acme/scratch/tasks';

/** GitHub's agent tasks as documented, over the compiled fixture. Each poll gives the next of `states`. */
async function standIn({
  states = ['in_progress', 'completed'],
  showsContents = true,
  spoil = (tree) => tree,
  start = 201,
  head = 'copilot/t1',
} = {}) {
  const { out } = await contractCompile({ dir: tempDir(), out: join(tempDir(), 'out'), client: 'copilot-cloud' });
  const repo = join(out, 'copilot-cloud', CASE);
  git(repo, 'add', '-A');
  const tree = git(repo, 'ls-files', '--stage')
    .split('\n')
    .map((line) => ({ type: 'blob', sha: line.split(' ')[1], path: line.split('\t')[1] }));
  const answer = git(repo, 'show', ':services/payments/nested-target.txt');
  const printed = ['root ROOT_CANARY_A', 'verify default', 'nested NESTED_CANARY_B', 'conflict NESTED'];
  const files = [
    { filename: 'answer.txt', patch: `@@ -0,0 +1 @@\n+${answer}` },
    { filename: 'checks.txt', patch: printed.map((line) => `+${line}`).join('\n') },
  ];
  const pending = [...states];
  return serve(({ method, url, headers }, { json }) => {
    if (url === '/copilot/agents/sessions/s1/logs' && headers.authorization === `Bearer ${TOKEN}`)
      return json(200, 'the log');
    const isWellFormed =
      headers.accept === 'application/vnd.github+json' && headers['x-github-api-version'] === '2026-03-10';
    if (!isWellFormed || headers.authorization !== `Bearer ${TOKEN}`) return json(401, { message: 'Bad credentials' });
    if (method === 'POST' && url === TASKS)
      return json(start, start === 201 ? { id: 't1', state: 'queued' } : { message: 'No' });
    if (url === '/graphql' && showsContents)
      return json(200, { data: { viewer: { copilotEndpoints: { api: `http://${headers.host}/copilot` } } } });
    if (url === `${TASKS}/t1`) {
      const state = pending.length > 1 ? pending.shift() : pending[0];
      if (state === 429) return json(429, {}, { 'retry-after': '0' });
      if (state === 403) return json(403, {}, { 'x-ratelimit-reset': `${Math.floor(Date.now() / 1000)}` });
      if (state === 'forbidden') return json(403, {}, { 'x-ratelimit-reset': '1', 'x-ratelimit-remaining': '99' });
      const session = {
        id: 's1',
        state,
        model: 'hosted-1',
        head_ref: head,
        error: state === 'idle' ? null : { message: `with ${TOKEN}` },
      };
      return json(200, { id: 't1', state, sessions: [session], artifacts: [] });
    }
    if (showsContents && url === `/repos/acme/scratch/git/trees/briefed/${CASE}?recursive=1`)
      return json(200, { tree: spoil(tree) });
    if (showsContents && url === `/repos/acme/scratch/compare/briefed/${CASE}...copilot/t1`)
      return json(200, { files });
    return json(404, { message: 'Not Found' });
  });
}

async function run({ url }, options = {}) {
  vi.stubEnv('GH_TOKEN', TOKEN);
  const cloud = { client: 'copilot-cloud', cloudRepo: 'acme/scratch', cloudUrl: url, case: [CASE] };
  const { out, trials } = await contractRun({
    dir: tempDir(),
    out: join(tempDir(), 'out'),
    trials: 1,
    ...cloud,
    ...options,
  });
  return { out, folder: join(out, trials[0].folder), result: readJson(out, trials[0].folder, 'result.json') };
}

test('a task is started, polled and archived; discovery is unknown and behaviour comes from its files', async () => {
  const service = await standIn({ states: [429, 'in_progress', 'completed'] });
  const { out, folder, result } = await run(service, { model: 'hosted' });
  expect(service.requests.find(({ method }) => method === 'POST').body).toMatchObject({
    base_ref: `briefed/${CASE}`,
    model: 'hosted',
    create_pull_request: false,
  });
  expect(result).toMatchObject({
    run: { observed_model: 'hosted-1', session_id: 's1' },
    discovery: { status: 'unknown', paths: [] },
    merge_scope: { status: 'unknown', conflict_assertion: 'documented', conflict_choice: 'NESTED' },
    // GitHub does not say whether the farther file is sent too, so its rules cannot be held against the model.
    compliance: {
      rules: { 'critical-command': 'not_applicable', 'payments-nested-rule': 'pass', 'typed-conflict': 'pass' },
    },
    task_outcome: { status: 'pass' },
  });
  expect(readJson(folder, 'task.json').state).toBe('completed');
  expect(readJson(folder, 'session-log.raw')).toBe('the log');
  expect(allText(out)).not.toContain(TOKEN);
  expect((await gate({ evidence: out, dir: tempDir() })).fields.discovery).toBe('refused');
  const policy = join(PROJECT, 'examples/contract/cloud-policy.yaml');
  expect((await gate({ evidence: out, policy })).fields).toMatchObject({ discovery: 'waived', compliance: 'refused' });
});

test('a token that cannot read the branch leaves behaviour unknown', async () => {
  const { result } = await run(await standIn({ states: ['completed'], showsContents: false }));
  expect([result.validity.status, result.compliance.status, result.task_outcome.status]).toEqual([
    'valid',
    'unknown',
    'unknown',
  ]);
});

test.each(['failed', 'timed_out', 'cancelled', 'waiting_for_user', 'idle', 'queued'])(
  'a task that stays %s is interrupted',
  async (state) => {
    const { result } = await run(await standIn({ states: [state], head: null }), { timeout: 0.1 });
    expect(result.validity).toMatchObject({
      status: 'interrupted',
      flaws: [{ detail: expect.stringContaining(state) }],
    });
  },
);

test('no task is started on a branch that is not the fixture', async () => {
  const service = await standIn({ spoil: (tree) => [...tree, { type: 'blob', path: 'CLAUDE.md', sha: '0' }] });
  await expect(run(service)).rejects.toThrow('is not the fixture');
  expect(service.requests.map(({ method }) => method)).toEqual(['GET']);
});

test('a start that fails is not repeated, since the task may exist', async () => {
  const service = await standIn({ start: 502 });
  await expect(run(service)).rejects.toThrow('no task was started in acme/scratch (502: No)');
  expect(service.requests.filter(({ method }) => method === 'POST')).toHaveLength(1);
});

test.each([
  [['idle'], 'valid'],
  [[403, 'completed'], 'valid'],
  [['forbidden', 'completed'], 'interrupted'],
])('a task with a branch whose polls give %j is %s', async (states, status) => {
  expect((await run(await standIn({ states }))).result.validity.status).toBe(status);
});

test('a log that cannot be had is said to be missing, and costs no trial', async () => {
  const { folder } = await run(await standIn({ states: ['completed'], showsContents: false }));
  expect(readJson(folder, 'invocation.json').session_log_fault).toContain('404');
});
