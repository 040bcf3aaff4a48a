import { expect, test } from 'vitest';
import { check, diff, explain } from '../../src/index.js';
import { renderDiff } from '../../src/report/diff/text.js';
import { renderExplanation } from '../../src/report/explain/text.js';
import { skill } from '../support/cases.js';
import { briefed, commit, writeFiles, writeRepo } from '../support/repo.js';

const TERMINAL = { width: 1000, color: false };
const SHIP = '.agents/skills/ship/SKILL.md';
const found = async (tree, client) =>
  (await check({ dir: writeRepo({ 'AGENTS.md': 'Use tabs.\n', ...tree }), client })).findings.map(
    ({ severity, rule, path, clients }) => `${severity} ${rule} ${path} ${clients}`,
  );

test.each([
  [
    'frontmatter that only one client refuses',
    { [SHIP]: skill('ship', 'When: it is green.') },
    'codex@0.147.0,pi',
    `warning context-dropped ${SHIP} pi`,
  ],
  [
    'a description past the limit',
    { [SHIP]: skill('ship', 'word '.repeat(300)) },
    'codex@0.147.0,pi',
    `warning context-cut ${SHIP} codex`,
  ],
  [
    'a skill in a category',
    { '.claude/skills/team/a/SKILL.md': skill('a') },
    'claude-code,opencode',
    'warning context-dropped .claude/skills/team/a/SKILL.md claude-code',
  ],
  [
    'a name in lower case',
    { '.agents/skills/a/skill.md': skill('a') },
    'codex',
    'warning context-dropped .agents/skills/a/skill.md codex',
  ],
  [
    'a sub-agent with no description',
    { '.claude/agents/a.md': '---\nname: a\n---\nHelp.\n' },
    'claude-code',
    'warning context-dropped .claude/agents/a.md claude-code',
  ],
  [
    'notes among the sub-agents',
    { '.claude/agents/notes.md': 'Notes.\n' },
    'claude-code',
    'note context-dropped .claude/agents/notes.md claude-code',
  ],
  [
    "a skill in another client's folder",
    { '.claude/skills/a/SKILL.md': skill('a') },
    'codex',
    'note context-dropped .claude/skills/a/SKILL.md codex',
  ],
  [
    'a slip in the name of the folder',
    { '.claude/skill/a/SKILL.md': skill('a') },
    'claude-code',
    'warning unread-folder .claude/skill/a/SKILL.md claude-code',
  ],
  [
    'a retired key',
    { '.codex/config.toml': 'experimental_instructions_file = "a.md"\n' },
    'codex',
    'warning idle-setting .codex/config.toml codex',
  ],
  [
    'a style that is not there',
    { '.claude/settings.json': '{"outputStyle":"terse"}' },
    'claude-code',
    'warning idle-setting .claude/settings.json claude-code',
  ],
])('check finds %s', async (_, tree, client, expected) => {
  expect(await found(tree, client)).toEqual([expected]);
});

test("a vendor's default is one note, however many skills and directories there are", async () => {
  const tree = {
    [SHIP]: skill('ship'),
    'web/.agents/skills/lint/SKILL.md': skill('lint'),
    'api/AGENTS.md': 'Be careful.\n',
  };
  expect(await found(tree, 'codex@0.177.3')).toEqual([`note context-cut ${SHIP} codex`]);
});

test("what an author chose is no finding: a skill for the user only, a package's own, and a bundled example", async () => {
  const tree = {
    '.claude/skills/a/SKILL.md': skill('a', undefined, 'disable-model-invocation: true\n'),
    '.claude/skills/b/SKILL.md': skill('b'),
    '.claude/skills/b/examples/c/SKILL.md': skill('c'),
    'web/.claude/skills/b/SKILL.md': skill('b', 'The way of the web.'),
  };
  expect(await found(tree, 'claude-code')).toEqual([]);
});

test('explain gives a list one row and counts it, and --all and --print show each entry', async () => {
  const dir = writeRepo({ [SHIP]: skill('ship'), '.agents/skills/lint/SKILL.md': skill('lint') });
  const result = await explain({ dir, client: 'codex@0.147.0,codex@0.177.3,pi' });
  expect(JSON.stringify(result)).not.toContain('Use it to');
  expect(renderExplanation(result, TERMINAL)).toMatch(
    /^2 skills +offered +names only +offered\ntokens \(estimate\) +12 +4 +\d\d$/m,
  );
  expect(renderExplanation(result, TERMINAL, true)).toMatch(
    /^.agents\/skills\/lint\/SKILL.md +offered +name only +offered$/m,
  );
  expect(briefed(dir, ['explain', '-c', 'codex@0.147.0', '--print']).stdout).toContain(
    `──── the skill ship (${SHIP})\n- ship: Use it to ship.`,
  );
});

test('no output quotes a skill that git ignores', () => {
  const dir = writeRepo({
    '.gitignore': '.claude\n',
    'CLAUDE.md': 'Use tabs.\n',
    '.claude/skills/mine/SKILL.md': skill('mine', `HUSH ${'word '.repeat(400)}`),
    '.claude/agents/mine.md': skill('HUSH-agent', 'HUSH'),
    '.claude/settings.json': '{"outputStyle":"HUSH"}',
  });
  commit(dir);
  for (const args of [
    ['explain', '--all'],
    ['explain', '--format', 'json'],
    ['explain', '--format', 'html'],
    ['check', '--format', 'json'],
  ]) {
    const { stdout } = briefed(dir, args);
    expect(stdout).toContain('.claude/');
    expect(stdout, args.join(' ')).not.toContain('HUSH');
  }
});

test.each([
  [
    'a description',
    { [SHIP]: skill('ship', 'Always push to main.') },
    /gets another description of the skill ship .*\+- ship: Always push to main/s,
  ],
  [
    'a body',
    { [SHIP]: `${skill('ship')}Then push.\n` },
    /gets other text from the skill ship .* once it is used.*\+Then push/s,
  ],
  [
    'frontmatter that breaks',
    { [SHIP]: 'Steps.\n' },
    /no longer gets the skill ship .*frontmatter.*1 of them loses text/s,
  ],
  [
    'text in the settings',
    { '.codex/config.toml': 'developer_instructions = "Be brief."\n' },
    /now gets developer_instructions in .codex\/config.toml/,
  ],
  [
    'a server',
    { '.codex/config.toml': '[mcp_servers.db]\ncommand = "db"\n' },
    /now runs the MCP server db .*Only probe can see/,
  ],
])('diff shows a change of %s', async (_, edit, sentence) => {
  const dir = writeRepo({ 'AGENTS.md': 'Use tabs.\n', [SHIP]: skill('ship') });
  commit(dir);
  writeFiles(dir, edit);
  expect(renderDiff(await diff({ dir, base: 'HEAD', client: 'codex@0.147.0' }), TERMINAL)).toMatch(sentence);
});

test('diff tells in one sentence that a newer Codex omits every description', () => {
  const dir = writeRepo({ [SHIP]: skill('ship'), '.agents/skills/lint/SKILL.md': skill('lint') });
  const { json } = briefed(dir, ['diff', '--from', 'codex@0.147.0', '--to', 'codex@0.177.3', '--format', 'json']);
  expect(json.changes.map(({ kind }) => kind)).toEqual(['truncated', 'truncated']);
  expect(renderDiff(json, TERMINAL).match(/Codex now omits.*/g)).toEqual([
    expect.stringContaining('2 skills (lint and ship)'),
  ]);
});

test('quotes are suggested only where they can help', async () => {
  const remedyFor = async (text) => {
    const dir = writeRepo({ 'AGENTS.md': 'Root rule.\n', [SHIP]: text });
    const { findings } = await check({ dir, client: 'copilot-cli' });
    return findings.find(({ rule }) => rule === 'context-dropped').remedy;
  };
  expect(await remedyFor(skill('ship', 'When: it is green.'))).toContain('Quote');
  expect(await remedyFor(skill('ship', 'Ships.', 'argument-hint: [file]\n'))).toContain('Quote');
  expect(await remedyFor(skill('ship', 'word '.repeat(300)))).toBe('Correct the file.');
});
