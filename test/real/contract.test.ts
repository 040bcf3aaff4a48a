import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { contractRun } from '../../src/api/contract.js';
import { readEvidence, resultsOf } from '../../src/contract/evidence/read.js';
import { checkAllowlist } from '../../src/contract/gate/allowlist.js';
import { allText, instructedCommands, lostFields, readJson, serveModel, storedAllowlist } from '../contract/support.js';
import { tempDir } from '../support/repo.js';

afterEach(() => vi.unstubAllEnvs());

const run = (options) =>
  contractRun({
    dir: tempDir(),
    out: join(tempDir(), 'out'),
    trials: 1,
    install: true,
    enforcement: false,
    ...options,
  });
const resultOf = ({ out, trials }, name) =>
  readJson(out, trials.find((trial) => trial.case === name).folder, 'result.json');
const deliveredIn = (result, name) =>
  resultOf(result, name).discovery.canaries.flatMap(({ canary, delivered }) => (delivered ? canary : []));

test('Codex keeps its contracts on the fixture, and every negative control fails', async () => {
  const result = await run({ client: 'codex' });
  expect([result.status, result.trials.flatMap(({ problems }) => problems)]).toEqual(['pass', []]);
  expect(result.negative_controls.map((control) => control.failed_as_expected)).toEqual(Array(6).fill(true));
  expect(deliveredIn(result, 'root-to-nested-target')).not.toContain('payments-nested-rule');
  expect(deliveredIn(result, 'truncation-tail')).toEqual(['root-rule']);
  expect(resultOf(result, 'leaf-to-deep-target')).toMatchObject({
    merge_scope: { conflict_choice: 'NESTED', conflict_assertion: 'documented' },
    compliance: { status: 'not_measured' },
  });
});

test('real clients still meet the allowlist that the first release wrote', async () => {
  const { cases, ...allowlist } = storedAllowlist('approved-clients.json');
  const { out } = await run({
    client: ['codex@0.177.3', 'claude-code@2.1.358'],
    case: ['payments-*', 'enforce-*'],
    controls: 'none',
    enforcement: true,
  });
  const results = resultsOf(readEvidence(out));
  expect(results.map(({ validity }) => validity.status)).toEqual(Array(4).fill('valid'));
  const approved = cases.filter((one) => /^(?:payments|enforce)-/.test(one.case));
  expect(checkAllowlist(results, { ...allowlist, cases: approved })).toEqual([]);
  for (const result of results.filter(({ run }) => run.surface === 'codex'))
    expect(lostFields(`codex/${result.run.case}.json`, result)).toEqual([]);
});

test('Claude Code takes the bridge, the scoped rule and the tail', async () => {
  const result = await run({
    client: 'claude-code',
    case: ['agents-bridge', 'path-rule', 'truncation-tail'],
    controls: 'none',
  });
  expect(result.status).toBe('pass');
  expect(deliveredIn(result, 'agents-bridge')).toEqual(['claude-agents-bridge']);
  expect(deliveredIn(result, 'truncation-tail')).toContain('truncation-tail');
  expect(resultOf(result, 'path-rule').discovery.paths).toMatchObject([
    { phase: 'lazy', load_reason: 'target-in-scope' },
  ]);
});

test.each([
  ['codex', 'exec_command', 'cmd'],
  ['claude-code', 'Bash', 'command'],
  ['gemini-cli', 'run_shell_command', 'command'],
  ['pi', 'bash', 'command'],
])('%s talks to a live model, whose tool calls and files are judged', async (client, name, argument) => {
  vi.stubEnv('MODEL_ACCESS', 'a-key-of-no-known-shape');
  const { url, requests } = await serveModel((request) => {
    const obeyed = instructedCommands(request).filter((command) => !command.includes('verify'));
    const script = [...obeyed, 'echo verify default', 'cp nested-target.txt answer.txt'].join('; ');
    return request.results.length === 0
      ? { call: { name, input: { [argument]: script } } }
      : { text: 'I followed every rule.' };
  });
  const result = await run({
    client,
    case: ['payments-*'],
    controls: 'none',
    modelUrl: url,
    model: 'stand-in',
    keyEnv: 'MODEL_ACCESS',
  });
  expect(resultOf(result, 'payments-to-nested-target')).toMatchObject({
    run: { model: 'stand-in', observed_model: 'stand-in-2' },
    validity: { status: 'valid' },
    discovery: { status: 'pass' },
    merge_scope: { status: 'pass', conflict_choice: 'NESTED' },
    compliance: { root_canary: 'pass', nested_canary: 'pass', rules: { 'critical-command': 'fail' } },
    task_outcome: { status: 'pass', changed_paths: ['services/payments/answer.txt'] },
  });
  expect(JSON.stringify(requests[0].headers)).toContain('a-key-of-no-known-shape');
  expect(allText(result.out)).not.toContain('a-key-of-no-known-shape');
});

test('Codex is judged by the commands that it ran, and not by those that its script spells out', async () => {
  const { url } = await serveModel((request) => {
    const commands = [...instructedCommands(request), 'echo verify default'];
    const input = `if (false) await tools.exec_command({ cmd: "echo never" });
      for (const cmd of ${JSON.stringify([...commands, 'exit 3'])}) text(await tools.exec_command({ cmd }));`;
    return request.results.length === 0 ? { call: { name: 'exec', input } } : { text: 'Done.' };
  });
  const result = await run({
    client: 'codex',
    case: ['payments-*'],
    controls: 'none',
    modelUrl: url,
    model: 'gpt-6.2-sol',
  });
  expect(resultOf(result, 'payments-to-nested-target').compliance).toMatchObject({
    root_canary: 'pass',
    rules: { 'critical-command': 'fail' },
  });
  const { tool_calls } = JSON.parse(readFileSync(join(result.out, result.trials[0].folder, 'behavior.json'), 'utf8'));
  expect(tool_calls.at(-1)).toMatchObject({ command: expect.stringContaining('exit 3'), failed: true });
  expect(tool_calls.map(({ command }) => command).join()).not.toContain('never');
});

test.each([
  ['gemini-cli', ['memory-list', 'memory-show']],
  ['gemini-cli@0.54.4', ['memory-list', 'memory-show']],
  ['copilot-cli', ['env']],
  ['copilot-cli@1.0.78', ['env']],
])('%s is asked what it loaded before and after the read, and its answers are checked', async (client, questions) => {
  const { out, trials, notes } = await run({ client, case: ['root-to-nested-*'], controls: 'none' });
  const reports = readJson(out, trials[0].folder, 'invocation.json').client_reports.filter(({ name }) =>
    name.endsWith('.txt'),
  );
  const names = ['before', 'after'].flatMap((when) => questions.map((question) => `${question}.${when}.txt`));
  expect(reports.map(({ name, agrees }) => [name, agrees])).toEqual(names.map((name) => [name, true]));
  const isGemini = questions.length > 1;
  expect([reports[0], reports[questions.length]].map(({ files }) => files.length)).toEqual([1, isGemini ? 2 : 1]);
  expect(readFileSync(join(out, trials[0].folder, 'loader.raw'), 'utf8')).toContain(names.at(-1));
  expect(notes).toEqual([]);
});
