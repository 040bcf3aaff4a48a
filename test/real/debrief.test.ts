// Transcripts that the real clients write in the sandbox, against the requests that they sent in the same run.
import { appendFileSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { briefed, commit, git, homeOf, writeFiles, writeRepo } from '../support/repo.js';
import { runFor } from './past-runs.js';

const TREE = {
  'AGENTS.md': 'The rule for every agent.\n',
  'CLAUDE.md': '<!-- a note -->\nThe rule for Claude alone.\n\n@docs/style.md\n',
  'GEMINI.md': 'The rule for Gemini alone.\n\n@docs/style.md\n',
  'docs/style.md': 'The imported rule on style.\n',
  'web/CLAUDE.md': 'The web rule for Claude.\n',
  'web/GEMINI.md': 'The web rule for Gemini.\n',
  'web/a.ts': 'export const secretOutput = 1;\n',
  'api/GEMINI.md': 'The api rule for Gemini.\n',
  'api/b.ts': 'export const neutral = 2;\n',
  '.claude/rules/api.md': '---\npaths: ["api/**"]\n---\nThe scoped rule for the api.\n',
  '.agents/skills/ship/SKILL.md': '---\nname: ship\ndescription: Ships a release to production.\n---\nSteps.\n',
  '.claude/skills/plan/SKILL.md': '---\nname: plan\ndescription: Plans a change before it is made.\n---\nSteps.\n',
};
const NEWEST = ['codex@0.177.3', 'claude-code@2.1.358', 'copilot-cli@1.0.102', 'gemini-cli@0.72.0'];
const OLDER = ['codex@0.147.0', 'claude-code@2.1.319', 'copilot-cli@1.0.78', 'gemini-cli@0.54.4'];

function committed(tree = TREE) {
  const root = writeRepo(tree);
  return { root, head: commit(root) };
}

const debrief = (root, ...args) => briefed(root, ['debrief', ...args], { env: { HOME: homeOf(root) } });
const runsOf = (root) => debrief(root, '--format', 'json').json.runs;
const brief = ({ sources }) =>
  sources.map(({ path, status, phase, included_bytes }) => [path, status, phase, included_bytes]);
const kinds = ({ differences }) => differences.map(({ kind, path }) => `${kind} ${path}`);

describe.each([...NEWEST, ...OLDER])('%s', (spec) => {
  const [client, version] = spec.split('@');

  test('its transcript shows what its requests held, and no word of the conversation', async () => {
    const { root, head } = committed();
    const steps = [
      ['write', 'api/new.ts'],
      ['read', 'web/a.ts'],
      ['read', 'api/b.ts'],
    ];
    const sent = await runFor(root, spec, { steps });
    const [run, ...others] = runsOf(root);
    expect(others).toEqual([]);
    expect(run).toMatchObject({
      client,
      cwd: '.',
      status: 'agree',
      differences: [],
      context_differences: [],
      commit: { id: head },
    });
    expect(run.version).toBe(client === 'gemini-cli' ? 'unknown' : version);
    const hasText = ([path]) => run.observed.sources.find((one) => one.path === path).bytes_evidence !== 'missing';
    const shorten = (rows) => rows.map((row) => (hasText(row) ? row : row.slice(0, 3)));
    expect(shorten(brief(run.observed))).toEqual(shorten(brief(sent)));
    const skills = ({ context }) =>
      context.filter(({ kind }) => kind === 'skill').map(({ name, sha256 }) => [name, sha256]);
    expect(skills(run.observed)).toEqual(client === 'gemini-cli' ? [] : skills(sent));
    const [scoped, nested] = ['.claude/rules/api.md', 'api/GEMINI.md'];
    const late = { codex: [], 'claude-code': [scoped], 'copilot-cli@1.0.102': [scoped, nested] };
    expect(run.early_edits).toMatchObject(
      (late[client] ?? late[spec] ?? [nested]).map((rule) => ({ path: 'api/new.ts', rule })),
    );
    expect(debrief(root).stdout + debrief(root, '--format', 'json').stdout).not.toMatch(/secret|Done\./);
  });
});

describe.each(NEWEST)('%s', (spec) => {
  const client = spec.split('@')[0];
  const own = { 'claude-code': 'CLAUDE.md', 'gemini-cli': 'GEMINI.md' }[client] ?? 'AGENTS.md';

  test('an uncommitted edit differs from the commit, even after it is undone', async () => {
    const { root } = committed();
    appendFileSync(join(root, own), '\nA line that was never committed.\n');
    await runFor(root, spec);
    expect(kinds(runsOf(root)[0])).toEqual([`changed ${own}`]);
    git(root, 'checkout', '.');
    const isNamed = own !== 'AGENTS.md';
    expect(kinds(runsOf(root)[0])).toEqual([isNamed ? `changed ${own}` : 'added (unknown)']);
  });

  test('a later commit changes nothing, and a resumed run counts once', async () => {
    const { root, head } = committed();
    await runFor(root, spec, { steps: [['read', 'web/a.ts']] });
    const resumeBy = {
      codex: (args) => args.toSpliced(-1, 0, 'resume', '--last'),
      'gemini-cli': (args) => ['--resume', 'latest', ...args],
    }[client];
    const [before] = runsOf(root);
    await runFor(root, spec, { resumeBy: resumeBy ?? ((args) => ['--continue', ...args]) });
    writeFiles(root, { [own]: 'Quite another rule, from a later day.\n' });
    rmSync(join(root, 'docs/style.md'));
    commit(root);
    const runs = runsOf(root);
    expect(runs).toMatchObject([{ status: 'agree', commit: { id: head } }]);
    expect(runs[0].ended_at > before.ended_at).toBe(true);
    expect(brief(runs[0].observed)).toEqual(brief(before.observed));
  });
});

test("Codex's cut is found in a launch below the root", async () => {
  const long = (name) => Array.from({ length: 700 }, (_, line) => `Rule ${line} of the ${name} file.\n`).join('');
  const { root } = committed({ 'AGENTS.md': long('root'), 'web/AGENTS.md': long('web') });
  const sent = await runFor(root, 'codex@0.177.3', { cwd: join(root, 'web') });
  const [run] = runsOf(root);
  expect(run).toMatchObject({ cwd: 'web', status: 'agree' });
  expect(brief(run.observed)).toEqual(brief(sent));
  expect(debrief(root).stdout).toMatch(/web\/AGENTS\.md, cut at byte [\d,]+ of/);
});

test('Claude Code records AGENTS.md too, and a compaction repeats nothing', async () => {
  const { root } = committed({
    'AGENTS.md': TREE['AGENTS.md'],
    'web/AGENTS.md': 'The nested rule.\n',
    'web/a.ts': 'export {};\n',
  });
  await runFor(root, 'claude-code@2.1.358', { steps: [['read', 'web/a.ts']], compacts: true });
  const runs = runsOf(root);
  expect(runs).toMatchObject([{ status: 'agree' }]);
  expect(brief(runs[0].observed).map(([path, , phase]) => [path, phase])).toEqual([
    ['AGENTS.md', 'launch'],
    ['web/AGENTS.md', 'lazy'],
  ]);
  expect(readFileSync(runs[0].transcript, 'utf8')).toContain('compact_boundary');
});

test('what an older Claude Code does not record is unknown', async () => {
  const { root } = committed();
  await runFor(root, 'claude-code@2.1.226', { steps: [['read', 'web/a.ts']] });
  const [run] = runsOf(root);
  expect(run).toMatchObject({ status: 'unknown', differences: [], recorded: { launch: false } });
  expect(brief(run.observed)).toEqual(
    expect.arrayContaining([
      ['CLAUDE.md', 'unknown', 'launch', 0],
      ['web/CLAUDE.md', 'loaded', 'lazy', 25],
    ]),
  );
});
