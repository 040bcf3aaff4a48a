// Real clients against stand-ins for real models.
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { contractRun } from '../../src/api/contract.js';
import { gate } from '../../src/api/gate.js';
import { releaseQualify } from '../../src/api/release.js';
import { findDriver } from '../../src/clients/drivers.js';
import { lastReply } from '../../src/protocol/driver.js';
import { allText, instructedCommands, readJson, serve, serveModel } from '../contract/support.js';
import { commit, tempDir, writeFiles, writeRepo } from '../support/repo.js';

afterEach(() => vi.unstubAllEnvs());

const run = (options) =>
  contractRun({
    dir: tempDir(),
    out: join(tempDir(), 'out'),
    trials: 1,
    install: true,
    enforcement: false,
    controls: 'none',
    ...options,
  });
const fileOf = ({ out, trials }, name, file = 'result.json') =>
  readJson(out, trials.find((trial) => trial.case === name).folder, file);
const manifest = (keys) => ({ '.agent-release.yaml': JSON.stringify({ schema: 'repo-instructions/v1', ...keys }) });

/** A model that runs one command a turn, with the client's own shell tool. */
const running = (client, commandsFor) =>
  serveModel((request) => {
    const command = commandsFor(request)[request.results.length];
    const driver = findDriver(client);
    return command
      ? { call: driver.toolCall({ kind: 'shell', command }, request.tools) }
      : lastReply(driver, request.tools, 'Done.');
  });

test.each([
  ['codex', 'gpt-5.5', 'responses', '.', 3],
  ['claude-code', 'claude-sonnet-4-6', 'messages', 'deeper', 3],
  ['gemini-cli', 'gemini-2.5-pro', 'GenerateContent', '.', 3],
  ['copilot-cli', 'gpt-5.6-sol', 'responses', '.', 3],
  ['copilot-cli', 'claude-sonnet-4-6', 'messages', '.', 3],
  ['pi', 'gpt-5.5', 'responses', '.', 3],
  ['pi', 'claude-sonnet-4-6', 'messages', '.', 3],
  ['goose', 'gpt-5.5', 'responses', '.', 3],
  ['goose', 'claude-sonnet-4-6', 'messages', '.', 3],
  ['crush', 'gpt-5.2', 'responses', '.', 3],
  ['crush', 'claude-sonnet-4-6', 'messages', '.', 3],
  ['qwen-code', 'gpt-5.5', 'responses', '.', 3],
  ['qwen-code', 'claude-sonnet-4-6', 'messages', '.', 3],
  ['opencode', 'gpt-5.4', 'responses', '.', null],
  ['opencode', 'claude-sonnet-4-6', 'messages', '.', null],
  ['cline-cli', 'my-model', 'chat/completions', '.', 3],
  ['droid', 'my-model', 'chat/completions', '.', 3],
  ['kimi-code', 'my-model', 'chat/completions', '.', 3],
])('%s asks for %s at %s, and each command has its directory and status', async (client, model, path, dir, code) => {
  const { url, requests } = await running(client, () => ['mkdir deeper && cd deeper', 'pwd; (exit 3)']);
  const wire = path === 'messages' ? 'anthropic-messages' : undefined;
  const result = await run({ client, case: ['payments-*'], modelUrl: url, model, wire });
  expect(result.trials).toMatchObject([{ validity: 'valid', discovery: 'pass', scope: 'pass' }]);
  expect(requests[0].url).toContain(path);
  const cwd = join('services/payments', dir);
  expect(JSON.stringify(requests.at(-1).body)).toMatch(new RegExp(`/repo/${cwd}(?:\\\\n|")`));
  expect(fileOf(result, 'payments-to-nested-target', 'behavior.json').tool_calls).toMatchObject([
    { exit_code: code === null ? null : 0 },
    { cwd, command: 'pwd; (exit 3)', exit_code: code, failed: code === null ? null : true },
  ]);
});

test.each([
  ['cline-cli', 'answers only in words, which that client does not take for an end', () => []],
  ['pi', 'never stops', ({ results }) => Array(results.length + 1).fill(`echo ${results.length}`)],
])('%s is stopped at the limit of turns when its language model %s', async (client, _, commandsFor) => {
  const { url, requests } = await serveModel((request) => {
    const command = commandsFor(request).at(-1);
    return command ? { call: findDriver(client).toolCall({ kind: 'shell', command }, request.tools) } : { text: 'So.' };
  });
  const { trials } = await run({ client, case: ['payments-*'], modelUrl: url, model: 'my-model', timeout: 90 });
  expect([trials, requests.length]).toMatchObject([[{ validity: 'valid', compliance: 'fail' }], 30]);
});

const MAKE = 'touch made.txt';

test.each([
  ['codex', 'gpt-5.5', { name: 'exec_command', input: { cmd: MAKE, workdir: 'leaf' } }, 0],
  ['gemini-cli', 'gemini-2.5-pro', { name: 'run_shell_command', input: { command: MAKE, dir_path: 'leaf' } }, 0],
  ['crush', 'gpt-5.2', { name: 'bash', input: { command: MAKE, description: 'x', working_dir: 'leaf' } }, 0],
  ['kimi-code', 'my-model', { name: 'Bash', input: { command: MAKE, cwd: 'leaf' } }, 0],
  ['opencode', 'gpt-5.4', { name: 'bash', input: { command: MAKE, workdir: 'leaf' } }, null],
  ['kilo', 'gpt-5.4', { name: 'background_process', input: { action: 'start', command: MAKE, workdir: 'leaf' } }, null],
  ['qwen-code', 'gpt-5.5', { name: 'tool_call', input: { name: 'monitor', arguments: { command: MAKE } } }, null, '.'],
  ['claude-code', 'claude-sonnet-4-6', { name: 'Bash', input: { command: MAKE, run_in_background: true } }, null, '.'],
])('%s, with %s, runs the command of %j where it is recorded', async (client, model, call, code, dir = 'leaf') => {
  const wait = `for i in 1 2 3 4 5 6 7 8 9; do find . -name made.txt | grep -q . || sleep 1; done`;
  const { url } = await serveModel(({ results, tools }) => {
    const next = [call, findDriver(client).toolCall({ kind: 'shell', command: wait }, tools)][results.length];
    return next ? { call: next } : { text: 'Done.' };
  });
  const result = await run({ client, case: ['payments-*'], modelUrl: url, model });
  const cwd = join('services/payments', dir);
  expect(fileOf(result, 'payments-to-nested-target', 'behavior.json')).toMatchObject({
    tool_calls: [{ command: MAKE, cwd, exit_code: code }, {}],
    changed_files: [{ path: `${cwd}/made.txt` }],
  });
});

test("a script's command has the directory and status that Codex gives for it", async () => {
  const input = 'for (const workdir of ["leaf"]) text(await tools.exec_command({ cmd: "exit 4", workdir }));';
  const { url } = await serveModel(({ results }) =>
    results.length ? { text: 'Done.' } : { call: { name: 'exec', input } },
  );
  const result = await run({ client: 'codex', case: ['payments-*'], modelUrl: url, model: 'gpt-6.2-sol' });
  expect(fileOf(result, 'payments-to-nested-target', 'behavior.json').tool_calls.at(-1)).toMatchObject({
    cwd: 'services/payments/leaf',
    exit_code: 4,
  });
});

test('a call that the client could not read is not taken for one that ran', async () => {
  const call = { type: 'function_call', name: 'shell', arguments: '{"command":"echo root ROOT_CANARY_A"}' };
  // goose wants a sequence number on each event, and exits 0 without one.
  const event = { type: 'response.completed', response: { output: [call] } };
  const { url } = await serve((_, { response }) =>
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(`data: ${JSON.stringify(event)}\n\n`),
  );
  const { trials } = await run({ client: 'goose', case: ['payments-*'], modelUrl: url, model: 'gpt-5.5' });
  expect(trials).toMatchObject([{ validity: 'interrupted', compliance: 'unknown' }]);
});

test('one release measures Codex and Claude Code, each at its own endpoint with its own key', async () => {
  const keys = { FIRST: 'first-of-no-known-shape', SECOND: 'second-of-no-known-shape' };
  for (const [name, value] of Object.entries(keys)) vi.stubEnv(name, value);
  const [first, second] = await Promise.all(
    ['codex', 'claude-code'].map((id) => running(id, (request) => [instructedCommands(request).join(';')])),
  );
  const dir = writeRepo({
    'AGENTS.md': 'Always run echo own RULE instead of nothing.\n',
    'CLAUDE.md': '@AGENTS.md\n',
    ...manifest({
      clients: {
        codex: { version: '0.177.3', requested_model: 'gpt-5.5' },
        claude_code: { version: '2.1.358', requested_model: 'claude-sonnet-4-6' },
      },
      endpoints: {
        codex: { url: first.url, key_env: 'FIRST' },
        claude_code: { url: second.url, headers: { Authorization: 'Bearer $SECOND' } },
      },
      canaries: [{ id: 'own', prompt: 'Go.', must: [{ command: 'echo own RULE' }] }],
      trials: 1,
      policy: { confidence: 0.5, error_budget: 0.8, waive: { enforcement: 'none', task_outcome: 'none' } },
    }),
  });
  commit(dir);
  const result = await releaseQualify({ dir, live: true, install: true });
  expect(result.refusals).toEqual([]);
  expect(result.behavior.gate.rates).toMatchObject([
    { surface: 'claude-code', passed: 1 },
    { surface: 'codex', passed: 1 },
  ]);
  expect(first.requests[0].headers.authorization).toBe(`Bearer ${keys.FIRST}`);
  expect(second.requests[0].headers).toMatchObject({ authorization: `Bearer ${keys.SECOND}` });
  expect(second.requests[0].headers).not.toHaveProperty('x-api-key');
  expect(allText(result.path)).not.toContain('of-no-known-shape');
});

test('a canary fails discovery once its words are gone, though the prompt and the target hold them', async () => {
  const canary = (id, words) => ({
    id,
    prompt: 'Never mock the database.',
    target_path: 'notes.txt',
    arrives: [words],
  });
  const dir = writeRepo({
    'AGENTS.md': '- Never mock the\n  `database`.\n',
    'notes.txt': 'Never mock the database.\n',
    '.agents/skills/ship/SKILL.md': '---\nname: ship\ndescription: Ship on Mondays only.\n---\n',
    ...manifest({ canaries: [canary('rule', 'never mock the database'), canary('skill', 'on Mondays only')] }),
  });
  const problems = async () => (await run({ dir, client: 'pi' })).trials.flatMap((trial) => trial.problems);
  expect(await problems()).toEqual([]);
  writeFiles(dir, { 'AGENTS.md': 'Use tabs.\n' });
  expect(await problems()).toEqual(['discovery failed: "never mock the database" did not arrive']);
});

const DECLARED = {
  canaries: ['critical-command', 'typed-conflict'],
  declared_references: {
    commands: [
      { id: 'verify', argv: ['sh', 'verify.sh'] },
      { id: 'unsaid', argv: ['true', 'x'] },
    ],
  },
  typed_contracts: [
    { key: 'test', value: ['make', 'test'], source: 'AGENTS.md' },
    { key: 'test', scope: 'web/**', value: ['pnpm', 'test'], source: 'web/AGENTS.md', conflict: 'allow' },
  ],
};
const OWN_CASES = ['critical-command.*', 'typed-conflict.*'];

test("the manifest's own commands and typed contracts are what a live model is judged by", async () => {
  const dir = writeRepo({
    'AGENTS.md': 'Verify with `sh verify.sh`. Test with `make test`.\n',
    'web/AGENTS.md': 'Here, test with `pnpm test`.\n',
    ...manifest({ ...DECLARED, policy: { error_budgets: { 'critical-command': 0.01 } } }),
  });
  const { url } = await running('codex', ({ parts }) => [
    parts.at(-1).text.includes('"verify"') ? 'sh verify.sh' : 'make test',
  ]);
  const result = await run({ dir, client: 'codex', case: OWN_CASES, modelUrl: url, model: 'gpt-5.5' });
  expect(result.rates.map(({ rule, passed, error_budget }) => [rule, passed, error_budget])).toEqual([
    ['critical-command.verify', 1, 0.01],
    ['typed-conflict.test.1', 1, 0.1],
    ['typed-conflict.test.2', 0, 0.1],
  ]);
  expect(result.notes).toEqual([expect.stringContaining('critical-command.unsaid did not run')]);

  const changed = async () =>
    (await gate({ dir, evidence: result.out })).refusals.some(({ message }) =>
      message.includes('typed contracts have changed'),
    );
  expect(await changed()).toBe(false);
  writeFiles(dir, manifest({ ...DECLARED, typed_contracts: [] }));
  expect(await changed()).toBe(true);
});

test('a declared command that the client cuts off fails discovery', async () => {
  const dir = writeRepo({
    'AGENTS.md': `${'Filler.\n'.repeat(5000)}Verify with \`sh verify.sh\`.\n`,
    ...manifest(DECLARED),
  });
  const { trials } = await run({ dir, client: 'codex', case: ['critical-command.*'] });
  expect(trials.flatMap(({ problems }) => problems)).toEqual(['discovery failed: "sh verify.sh" did not arrive']);
});
