// Damaged and unusual transcripts, and the gate. The records have the shape that test/real/debrief.test.ts meets.
import { execFileSync } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parseSince } from '../../src/debrief/since.js';
import { MAX_RECORD_BYTES } from '../../src/observe/transcripts/records.js';
import { committed, release, useIsolatedMachine } from '../release/support.js';
import { briefed, cliEnv, commit, git, homeOf, writeFiles, writeRepo } from '../support/repo.js';

const TREE = {
  'CLAUDE.md': 'The rule at the root.\n',
  'AGENTS.md': 'The rule for every agent.\n',
  '.claude/rules/api.md': '---\npaths: ["api/**"]\n---\nThe rule for the api.\n',
  'api/a.ts': '',
};
const at = (seconds) => new Date(Date.now() + 2000 + seconds * 1000).toISOString();
const lines = (records) =>
  records.map((record) => `${typeof record === 'string' ? record : JSON.stringify(record)}\n`).join('');

function repository(tree = TREE) {
  const root = writeRepo(tree);
  commit(root);
  return root;
}

/** The makers of Claude Code's records. */
function claude(root, version = '2.1.358') {
  const record = (seconds, rest) => ({ cwd: root, version, timestamp: at(seconds), ...rest });
  const file = (path, content) => ({ path: join(root, path), content });
  return {
    prompt: (seconds) => record(seconds, { message: { role: 'user', content: 'A secret prompt.' } }),
    launch: (seconds, files = { 'CLAUDE.md': TREE['CLAUDE.md'] }) =>
      record(seconds, {
        attachment: { type: 'instructions', files: Object.entries(files).map((one) => file(...one)) },
      }),
    rule: (seconds) =>
      record(seconds, {
        attachment: { type: 'nested_memory', content: file('.claude/rules/api.md', 'The rule for the api.\n') },
      }),
    call: (seconds, name, path, is_error = false) => [
      record(seconds, {
        message: { content: [{ type: 'tool_use', id: `${seconds}`, name, input: { file_path: join(root, path) } }] },
      }),
      record(seconds + 0.5, { message: { content: [{ type: 'tool_result', tool_use_id: `${seconds}`, is_error }] } }),
    ],
  };
}

function codex(
  cwd,
  text,
  { version = '0.177.3', commit_hash = git(cwd, 'rev-parse', 'HEAD'), source = 'cli', seconds = 0 } = {},
) {
  const content = [
    { type: 'input_text', text: `# AGENTS.md instructions for ${cwd}\n\n<INSTRUCTIONS>\n${text}\n</INSTRUCTIONS>` },
  ];
  return [
    {
      timestamp: at(seconds),
      type: 'session_meta',
      payload: { cwd, cli_version: version, source, git: { commit_hash } },
    },
    { timestamp: at(seconds + 1), type: 'response_item', payload: { type: 'message', role: 'user', content } },
  ];
}

const CLAUDE = '.claude/projects/any/one.jsonl';
const CODEX = '.codex/sessions/2026/12/24/rollout-one.jsonl';
const keep = (root, files) =>
  writeFiles(homeOf(root), Object.fromEntries(Object.entries(files).map(([path, all]) => [path, lines(all.flat())])));
const debrief = (root, args = [], env = {}) =>
  briefed(root, ['debrief', ...args], { env: { HOME: homeOf(root), ...env } });
const runsOf = (root, args = [], env = {}) => debrief(root, [...args, '--format', 'json'], env).json.runs;
const kinds = ({ differences }) => differences.map(({ kind, path }) => `${kind} ${path}`);

test('a torn last line and unknown records change nothing', () => {
  const root = repository();
  const { launch, prompt } = claude(root);
  keep(root, {
    [CLAUDE]: [
      { type: 'new-kind', message: 7 },
      prompt(0),
      { ...prompt(1), attachment: { type: 'new', files: 1 } },
      '',
      launch(2),
    ],
  });
  appendFileSync(join(homeOf(root), CLAUDE), '{"cwd":"/torn","attach');
  expect(runsOf(root)).toMatchObject([{ status: 'agree', unread_records: 0, commit: { known_from: 'reflog' } }]);
});

test.each([
  ['damaged', '{"type":'],
  ['too long', JSON.stringify({ text: 'x'.repeat(MAX_RECORD_BYTES) })],
])('after a line that is %s, a missing rule is not called missing', (_, bad) => {
  const root = repository();
  const { launch, call } = claude(root);
  keep(root, { [CLAUDE]: [launch(0), call(1, 'Read', 'api/a.ts'), call(2, 'Edit', 'api/a.ts')] });
  expect(runsOf(root).map(kinds)).toEqual([['removed .claude/rules/api.md']]);
  keep(root, { [CLAUDE]: [launch(0), call(1, 'Read', 'api/a.ts'), bad, call(2, 'Edit', 'api/a.ts')] });
  expect(runsOf(root)).toMatchObject([{ differences: [], early_edits: [], unread_records: 1 }]);
});

test('a damaged line counts even before the first record of its run', () => {
  const root = repository();
  keep(root, { [CLAUDE]: ['{"type":', claude(root).launch(0)] });
  expect(runsOf(root)).toMatchObject([{ unread_records: 1 }]);
});

test('a record that holds a picture still counts', () => {
  const root = repository();
  const { launch, call } = claude(root);
  const [use, result] = call(1, 'Read', 'api/a.ts');
  keep(root, { [CLAUDE]: [launch(0), use, { picture: 'é\\"'.repeat(500_000), ...result }] });
  expect(runsOf(root).map(kinds)).toEqual([['removed .claude/rules/api.md']]);
});

test('a version that was never measured may record a touch otherwise, so silence is no finding', () => {
  const root = repository();
  const { launch, call } = claude(root, '9.0.0');
  keep(root, { [CLAUDE]: [launch(0), call(1, 'Write', 'api/b.ts')] });
  expect(runsOf(root)).toMatchObject([{ differences: [], early_edits: [], recorded: { later: false } }]);
});

test('an edit counts as early only when it worked, and the agent had not opened the rule itself', () => {
  const root = repository();
  const { launch, call, rule } = claude(root);
  const early = (...records) => {
    keep(root, { [CLAUDE]: [launch(0), ...records] });
    return runsOf(root)[0].early_edits.map(({ path }) => path);
  };
  expect(
    early(call(1, 'Write', 'api/b.ts'), call(2, 'Write', 'api/c.ts', true), rule(3), call(4, 'Edit', 'api/a.ts')),
  ).toEqual(['api/b.ts']);
  expect(debrief(root).stdout).toMatch(/api\/b\.ts was edited at [\d:]+, before \.claude\/rules\/api\.md arrived/);
  expect(early(call(1, 'Read', '.claude/rules/api.md'), call(2, 'Write', 'api/b.ts'))).toEqual([]);
});

test('a fork adds to the run that it repeats, and a resumption under another version is a run of its own', () => {
  const root = repository();
  const { launch, call, rule } = claude(root);
  const shared = [launch(0), call(1, 'Read', 'api/a.ts'), rule(2)];
  keep(root, {
    [CLAUDE]: shared,
    '.claude/projects/any/two.jsonl': [...shared, ...shared, claude(root, '2.1.319').call(9, 'Edit', 'api/a.ts')],
  });
  const runs = runsOf(root);
  expect(runs.map(({ version, resumed, status, early_edits }) => [version, resumed, status, early_edits])).toEqual([
    ['2.1.358', false, 'agree', []],
    ['2.1.319', true, 'unknown', []],
  ]);
  expect(runs[0].observed.sources.map(({ path }) => path)).toEqual(['CLAUDE.md', '.claude/rules/api.md']);
});

test("the user's own files are shown, and are no difference; a file that git never had is one", () => {
  const root = repository();
  const own = '../../../home/.claude/CLAUDE.md';
  keep(root, {
    [CLAUDE]: [
      claude(root).launch(0, {
        [own]: 'A secret habit.',
        'CLAUDE.md': TREE['CLAUDE.md'],
        'CLAUDE.local.md': 'A secret plan.',
      }),
    ],
    [CODEX]: codex(root, `A secret habit.\n\n--- project-doc ---\n\n${TREE['AGENTS.md']}`, { seconds: 5 }),
  });
  const runs = runsOf(root);
  expect(runs.map(kinds)).toEqual([['added CLAUDE.local.md'], []]);
  expect(runs.map(({ observed }) => observed.sources.length)).toEqual([3, 2]);
  expect(JSON.stringify(runs) + debrief(root).stdout).not.toContain('secret');
});

test('only the main runs of this repository count, in the directory and the time that are asked for', () => {
  const root = repository({ ...TREE, 'inner/.git/HEAD': 'ref: refs/heads/main\n' });
  const rule = TREE['AGENTS.md'];
  const moved = (cwd) => codex(root, rule).map((record) => ({ ...record, payload: { ...record.payload, cwd } }));
  keep(root, {
    'moved/sessions/rollout-old.jsonl': codex(root, rule, { seconds: -3 * 86_400 }),
    'moved/sessions/rollout-api.jsonl': codex(join(root, 'api'), rule),
    'moved/sessions/rollout-sub.jsonl': codex(root, rule, { source: { subagent: {} } }),
    'moved/sessions/rollout-beside.jsonl': moved(`${root}-two`),
    'moved/sessions/rollout-inner.jsonl': moved(join(root, 'inner')),
  });
  const dirsOf = (...args) => runsOf(root, args, { CODEX_HOME: join(homeOf(root), 'moved') }).map(({ cwd }) => cwd);
  expect([dirsOf(), dirsOf('api'), dirsOf('--since', '2d'), dirsOf('--client', 'claude')]).toEqual([
    ['.', 'api'],
    ['api'],
    ['api'],
    [],
  ]);
  expect(debrief(root)).toMatchObject({ status: 0, stdout: expect.stringContaining('No transcript of') });
});

test('a commit that the clone lacks is unknown', () => {
  const root = repository();
  keep(root, { [CODEX]: codex(root, TREE['AGENTS.md'], { commit_hash: 'f'.repeat(40) }) });
  expect(runsOf(root)).toMatchObject([{ commit: null, status: 'unknown' }]);
});

test('a run that names no commit is compared with the one that was checked out when it began', () => {
  const root = repository();
  const first = git(root, 'rev-parse', 'HEAD');
  writeFiles(root, { 'CLAUDE.md': 'A later rule.\n' });
  execFileSync('git', ['commit', '-qam', 'later'], { cwd: root, env: cliEnv({ GIT_COMMITTER_DATE: at(3600) }) });
  keep(root, { [CLAUDE]: [claude(root).launch(0)] });
  expect(runsOf(root)).toMatchObject([{ status: 'agree', commit: { id: first, known_from: 'reflog' } }]);
});

test('the name that a private file gives a sub-agent is not repeated', () => {
  const agent = (name) => `---\nname: ${name}\ndescription: Helps ${name}\n---\nSteps.\n`;
  const root = repository({
    ...TREE,
    '.gitignore': 'mine.md\n',
    '.claude/agents/ours.md': agent('team-plan'),
    '.claude/agents/mine.md': agent('secret-plan'),
  });
  const { launch } = claude(root);
  const addedLines = ['secret-plan', 'team-plan'].map((name) => `- ${name}: Helps ${name} (Tools: *)`);
  keep(root, { [CLAUDE]: [launch(0), { ...launch(1), attachment: { type: 'agent_listing_delta', addedLines } }] });
  const { stdout } = debrief(root, ['--format', 'json']);
  expect(['team-plan', 'agents/mine.md', 'secret'].map((words) => stdout.includes(words))).toEqual([true, true, false]);
});

test('a time is a span, a day or a date', () => {
  const now = new Date(2026, 11, 24, 9, 30).getTime();
  expect(['90m', '2 hours ago', '1w'].map((text) => (now - parseSince(text, now)) / 60_000)).toEqual([90, 120, 10_080]);
  expect(['Yesterday', '2026-12-23'].map((text) => parseSince(text, now))).toEqual(
    Array(2).fill(new Date(2026, 11, 23).getTime()),
  );
  for (const text of ['3', 'last spring', '2026-13-45', '1 month'])
    expect(() => parseSince(text)).toThrow('is not a time');
});

describe('--check', () => {
  useIsolatedMachine();

  test('fails for another version, for a checkout that is behind the release, and for what cannot be seen', async () => {
    const root = committed();
    const old = git(root, 'rev-parse', 'HEAD');
    writeFiles(root, { 'AGENTS.md': '# Rules\n\nUse spaces.\n' });
    commit(root);
    await release(root);
    const check = (files) => {
      keep(root, files);
      const { status, stdout } = debrief(root, ['--check']);
      return [status, stdout.replace(/\s+/g, ' ')];
    };
    const now = '# Rules\n\nUse spaces.\n';
    expect(check({ [CODEX]: codex(root, now) })).toEqual([
      0,
      expect.stringContaining('1 of 1 run got what release ri-'),
    ]);
    expect(check({ [CODEX]: codex(root, now, { version: '0.147.0' }) })).toEqual([
      1,
      expect.stringContaining('The pinned version is 0.177.3'),
    ]);
    expect(check({ [CODEX]: codex(root, '# Rules\n\nUse tabs.\n', { commit_hash: old }) })).toEqual([
      1,
      expect.stringMatching(/Against release ri-\w+: AGENTS.md was sent with another text/),
    ]);
    expect(debrief(root).status).toBe(0);
    expect(check({ [CODEX]: codex(root, now), [CLAUDE]: [claude(root, '2.1.226').prompt(0)] })).toEqual([
      1,
      expect.stringContaining('Of 1 run it is not known'),
    ]);
  });

  test('takes the manifest before the first release, and needs one of the two', () => {
    const root = committed();
    keep(root, { [CODEX]: codex(root, '# Rules\n\nUse tabs.\n', { version: '0.147.0' }) });
    expect(debrief(root, ['--check']).status).toBe(1);
    expect(debrief(repository(), ['--check'])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('needs a release'),
    });
  });

  const GEMINI = '.gemini/tmp/any/chats/session-one.jsonl';
  test.each([
    ['whose first line is damaged', (root) => ({ [CODEX]: ['{"type":', codex(root, 'A rule.')[1]] })],
    ['in a new format', () => ({ '.copilot/session-state/one/events.jsonl': [{ kind: 'begin' }] })],
    ['whose directory has a new key', (root) => ({ [CLAUDE]: [{ dir: root, message: { role: 'user' } }] })],
    ['whose project is not recorded', () => ({ [GEMINI]: [{ startTime: at(0) }] })],
  ])('fails for a transcript %s, which may hold a run of this repository', (_, files) => {
    const root = committed();
    keep(root, files(root));
    const { status, json } = debrief(root, ['--check', '--format', 'json']);
    expect([status, json.incomplete[0]?.detail]).toEqual([1, expect.stringContaining('does not say where it ran')]);
  });

  test('passes over a transcript that holds no conversation', () => {
    const root = committed();
    keep(root, {
      [CLAUDE]: [{ type: 'summary', summary: 'A title' }, { type: 'file-history-snapshot' }],
      '.claude/projects/any/agent-one.jsonl': [{ ...claude(root).prompt(0), isSidechain: true }],
      [CODEX]: [''],
    });
    expect(debrief(root, ['--check', '--format', 'json'])).toMatchObject({ status: 0, json: { incomplete: [] } });
  });

  test('fails when a transcript cannot be read', () => {
    const root = committed();
    keep(root, { [`${CODEX}.zst`]: ['not compressed'] });
    const { status, json } = debrief(root, ['--check', '--format', 'json']);
    expect([status, json.incomplete[0].cause]).toEqual([1, 'unreadable-transcript']);
  });
});
