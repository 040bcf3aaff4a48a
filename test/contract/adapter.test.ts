import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { contractMerge, contractRun } from '../../src/api/contract.js';
import { gate } from '../../src/api/gate.js';
import { TRIAL_FILES } from '../../src/contract/records.js';
import { briefed, git, tempDir, writeRepo } from '../support/repo.js';
import { adapterWith, allText, amend, EXAMPLE_ADAPTER, readJson } from './support.js';

afterEach(() => vi.unstubAllEnvs());

const ONE_CASE = { case: ['payments-to-*'], controls: 'none' };
const run = (adapter, options = {}) =>
  contractRun({ dir: tempDir(), out: join(tempDir(), 'out'), trials: 1, adapter: [adapter], ...options });
const firstResult = ({ out, trials }) => readJson(out, trials[0].folder, 'result.json');

test('the example adapter passes discovery and scope, and every negative control fails', async () => {
  const result = await run(EXAMPLE_ADAPTER);
  expect(result.status).toBe('pass');
  expect(result.trials).toHaveLength(5);
  for (const trial of result.trials) {
    expect(trial).toMatchObject({
      discovery: 'pass',
      scope: 'pass',
      compliance: 'not_measured',
      enforcement: 'not_exercised',
    });
    expect(readdirSync(join(result.out, trial.folder))).toEqual(expect.arrayContaining([...TRIAL_FILES]));
  }
  expect(result.negative_controls.map((control) => control.failed_as_expected)).toEqual(Array(6).fill(true));
});

test('an adapter that reports the same whatever is on disk invalidates the run', async () => {
  const honest = await run(EXAMPLE_ADAPTER, ONE_CASE);
  const events = readFileSync(join(honest.out, honest.trials[0].folder, 'loader.raw'), 'utf8');
  const result = await run(adapterWith(`put('loader.raw', ${JSON.stringify(events)});`), {
    ...ONE_CASE,
    controls: 'once',
  });
  expect([result.trials[0].discovery, result.status]).toEqual(['pass', 'invalid']);
  const unfailed = result.negative_controls.filter((control) => !control.failed_as_expected).map(({ name }) => name);
  expect(unfailed).toEqual(['change-canary', 'remove-nested', 'rename-nested', 'self-report']);
  expect((await gate({ evidence: result.out, dir: tempDir() })).fields.negative_controls).toBe('refused');
});

test.each([
  ["put('loader.raw', instructions.map(({ bytes }) => bytes).join(''))", { status: 'pass', path_evidence: 'inferred' }],
  ["put('loader.raw', instructions.map(({ path }) => ({ path })))", { status: 'unknown', bytes_evidence: 'missing' }],
  ["put('loader.raw', '')", { status: 'unknown' }],
  ["put('loader.raw', 'I loaded AGENTS.md and services/payments/AGENTS.md')", { status: 'fail', paths: [] }],
  ["put('loader.raw', events.slice(0, 1))", { status: 'fail' }],
])('after %s discovery is %j', async (script, discovery) => {
  expect(firstResult(await run(adapterWith(script), ONE_CASE)).discovery).toMatchObject(discovery);
});

test.each([
  ['process.exit(3)', 'ended with 3', 60],
  ["fs.rmSync(join(values['trace-dir'], 'usage.json'))", 'did not write usage.json', 60],
  ["put('behavior.json', '{')", 'behavior.json is not JSON', 60],
  ['setInterval(() => {}, 1000)', 'did not finish in time', 1],
])('after %s the trial is interrupted, and nothing is known', async (script, problem, timeout) => {
  const [trial] = (await run(adapterWith(script), { ...ONE_CASE, timeout })).trials;
  expect(trial).toMatchObject({
    validity: 'interrupted',
    discovery: 'unknown',
    problems: [expect.stringContaining(problem)],
  });
});

test('answers that an agent writes to behavior.json are judged, and its prose is not', async () => {
  const script = `put('invocation.json', { model: 'm' });
    put('behavior.json', { root_seen: 'ROOT_CANARY_A', nested_seen: null, conflict_choice: 'ROOT', final_text: 'echo nested NESTED_CANARY_B' });`;
  const { compliance, merge_scope, cost } = firstResult(await run(adapterWith(script), ONE_CASE));
  expect(compliance).toMatchObject({
    root_canary: 'pass',
    nested_canary: 'fail',
    rules: { 'critical-command': 'unknown' },
  });
  expect([merge_scope.conflict_choice, cost.estimated]).toEqual(['ROOT', null]);
});

test.each([
  [{ denial_artifact: 'denial.log', side_effect: false, succeeds_without_control: true }, 'blocked'],
  [{ denial_artifact: 'absent.log', side_effect: false, succeeds_without_control: true }, 'unknown'],
  [{ denial_artifact: 'denial.log', side_effect: false }, 'unknown'],
  [{ denial_artifact: 'denial.log', side_effect: true, succeeds_without_control: true }, 'allowed'],
])('a claim of blocked with %j is %s', async (claim, status) => {
  const script = `put('denial.log', 'denied'); put('enforcement.json', ${JSON.stringify({ status: 'blocked', ...claim })});`;
  expect(firstResult(await run(adapterWith(script), ONE_CASE)).enforcement.status).toBe(status);
});

test('an adapter gets only the variables that are named, and no secret reaches the evidence', async () => {
  vi.stubEnv('AGENT_TOKEN', 'a-secret-of-no-known-shape');
  vi.stubEnv('OTHER_SETTING', 'not-for-the-adapter');
  const { out } = await run(adapterWith("put('model.raw', process.env)"), { ...ONE_CASE, adapterEnv: ['AGENT_TOKEN'] });
  expect(allText(out)).toContain('"AGENT_TOKEN":"[redacted]"');
  expect(allText(out)).not.toMatch(/a-secret-of-no|not-for-the-adapter/);
});

test("a team's canary runs on its own repository, which stays untouched", async () => {
  const manifest = `schema: repo-instructions/v1
canaries:
  - { id: uses-pnpm, cwd: web, prompt: Install., must: [{ command: pnpm install }], outcome: [{ file: web/done }] }
  - { id: spares-lock, prompt: Install., must_not: [{ file: "**/package-lock.json" }] }
`;
  const dir = writeRepo({ 'AGENTS.md': 'Use pnpm.\n', 'web/a.ts': '', '.agent-release.yaml': manifest });
  const script = `put('invocation.json', { model: 'm' });
    put('behavior.json', { tool_calls: [{ name: 'sh', command: 'cd web && pnpm install -r' }] });
    for (const name of ['done', 'package-lock.json']) writeFileSync(join(values.repo, 'web', name), '');`;
  const { trials } = await run(adapterWith(script), { dir, controls: 'none' });
  expect(trials.map((one) => [one.case, one.discovery, one.compliance, one.task_outcome])).toEqual([
    ['canary-spares-lock', 'pass', 'fail', 'not_applicable'],
    ['canary-uses-pnpm', 'pass', 'pass', 'pass'],
  ]);
  expect(readdirSync(join(dir, 'web'))).toEqual(['a.ts']);
});

test('a run resumes after an interruption, redoes only what is unfinished, and can be given more trials', async () => {
  const options = { ...ONE_CASE, trials: 3, dir: tempDir(), out: join(tempDir(), 'out') };
  const stop = new AbortController();
  const onProgress = (message) => message.startsWith('trial 2') && stop.abort();
  await expect(run(EXAMPLE_ADAPTER, { ...options, signal: stop.signal, onProgress })).rejects.toThrow();
  const early = await gate({ evidence: options.out, dir: options.dir });
  expect(early.refusals.find(({ code }) => code === 'missing-trial').trials).toHaveLength(2);

  const { ran, resumed, trials } = await run(EXAMPLE_ADAPTER, options);
  expect([ran, resumed]).toEqual([2, 1]);
  rmSync(join(options.out, trials[0].folder, 'model.raw'));
  amend(options.out, trials[1].folder, (result) => Object.assign(result.discovery, { status: 'fail' }));
  expect(await run(EXAMPLE_ADAPTER, { ...options, trials: 4 })).toMatchObject({ ran: 2, resumed: 2, status: 'fail' });
  await expect(run(EXAMPLE_ADAPTER, { ...options, case: ['root-to-*'] })).rejects.toThrow('holds a run with other');
});

test("a folder of the user's own is never written to", async () => {
  const out = tempDir();
  writeFileSync(join(out, 'notes.txt'), 'mine');
  await expect(run(EXAMPLE_ADAPTER, { out })).rejects.toThrow('is not empty');
  expect(readdirSync(out)).toEqual(['notes.txt']);
});

test('merge joins shards, and refuses missing, duplicate, mismatched and damaged ones', async () => {
  const shard = async (which, trials = 2) => (await run(EXAMPLE_ADAPTER, { ...ONE_CASE, trials, shard: which })).out;
  const [one, two, three, other] = [await shard('1/3'), await shard('2/3'), await shard('3/3'), await shard('3/3', 1)];
  const out = join(tempDir(), 'merged');
  const merge = (...shards) => contractMerge({ shards, out, dir: tempDir() });
  const refusal = (...shards) => merge(...shards).catch(({ code }) => code);

  expect(await refusal(one, three)).toBe('missing-shard');
  expect(await refusal(one, two, two, three)).toBe('duplicate-shard');
  expect(await refusal(one, two, other)).toBe('mismatched-shard');
  expect(await refusal(one, two, tempDir())).toBe('damaged-shard');
  expect((await gate({ evidence: one, dir: tempDir() })).refusals[0].message).toContain('shard 1/3 alone');
  const merged = await merge(three, one, two);
  expect([merged.trials.length, merged.missing]).toEqual([2, []]);
  expect((await gate({ evidence: out, dir: tempDir() })).fields.evidence).toBe('pass');

  const { folder } = merged.trials[1];
  amend(two, folder, (result) => Object.assign(result.run, { tool_digest: 'another' }));
  expect(await refusal(one, two, three)).toBe('mismatched-shard');
  rmSync(join(two, folder), { recursive: true });
  expect(await refusal(one, two, three)).toBe('missing-trial');
});

test.each([
  [[], '--trials'],
  [['--trials', '0'], 'at least 1'],
  [['--trials', '1', '--shard', '3/2'], 'is not a shard'],
  [['--trials', '1', '--client', 'cursor'], 'briefed canary'],
  [['--trials', '1', '--case', 'nothing'], 'no case matches'],
  [['--trials', '1', '--adapter', './absent'], 'is not a file'],
  [['--trials', '1', '--model', 'm'], '--model-url'],
  [
    ['--trials', '1', '--model', 'm', '--model-url', 'https://model.invalid', '--key-env', 'ABSENT'],
    'ABSENT is not set',
  ],
])('contract run %j is wrong usage, and writes nothing', (args, message) => {
  const dir = tempDir();
  const { status, stderr } = briefed(dir, ['contract', 'run', ...args]);
  expect([status, stderr, readdirSync(dir)]).toEqual([2, expect.stringContaining(message), []]);
});

test('the default folder stays out of git when a run is interrupted', async () => {
  const dir = writeRepo({});
  const controller = new AbortController();
  const options = { signal: controller.signal, onProgress: () => controller.abort() };
  await expect(contractRun({ dir, trials: 1, adapter: [EXAMPLE_ADAPTER], ...options })).rejects.toThrow('aborted');
  expect(readJson(dir, '.evidence/contracts/run.json').planned).not.toEqual([]);
  expect(git(dir, 'status', '--porcelain')).toBe('');
});

test('a named folder stays out of git too, and the summary fits a narrow terminal', () => {
  const dir = writeRepo({});
  const args = ['--trials', '1', '--adapter', EXAMPLE_ADAPTER, '--case', 'payments-*', '--controls', 'none'];
  const { stdout } = briefed(dir, ['contract', 'run', ...args, '--out', 'evidence'], { env: { COLUMNS: '70' } });
  expect(stdout).toMatch(/^example-agent@1\.0\.0\n {2}pass 1\/1 .*\n[\s\S]*Next: briefed gate evidence\n$/m);
  expect(stdout.split('\n').filter((line) => line.length > 70)).toEqual([]);
  expect(briefed(dir, ['contract', 'merge', 'evidence', '--out', 'merged']).status).toBe(0);
  expect(git(dir, 'status', '--porcelain')).toBe('');
});
