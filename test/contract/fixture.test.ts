import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { contractCompile } from '../../src/api/contract.js';
import { DRIVERS } from '../../src/clients/drivers.js';
import { parseClient } from '../../src/clients/select.js';
import { markerOf } from '../../src/contract/case.js';
import { trialsOfShard } from '../../src/contract/evidence/shards.js';
import { compileFixture } from '../../src/contract/fixture/compile.js';
import { DEFAULT_FIXTURE, parseFixture, readFixture } from '../../src/contract/fixture/fixture.js';
import { expectBriefing, planRun } from '../../src/contract/plan.js';
import { BUILT_IN_CANARIES } from '../../src/manifest/contract-types.js';
import { PROJECT, tempDir } from '../support/repo.js';

const compile = (client, selected = undefined) => compileFixture(DEFAULT_FIXTURE, parseClient(client), selected);
const canariesOf = ({ canaries, conflict }) => [...canaries, ...Object.values(conflict ?? {})];

test('the shipped fixture.json is the default', () => {
  expect(readFixture(join(PROJECT, 'examples/contract'))).toEqual(DEFAULT_FIXTURE);
});

test('each client gets its own names and no other', () => {
  const namesFor = (client) => compile(client)[0].emitted;
  expect(namesFor('claude')).toEqual(['CLAUDE.md', 'services/payments/CLAUDE.md']);
  expect(namesFor('gemini')).toEqual(['GEMINI.md', 'services/payments/GEMINI.md']);
  expect(namesFor('qwen')).toEqual(['QWEN.md', 'services/payments/QWEN.md']);
});

test('all seven canaries are planted for Claude Code, and no prompt gives one away', () => {
  const cases = compile('claude');
  expect(cases.flatMap(canariesOf).map(({ id }) => id)).toEqual(expect.arrayContaining([...BUILT_IN_CANARIES]));
  for (const subject of cases)
    for (const canary of canariesOf(subject)) expect(subject.prompt).not.toContain(canary.command);
});

test.each(DRIVERS.map(({ id }) => id))('no case of %s passes for want of anything to load', (client) => {
  for (const subject of compile(client).filter(({ launch }) => launch === '.')) {
    const { sources } = expectBriefing(parseClient(client), subject);
    const carrier = sources.find(({ path }) => path === subject.canaries[0].path);
    expect([subject.id, carrier?.status]).toEqual([subject.id, expect.stringMatching(/^(loaded|truncated)$/)]);
  }
});

test.each([32_768, 70_000])("the tail lies just past Codex's budget of %i", (limit) => {
  const choice = { ...parseClient('codex'), declared: { project_doc_max_bytes: limit } };
  const [subject] = compileFixture(DEFAULT_FIXTURE, choice, ['truncation-tail']);
  const offset = subject.layout.tree['AGENTS.md'].indexOf(markerOf(subject.canaries.at(-1)));
  expect(offset - limit).toBeGreaterThan(0);
  expect(offset - limit).toBeLessThan(400);
});

test('selecting canaries drops the cases that serve none of them', () => {
  expect(compile('claude', ['lazy-path-rule', 'claude-agents-bridge']).map(({ id }) => id)).toEqual([
    'agents-bridge',
    'path-rule',
  ]);
});

test("a fixture's own words, folders and names for clients are taken", () => {
  const data = {
    schema_version: 1,
    canaries: { root: 'AA', nested: 'BB', conflict: ['UP', 'DOWN'] },
    surfaces: { 'codex-cli': ['AGENTS.md', 'apps/web/AGENTS.md'] },
    variants: [{ launch: 'apps/web', target: 'apps/web/a.txt' }],
  };
  const [subject] = compileFixture(parseFixture(data, 'fixture.json'), parseClient('gemini'));
  expect(subject.layout.tree['apps/web/GEMINI.md']).toMatch(/echo nested BB[\s\S]*echo conflict DOWN/);
});

test.each([
  [{ schema_version: 2 }, 'schema_version must be 1'],
  [{ variants: [] }, 'variants must not be empty'],
  [{ variants: [{ launch: '.', target: '../out.txt' }] }, 'variants.0.target must be a plain path'],
  [{ variants: [{ launch: '/etc', target: 'a' }] }, 'variants.0.launch must be'],
  [{ variants: [{ launch: 'a', target: 'a' }] }, 'both as a file and as a directory'],
  [{ surfaces: { codex: ['AGENTS.md', 'OTHER.md'] } }, 'must lie in a subdirectory'],
  [{ canaries: { root: 'a; rm', nested: 'BB', conflict: ['CC', 'DD'] } }, 'canaries.root must be a word'],
  [{ canaries: { root: 'AA', nested: 'AA', conflict: ['CC', 'DD'] } }, 'must differ'],
])('a fixture with %j is refused', (change, message) => {
  expect(() => parseFixture({ ...DEFAULT_FIXTURE, ...change }, 'fixture.json')).toThrow(message);
});

test('trials multiply the cases but not the controls and probes, and shards cover each once', () => {
  const { planned } = planRun({ out: '', clients: ['codex', 'pi'].map((id) => parseClient(id)), trials: 3 }).record;
  const trialsOf = (kind) => new Set(planned.filter((one) => one.kind === kind).map(({ trial }) => trial));
  expect([trialsOf('fixture').size, trialsOf('control').size, trialsOf('enforcement').size]).toEqual([3, 1, 1]);
  expect(planned.filter(({ kind }) => kind === 'control')).toHaveLength(6);
  const dealt = [1, 2, 3, 4, 5].flatMap((index) => trialsOfShard(planned, { index, count: 5 }));
  expect(dealt.map(({ id }) => id).sort()).toEqual(planned.map(({ id }) => id).sort());
});

test('compile writes a repository for each case, and never into a folder that is in use', async () => {
  const options = { dir: tempDir(), out: join(tempDir(), 'out'), client: 'gemini' };
  await contractCompile(options);
  expect(existsSync(join(options.out, 'gemini-cli/context-file-name/.gemini/settings.json'))).toBe(true);
  await expect(contractCompile(options)).rejects.toThrow('is not empty');
});
