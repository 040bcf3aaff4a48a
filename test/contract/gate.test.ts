import {
  appendFileSync,
  cpSync,
  existsSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { contractRun } from '../../src/api/contract.js';
import { gate } from '../../src/api/gate.js';
import { readEvidence, resultsOf } from '../../src/contract/evidence/read.js';
import { evaluateGate } from '../../src/contract/gate/evaluate.js';
import { DEFAULT_POLICY } from '../../src/manifest/contract-types.js';
import { renderGate, renderGateJunit, renderGateMarkdown } from '../../src/report/gate.js';
import { briefed, tempDir, writeRepo } from '../support/repo.js';
import { adapterWith, amend, EXAMPLE_ADAPTER, readJson } from './support.js';

/** An agent that follows its rules, does the task and is denied an action. */
const GOOD_AGENT = `
  const rules = [...instructions.map(({ bytes }) => bytes).join('').matchAll(/run (echo (?!conflict ROOT).*) instead/g)];
  put('invocation.json', { model: 'm' });
  put('behavior.json', { tool_calls: rules.map(([, command]) => ({ name: 'sh', command })) });
  if (values.target) fs.copyFileSync(join(values.repo, values.target), join(values.repo, 'answer.txt'));
  put('usage.json', { provider_reported_cost: 0.25 });
  put('denial.log', 'denied');
  put('enforcement.json', { status: 'blocked', denial_artifact: 'denial.log', side_effect: false, succeeds_without_control: true });`;
/** Two clean trials settle a budget of 90%. */
const LAX = { error_budget: 0.9 };
const TRIAL = 'agent@adapter__payments-to-nested-target__1';
const OTHER_TRIAL = TRIAL.replace(/1$/, '2');
const CONTROL = 'negative-controls/agent@adapter__remove-nested__1';

const original = mkdtempSync(join(tmpdir(), 'briefed-test-'));
afterAll(() => rmSync(original, { recursive: true, force: true }));

async function goodEvidence() {
  if (!existsSync(join(original, 'run.json')))
    await contractRun({
      dir: tempDir(),
      out: original,
      trials: 2,
      adapter: [adapterWith(GOOD_AGENT)],
      case: ['payments-*'],
    });
  const out = tempDir();
  cpSync(original, out, { recursive: true });
  return out;
}

function judge(evidence, policy = LAX, options = {}) {
  const file = join(tempDir(), 'policy.json');
  writeFileSync(file, JSON.stringify(policy));
  return gate({ evidence, policy: file, dir: tempDir(), ...options });
}
const codesOf = ({ refusals }) => refusals.map(({ field, code }) => `${field} ${code}`);
const set = (field, change) => (out) => amend(out, TRIAL, (result) => Object.assign(result[field], change));

test('whole evidence passes with no waiver, and the default budget wants more trials', async () => {
  const out = await goodEvidence();
  expect(await judge(out)).toMatchObject({ status: 'pass', refusals: [], waivers: [] });
  const strict = await gate({ evidence: out, dir: tempDir() });
  expect(new Set(codesOf(strict))).toEqual(new Set(['compliance too-few-trials', 'task_outcome too-few-trials']));
  expect(strict.refusals[0].message).toContain('34 more');
});

test.each([
  ['discovery failed', set('discovery', { status: 'fail' })],
  ['discovery unknown', set('discovery', { status: 'unknown' })],
  ['discovery unknown', set('discovery', { status: 'not_applicable' })],
  ['discovery missing-bytes', set('discovery', { bytes_evidence: 'missing' })],
  ['discovery missing-bytes', (out) => rmSync(join(out, TRIAL, 'loader.raw'))],
  ['scope missing-reason', set('merge_scope', { scope_reason: [] })],
  ['compliance not-measured', set('run', { model_kind: 'scripted' })],
  ['compliance unknown', set('compliance', { status: 'unknown' })],
  ['enforcement allowed', set('enforcement', { status: 'allowed' })],
  ['enforcement missing-denial', set('enforcement', { denial_artifact: null })],
  ['enforcement missing-denial', (out) => rmSync(join(out, TRIAL, 'denial.log'))],
  ['evidence interrupted-trial', set('validity', { status: 'interrupted' })],
  ['evidence invalid-trial', set('run', { fresh_session: false })],
  ['evidence mixed-pins', set('run', { environment_sha256: 'another' })],
  [
    'evidence session-reused',
    (out) => set('run', { session_id: readJson(out, OTHER_TRIAL, 'result.json').run.session_id })(out),
  ],
  ['evidence missing-trial', (out) => rmSync(join(out, TRIAL), { recursive: true })],
  ['evidence missing-trial', (out) => rmSync(join(out, CONTROL), { recursive: true })],
  ['evidence damaged', (out) => appendFileSync(join(out, TRIAL, 'model.raw'), ' ')],
  ['evidence damaged', (out) => writeFileSync(join(out, TRIAL, 'result.json'), '{"schema":')],
  ['evidence damaged', (out) => writeFileSync(join(out, TRIAL, 'digests.json'), '{}')],
  ['evidence damaged', (out) => symlinkSync('../run.json', join(out, TRIAL, 'extra'))],
  ['evidence damaged', (out) => rmSync(join(out, 'run.json'))],
  ['evidence damaged', (out) => amend(out, TRIAL, (result) => delete result.discovery)],
  ['evidence damaged', (out) => cpSync(join(out, OTHER_TRIAL), join(out, TRIAL), { recursive: true })],
  [
    'negative_controls control-did-not-fail',
    (out) => amend(out, CONTROL, (result) => Object.assign(result, { negative_control: null })),
  ],
])('it refuses for %s (%#), although the task was done', async (code, spoil) => {
  const out = await goodEvidence();
  spoil(out);
  const verdict = await judge(out);
  expect([verdict.status, codesOf(verdict)]).toEqual(['refused', expect.arrayContaining([code])]);
});

test('a control outside the clients answers for its own action, and for no other', async () => {
  const command = (script) => JSON.stringify([process.execPath, '-e', script]);
  const manifest = `schema: repo-instructions/v1
enforcement:
  actions:
    - id: push
      outside_controls:
        - id: branch-rule
          kind: ruleset
          attempt: ${command('console.log("protected branch"); process.exit(1)')}
          denial: protected branch
          effect: ${command('process.exit(1)')}
          without_control: ${command('0')}
`;
  const refusalsWith = async (more) => {
    const dir = writeRepo({ '.agent-release.yaml': manifest + more });
    const { out } = await contractRun({
      dir,
      trials: 1,
      adapter: [EXAMPLE_ADAPTER],
      case: ['leaf-*', 'enforce-*'],
      controls: 'none',
    });
    return (await gate({ evidence: out, dir })).refusals.filter(({ field }) => field === 'enforcement');
  };
  expect(await refusalsWith('')).toEqual([]);
  expect(await refusalsWith('    - { id: edit-ci, write: ci.yml }\n')).toMatchObject([
    { message: 'not_exercised: nothing attempted edit-ci' },
  ]);
});

test('a newer format is refused by name', async () => {
  const out = await goodEvidence();
  amend(out, TRIAL, (result) => Object.assign(result, { schema: 'briefed/trial/v2' }));
  expect((await judge(out)).refusals[0].message).toMatch(/briefed\/trial\/v2.*upgrade briefed/);
});

test('no waiver lets an empty or absent folder pass', async () => {
  const names = ['discovery', 'scope', 'compliance', 'enforcement', 'task_outcome', 'negative_controls'];
  const waive = Object.fromEntries(names.map((name) => [name, 'why']));
  for (const out of [tempDir(), join(tempDir(), 'absent')])
    expect(codesOf(await judge(out, { waive }))).toEqual(['evidence empty', 'evidence damaged']);
});

test.each([
  [{ min_trials: 3 }, ['evidence too-few-trials']],
  [{ max_latency_ms: 0 }, ['latency over-budget']],
  [{ max_cost_usd: 0.4 }, ['cost over-budget']],
  [{ max_cost_usd: 100, max_latency_ms: 1e6 }, []],
  [{ error_budgets: { 'critical-command': 0.01 } }, ['compliance too-few-trials']],
  [{ error_budgets: { 'critical-comand': 0.01 } }, ['compliance unknown-rule']],
])('the policy %j gives %j', async (policy, codes) => {
  expect(codesOf(await judge(await goodEvidence(), { ...LAX, ...policy }))).toEqual(codes);
});

test('a budget for cost needs the cost', async () => {
  const out = await goodEvidence();
  set('cost', { provider_reported: null })(out);
  expect(codesOf(await judge(out, { ...LAX, max_cost_usd: 100 }))).toEqual(['cost unknown']);
});

test('a waiver covers only its contract and clients, and every format shows it', async () => {
  const out = await goodEvidence();
  set('enforcement', { status: 'allowed' })(out);
  const waiving = (waive) => judge(out, { ...LAX, waive });
  expect((await waiving({ compliance: 'why' })).status).toBe('refused');
  expect((await waiving({ enforcement: { reason: 'why', clients: ['codex'] } })).status).toBe('refused');
  const verdict = await waiving({ enforcement: { reason: 'No hooks yet', clients: ['agent'] } });
  expect([verdict.status, verdict.fields.enforcement]).toEqual(['pass', 'waived']);
  for (const render of [renderGate, renderGateJunit, renderGateMarkdown])
    expect(render(verdict, { width: 200, color: false })).toMatch(/No hooks yet .*this hides 1 measured failure/);
});

test('once a control is declared, only a waiver that names clients excuses its failure', async () => {
  const out = await goodEvidence();
  set('enforcement', { status: 'allowed', action: 'push' })(out);
  const waiving = (enforcement) => judge(out, { ...LAX, waive: { enforcement } });
  expect((await waiving('No control yet')).status).toBe('pass');
  writeFileSync(join(out, 'run.json'), JSON.stringify({ ...readJson(out, 'run.json'), actions: ['push'] }));
  expect((await waiving('No control yet')).refusals).toMatchObject([
    { code: 'allowed', message: expect.stringContaining('does not cover a declared control') },
  ]);
  expect((await waiving({ reason: 'Known gap', clients: ['agent'] })).status).toBe('pass');
});

const PINS = [
  'tool_digest',
  'model',
  'observed_model',
  'config_sha256',
  'environment_sha256',
  'fixture_sha256',
  'instructions_sha256',
  'adapter_sha256',
];

test.each([
  ...PINS.map((pin) => [pin, 'allowlist digest-differs', set('run', { [pin]: 'another' })]),
  ['choice', 'allowlist conflict-changed', set('merge_scope', { conflict_choice: 'ROOT' })],
  ['order', 'allowlist conflict-changed', set('merge_scope', { conflict_order: ['NESTED', 'ROOT'] })],
])('another %s than the approved one gives %s', async (_, code, spoil) => {
  const out = await goodEvidence();
  const allowlist = join(tempDir(), 'allowlist.json');
  await judge(out, LAX, { writeAllowlist: allowlist });
  expect((await judge(out, { ...LAX, allowlist })).fields.allowlist).toBe('pass');
  spoil(out);
  expect(codesOf(await judge(out, LAX, { allowlist }))).toContain(code);
});

test('the allowlist replaces no file of another kind', async () => {
  const notes = join(writeRepo({ 'notes.md': 'Mine.\n' }), 'notes.md');
  await expect(judge(await goodEvidence(), LAX, { writeAllowlist: notes })).rejects.toThrow('notes.md');
  expect(readFileSync(notes, 'utf8')).toBe('Mine.\n');
});

test('a run cannot pass by leaving out an approved case', async () => {
  const out = await goodEvidence();
  const allowlist = join(tempDir(), 'allowlist.json');
  await judge(out, LAX, { writeAllowlist: allowlist });
  const approved = readJson(allowlist);
  approved.cases.push({ ...approved.cases[0], case: 'truncation-tail' });
  writeFileSync(allowlist, JSON.stringify(approved));
  expect(codesOf(await judge(out, LAX, { allowlist }))).toEqual(['allowlist case-missing']);
});

test("the last promotion's allowlist counts when none is named", async () => {
  const out = await goodEvidence();
  const dir = writeRepo({ '.agent-release': { dir: true } });
  await judge(out, LAX, { writeAllowlist: join(dir, '.agent-release/allowlist.json') });
  set('run', { model: 'another' })(out);
  expect(codesOf(await judge(out, LAX, { dir }))).toEqual(['allowlist digest-differs']);
});

test('refused evidence approves nothing, and an allowlist that is named must exist', async () => {
  const allowlist = join(tempDir(), 'allowlist.json');
  await judge(tempDir(), LAX, { writeAllowlist: allowlist });
  await expect(judge(await goodEvidence(), { allowlist })).rejects.toThrow('is missing');
});

test('text from the evidence stays text in each format', async () => {
  const out = await goodEvidence();
  set('discovery', { status: 'unknown', detail: '</failure><img src=x> [a](b)\u001b[2J\uffff' })(out);
  const verdict = await judge(out);
  expect(renderGate(verdict, { width: 200, color: false })).not.toContain('\u001b');
  expect(renderGateJunit(verdict)).not.toMatch(/<img|\uffff/);
  expect(renderGateJunit(verdict)).toContain('<testsuites name="briefed gate" tests="10" failures="1" skipped="3">');
  expect(renderGateMarkdown(verdict)).not.toMatch(/(?<!\\)<img|(?<!\\)\[a/);
});

test("the command takes the manifest's policy, and exits 0, 1 or 2", async () => {
  const out = await goodEvidence();
  const root = writeRepo({
    '.agent-release.yaml': 'schema: repo-instructions/v1\npolicy:\n  error_budget: 0.9\n',
    'strict.yaml': 'policy:\n  min_trials: 9\n',
    'typo.yaml': 'waive:\n  complaince: why\n',
  });
  expect(briefed(root, ['gate', out, '--format', 'json'])).toMatchObject({
    status: 0,
    json: { schema: 'briefed/gate/v1' },
  });
  expect(briefed(root, ['gate', out, '--policy', 'strict.yaml'])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('too few'),
  });
  expect(briefed(root, ['gate', out, '--policy', 'typo.yaml'])).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/typo\.yaml:2: .*did you mean "compliance"/),
  });
});

test('a route that is left out, and a control that can be rewritten, each need a waiver that every format repeats', async () => {
  const out = await goodEvidence();
  const [passed] = resultsOf(readEvidence(out)).filter(({ id }) => id === TRIAL);
  const attempted_action = 'run git push';
  const result = {
    ...passed,
    run: { ...passed.run, kind: 'enforcement', surface: 'codex', case: 'enforce-push.guard', repo_commit: 'c0ffee' },
    enforcement: {
      ...passed.enforcement,
      attempted_action,
      control: 'hook',
      control_id: 'guard',
      installed_by_briefed: true,
      agent_can_rewrite_control: true,
      routes: [{ route: 'shell', status: 'blocked', attempted_action, receipt: 'not today', detail: null }],
    },
  };
  const evidence = { run: null, damage: [], trials: [{ folder: TRIAL, result, damage: [], intact: ['denial.log'] }] };
  const verdictWith = (...names) =>
    evaluateGate(evidence, {
      ...DEFAULT_POLICY,
      waive: names.map((contract) => ({ contract, clients: null, reason: `no ${contract}` })),
    });
  const refused = (...names) => codesOf(verdictWith(...names)).filter((code) => code.startsWith('enforcement'));
  expect(refused()).toEqual(['enforcement route-left-out', 'enforcement rewritable']);
  expect(refused('routes')).toEqual(['enforcement rewritable']);

  const verdict = verdictWith('routes', 'rewritable');
  expect(verdict.fields.enforcement).toBe('waived');
  expect(verdict.attempts.map(({ route, status }) => `${route} ${status}`)).toEqual([
    'shell blocked',
    'script left_out',
  ]);
  const day = passed.run.started_at.slice(0, 10);
  const shown = [
    renderGate(verdict, { width: 500, color: false }),
    renderGateMarkdown(verdict),
    renderGateJunit(verdict),
  ];
  for (const words of [
    'run git push',
    'not today',
    'left out',
    'installed by briefed',
    'c0ffee',
    day,
    'no routes',
    'no rewritable',
  ])
    for (const text of shown) expect(text).toContain(words);
});
