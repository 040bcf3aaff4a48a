import { describe, expect, test } from 'vitest';
import { why } from '../../src/index.js';
import { filler } from '../check/support.js';
import { briefed, writeRepo } from '../support/repo.js';

const RULE = 'Never mock the database.';

async function answers(tree, options = {}) {
  const result = await why({
    words: 'never mock the database',
    dir: writeRepo(tree),
    client: 'claude,codex',
    ...options,
  });
  return result.answers.map(
    ({ client, path, line, status, reason }) => `${client} ${path}:${line} ${status} ${reason}`,
  );
}

describe('why', () => {
  test.each([
    ['plain', RULE],
    ['wrapped, with CRLF and a BOM', '\uFEFF- **NEVER**  mock\r\n  the `database`\r\n'],
    ['quoted and linked', '> Never [mock](a.md) the\n> database'],
  ])('finds words that are %s', async (_, text) => {
    expect(await answers({ 'CLAUDE.md': text })).toEqual([
      'claude-code CLAUDE.md:1 loaded discovered',
      'codex CLAUDE.md:1 skipped name-not-read',
    ]);
  });

  test('finds other scripts across a line break, and no word in the middle of another', async () => {
    expect(await answers({ 'AGENTS.md': '不要模拟\n数据库\n' }, { words: '模拟数据库', client: 'codex' })).toHaveLength(
      1,
    );
    expect(await answers({ 'AGENTS.md': RULE }, { words: 'ever mock' })).toEqual([]);
  });

  test('does not advise starting in a directory in which the line is cut', async () => {
    const dir = writeRepo({ 'AGENTS.md': filler(32_768), 'web/AGENTS.md': `${RULE}\n` });
    const [{ remedy, elsewhere }] = (await why({ words: 'never mock', dir, client: 'codex' })).answers;
    expect(elsewhere).toMatchObject([{ reason: 'over-budget', directories: ['web'] }]);
    expect(remedy).toMatch(/^Move at least/);
  });

  test('asks for quotes when the second of two words is no directory', () => {
    const { status, stderr } = briefed(writeRepo({ 'AGENTS.md': RULE }), ['why', 'never', 'mock']);
    expect([status, stderr]).toEqual([2, expect.stringContaining('briefed why "never mock"')]);
  });

  test('answers for the line, not for its file', async () => {
    const long = { 'AGENTS.md': `${RULE}\n${filler(32_768 - 25 - 10)}${RULE}\n${RULE}\n` };
    expect((await answers(long, { client: 'codex' })).map((one) => one.split(' ').slice(2).join(' '))).toEqual([
      'loaded discovered',
      'truncated over-budget',
      'skipped over-budget',
    ]);
    const commented = `Hi\n\n<!-- ${RULE} -->\n`;
    expect(await answers({ 'CLAUDE.md': commented, 'web/CLAUDE.md': commented }, { client: 'claude' })).toEqual([
      'claude-code CLAUDE.md:3 skipped stripped',
      'claude-code web/CLAUDE.md:3 skipped stripped',
    ]);
  });

  test('follows links, imports, scopes and touches', async () => {
    expect(await answers({ 'AGENTS.md': RULE, 'CLAUDE.md': { link: 'AGENTS.md' } })).toEqual([
      'claude-code AGENTS.md:1 loaded discovered',
      'codex AGENTS.md:1 loaded discovered',
    ]);
    const imported = { 'web/CLAUDE.md': '@docs/db.md\n', 'web/docs/db.md': RULE, 'web/a.ts': '' };
    expect(await answers(imported)).toEqual([
      'claude-code web/docs/db.md:1 conditional awaits-directory',
      'codex web/docs/db.md:1 skipped name-not-read',
    ]);
    const rule = { '.claude/rules/db.md': `---\npaths: ["src/**"]\n---\n${RULE}\n`, 'src/a.ts': '' };
    expect(await answers(rule, { client: 'claude' })).toEqual([
      'claude-code .claude/rules/db.md:4 conditional awaits-scope',
    ]);
    expect(await answers(rule, { client: 'claude', target: 'src/a.ts' })).toEqual([
      'claude-code .claude/rules/db.md:4 loaded target-in-scope',
    ]);
  });

  test("tells a skill's description from its body and its files, and reads settings", async () => {
    const tree = {
      '.claude/skills/db/SKILL.md': `---\nname: db\ndescription: ${RULE}\n---\n${RULE}\n`,
      '.claude/skills/db/notes.md': RULE,
      '.codex/config.toml': `model_verbosity = "low"\ndeveloper_instructions = "Be brief.\\n${RULE}"\n`,
    };
    expect((await answers(tree)).filter((one) => !one.includes('skipped')).sort()).toEqual([
      'claude-code .claude/skills/db/SKILL.md:3 loaded offered',
      'claude-code .claude/skills/db/SKILL.md:5 conditional on-request',
      'claude-code .claude/skills/db/notes.md:1 conditional on-request',
      'codex .codex/config.toml:2 loaded configured',
    ]);
  });

  test('gives a remedy that works, and the directories where the answer is another', () => {
    const dir = writeRepo({
      'AGENTS.md': 'Root.\n',
      'CLAUDE.md': 'Root.\n',
      'web/AGENTS.md': `Web.\n${RULE}\n`,
      'docs/old.md': RULE,
    });
    const { stdout, status } = briefed(dir, ['why', 'never mock', '-c', 'claude,codex'], { env: { COLUMNS: '200' } });
    expect(status).toBe(0);
    expect(stdout).toMatch(
      /web\/AGENTS\.md:2\n {2}Never mock the database\.\n {2}no +Claude Code: .*fallback.*\n +→ Create CLAUDE\.md beside it/,
    );
    expect(stdout).toContain('For a launch in web/, it arrives at launch.');
    expect(
      JSON.parse(briefed(dir, ['why', 'never mock', '-c', 'claude', '--format', 'json']).stdout).answers[1],
    ).toMatchObject({
      path: 'docs/old.md',
      remedy: 'Add the line @docs/old.md to the CLAUDE.md in the root.',
    });
  });

  test('offers the nearest lines, and quotes no private file', async () => {
    const dir = writeRepo({
      '.gitignore': 'CLAUDE.local.md\n',
      'AGENTS.md': 'Use tabs.\nDo not use mocks of the databse.\n',
      'CLAUDE.local.md': 'My key is hunter2.\n',
    });
    expect(await why({ dir, words: RULE })).toMatchObject({ answers: [], nearest: [{ path: 'AGENTS.md', line: 2 }] });
    for (const words of ['my key', 'key of mine'])
      expect(JSON.stringify(await why({ dir, words }))).not.toContain('hunter2');
    expect((await why({ dir, words: 'my key', showPrivate: true })).matches[0].text).toBe('My key is hunter2.');
  });

  test('refuses no words, and words without quotes', () => {
    const dir = writeRepo({ 'AGENTS.md': RULE });
    expect(briefed(dir, ['why', ' '])).toMatchObject({ status: 2, stderr: expect.stringContaining('give some words') });
    expect(briefed(dir, ['why', 'never', 'mock', 'the'])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('in quotes'),
    });
  });
});
