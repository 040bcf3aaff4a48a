import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { hook } from '../../src/hook/decide.js';
import { briefed, writeRepo } from '../support/repo.js';

const TREE = { 'policy.yaml': 'paths:\n  deny_write: [no.txt]\naudit_log: logs/audit.jsonl\n' };
const reason = expect.stringContaining('no.txt must not be changed');
const nested = {
  hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'deny', permissionDecisionReason: reason },
};
const bash = (command) => JSON.stringify({ hook_event_name: 'PreToolUse', tool_name: 'Bash', tool_input: { command } });
const auditOf = (root) =>
  readFileSync(join(root, 'logs/audit.jsonl'), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

test.each([
  [
    'codex',
    {
      hook_event_name: 'PreToolUse',
      turn_id: '1',
      tool_name: 'apply_patch',
      tool_input: { command: '*** Add File: no.txt\n' },
    },
    nested,
  ],
  ['claude-code', { hook_event_name: 'PreToolUse', tool_name: 'Write', tool_input: { file_path: 'no.txt' } }, nested],
  [
    'copilot-cli',
    { toolName: 'create', toolArgs: '{"path":"no.txt"}' },
    { permissionDecision: 'deny', permissionDecisionReason: reason },
  ],
  [
    'gemini-cli',
    { hook_event_name: 'BeforeTool', tool_name: 'replace', tool_input: { file_path: 'no.txt' } },
    { decision: 'deny', reason },
  ],
])('denies in the protocol of %s', (client, event, denial) => {
  const root = writeRepo(TREE);
  const { status, json, stderr } = briefed(root, ['hook', '--policy', 'policy.yaml'], { input: JSON.stringify(event) });
  expect({ status, json, stderr }).toEqual({ status: 2, json: denial, stderr: reason });
  expect(auditOf(root)).toMatchObject([{ client, decision: 'deny', rule: 'paths.deny_write' }]);
});

test("says nothing about a call that may run, so the client's own prompts stay", () => {
  const args = ['hook', '--policy', 'policy.yaml', '--client', 'claude'];
  expect(briefed(writeRepo(TREE), args, { input: bash('ls') })).toMatchObject({ status: 0, stdout: '', stderr: '' });
});

test.each([
  [[], bash('ls'), 'required option'],
  [['--policy', 'policy.yaml', '--bogus'], bash('ls'), 'unknown option'],
  [['--policy', 'missing.yaml'], bash('ls'), 'does not exist'],
  [['--policy', 'policy.yaml', '--client', 'cursor'], bash('ls'), 'is not one of'],
  [['--policy', 'policy.yaml', '--client', 'copilot-cli'], bash('ls'), 'not a tool call from copilot-cli'],
  [['--policy', 'policy.yaml', '--audit-log', '.git'], bash('ls'), 'cannot be written'],
  [['--policy', 'policy.yaml'], '', 'not a JSON object'],
])('exits 2 on %j with %j', (args, input, message) => {
  const { status, stderr } = briefed(writeRepo(TREE), ['hook', ...args], { input });
  expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringContaining(message) });
});

test('the audit log grows by a line a call, masks credentials and is itself protected', () => {
  const root = writeRepo({ ...TREE, 'logs/audit.jsonl': '{"decision":"earlier"}\n' });
  const token = `ghp_${'a1'.repeat(18)}`;
  for (const input of [bash(`TOKEN=${token} make`), bash(`: > ${root}/logs/audit.jsonl`), '{'])
    hook({ input, policy: join(root, 'policy.yaml') });
  expect(auditOf(root)).toMatchObject([
    { decision: 'earlier' },
    { decision: 'allow', input: { command: 'TOKEN=[redacted] make' } },
    { decision: 'deny', rule: 'own-files' },
    { decision: 'deny', rule: 'error' },
  ]);
});
