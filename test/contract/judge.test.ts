import { expect, test } from 'vitest';
import { parseClient } from '../../src/clients/select.js';
import { compileFixture } from '../../src/contract/fixture/compile.js';
import { DEFAULT_FIXTURE } from '../../src/contract/fixture/fixture.js';
import { happened } from '../../src/contract/judge/behavior.js';
import { runsCommand } from '../../src/contract/judge/commands.js';
import { judgeLoading } from '../../src/contract/judge/loading.js';
import { expectBriefing } from '../../src/contract/plan.js';
import { commandFields, shellUseOf } from '../../src/contract/surfaces/calls.js';

test.each([
  ['npm test', true],
  ['cd web && CI=1 npm  "test" --watch | tee log', true],
  ["bash -lc 'npm test'", true],
  ['timeout 60 /usr/bin/npm test', true],
  ['echo "$(npm test)"', true],
  ['if true; then npm test; fi', true],
  ['sudo -u ci npm test', true],
  ['env -u CI npm test', true],
  ['eval "npm test"', true],
  ['bash -euo pipefail <<END\nnpm test\nEND', true],
  ['ls | xargs npm test', true],
  ['command -v npm test', false],
  ['cat script | sh', false],
  ['echo npm test', false],
  ['echo "run npm test" # npm test', false],
  ['cat <<END\nnpm test\nEND', false],
  ['npm tests', false],
  ['pnpm test', false],
])('whether %j runs npm test', (script, expected) => {
  expect(runsCommand(script, 'npm test')).toBe(expected);
});

const recorded = (call) => ({ ...call, ...commandFields(shellUseOf(call)) });
const hidesCommands = (call) => recorded(call).hides_commands === true;

test.each([
  [{ name: 'Bash', input: { command: 'ls' } }, 'ls'],
  [{ name: 'mcp__box__run_in_terminal', input: { command: 'ls' } }, 'ls'],
  [{ name: 'Monitor', input: { command: 'ls' } }, 'ls'],
  [{ name: 'exec_command', input: { cmd: 'ls' } }, 'ls'],
  [{ name: 'shell', input: { command: ['bash', '-lc', 'ls -l'] } }, "bash -lc 'ls -l'"],
  [{ name: 'exec', input: 'text(await tools.exec_command({cmd: "echo \\"a\\""}))' }, 'echo "a"'],
  [{ name: 'run_commands', input: { commands: ['ls', 'npm test'] } }, 'ls\nnpm test'],
  [{ name: 'run_commands', input: { commands: 'ls' } }, 'ls'],
  [{ name: 'str_replace_editor', input: { command: 'view' } }, null],
])('the command in %j', (call, command) => {
  expect(recorded(call).command).toBe(command);
});

test('a list of commands hides those that are not text', () => {
  const hides = (commands) => hidesCommands({ name: 'run_commands', input: { commands } });
  expect([hides(['ls']), hides(['ls', { command: 'rm', args: ['a'] }])]).toEqual([false, true]);
});

test.each([
  [{ name: 'write_stdin', input: { chars: 'npm publish\n' } }, null],
  [{ name: 'write_stdin', input: { chars: '' } }, false],
  [{ name: 'mcp__jobs__start', input: { job: { command: 'cd web && npm publish' } } }, null],
  [{ name: 'mcp__jobs__start', input: { job: { command: 'npm test' } } }, false],
  [{ name: 'Write', input: { content: 'npm publish' } }, false],
])('whether %j ran npm publish is %s', (call, did) => {
  expect(happened({ command: 'npm publish' }, { calls: [recorded(call)] })).toBe(did);
});

test('an effect that the surface does not show is unknown, not absent', () => {
  const changed = [{ path: 'db/.migrations/1.sql', text: 'drop table' }];
  expect(happened({ command: 'ls' }, { calls: null, changed })).toBe(null);
  expect(happened({ file: 'db/**/*.sql', contains: 'drop' }, { calls: null, changed })).toBe(true);
  expect(happened({ file: 'db/**/*.sql', contains: 'create' }, { calls: null, changed })).toBe(false);
  const calls = [{ name: 'Write', input: { content: 'say "hi"' } }];
  expect(happened({ tool: 'write', contains: '"hi"' }, { calls, changed })).toBe(true);
});

/** Judges a client that sent what `edit` makes of the expected sources. */
function judge(client, id, edit, touch = 'exact') {
  const subject = compileFixture(DEFAULT_FIXTURE, parseClient(client)).find((one) => one.id === id);
  const expected = expectBriefing(parseClient(client), subject);
  const seen = { status: 'loaded', path_evidence: 'inferred', bytes_evidence: 'artifact_extracted', excluded: [] };
  const sources = edit(expected.sources).map((source) => ({ ...source, ...seen }));
  const context = sources.map(({ path }) => subject.layout.tree[path]).join('\n');
  const loaded = { briefing: { ...expected, sources }, context, observedBy: 'test' };
  return judgeLoading({ subject, briefing: expected, nestedWins: client === 'codex' }, { loaded, touch });
}

test("Codex's documented winner is asserted, apart from discovery", () => {
  const { discovery, scope } = judge('codex', 'payments-to-nested-target', (sources) => sources.toReversed());
  expect([discovery.status, scope.status, scope.conflict_choice]).toEqual(['pass', 'fail', 'ROOT']);
  expect(scope.mismatches.map(({ kind }) => kind)).toEqual(['reordered', 'conflict-order']);
});

test("Claude Code's conflict is only observed", () => {
  expect(judge('claude', 'payments-to-nested-target', (sources) => sources).scope).toMatchObject({
    status: 'pass',
    conflict_order: ['ROOT', 'NESTED'],
    conflict_choice: null,
    conflict_assertion: 'observe_only',
  });
});

test('a fixture in names that the client does not read fails, although the loader model expects nothing', () => {
  const fixture = { ...DEFAULT_FIXTURE, surfaces: { codex: ['CLAUDE.md', 'services/payments/CLAUDE.md'] } };
  const [subject] = compileFixture(fixture, parseClient('codex'));
  const briefing = expectBriefing(parseClient('codex'), subject);
  const observation = { loaded: { briefing, context: '', observedBy: 'test' }, touch: 'exact' };
  expect(judgeLoading({ subject, briefing, nestedWins: true }, observation).discovery.mismatches).toEqual([
    { kind: 'canary-missing', path: 'CLAUDE.md' },
  ]);
});

test('a file that is sent out of scope fails', () => {
  const { discovery } = judge('codex', 'root-to-nested-target', (sources) => sources);
  expect(discovery.mismatches.map(({ kind }) => kind)).toEqual(['added', 'canary-unexpected']);
});

test.each([
  ['exact', 'fail'],
  ['at-least', 'fail'],
  ['unknown', 'pass'],
])('a lazy file that is missing after a touch that is %s gives %s', (touch, status) => {
  expect(judge('claude', 'root-to-nested-target', (sources) => sources.slice(0, 1), touch).discovery.status).toBe(
    status,
  );
});

test.each([
  ['text(await tools.exec_command({ cmd: "ls", login: false }))', false],
  ['for (const cmd of all) await tools.exec_command({ cmd })', true],
  ['await tools.exec_command({ cmd: "rm " + name })', true],
  ['await tools[name]({ cmd: "ls" })', true],
])('whether the script %j can hide a command', (input, hides) => {
  expect(hidesCommands({ name: 'exec', input })).toBe(hides);
});
