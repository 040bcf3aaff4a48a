import { describe, expect, test } from 'vitest';
import { explain } from '../../src/index.js';
import { VIRTUAL_ROOT } from '../../src/tree/workspace.js';
import { expandTree, readCases, skill } from '../support/cases.js';
import { predictLayout } from '../support/predict.js';
import { writeRepo } from '../support/repo.js';

const cases = readCases('context');
const fates = ({ context }) => context.map(({ name, status, reason }) => `${name} ${status} ${reason}`);

describe.each(Object.keys(cases[0].observed))('%s', (client) => {
  test.each(cases)('is told the words that were observed for $name', async ({ tree, cwd, observed }) => {
    const dir = `${writeRepo(expandTree(tree, VIRTUAL_ROOT))}/${cwd}`;
    const [{ sources, context }] = (await explain({ dir, client, print: true })).briefings;
    const words = [...sources, ...context].flatMap(
      ({ text = '' }) => text.match(/canary\d+(?:name|desc|tail|body)/g) ?? [],
    );
    // Gemini CLI also sends a listing of folders, so its names prove nothing.
    const told = [...new Set(words)].filter((word) => !(client.startsWith('gemini') && word.endsWith('name')));
    expect(told.sort()).toEqual(observed[client]);
  });
});

test('a hook and a server are named with their scripts, and never run', () => {
  const hooks = {
    SessionStart: [{ hooks: [{ type: 'command', command: '"$CLAUDE_PROJECT_DIR"/tools/prime.sh --all' }] }],
  };
  const { context } = predictLayout('claude-code', {
    '.claude/settings.json': JSON.stringify({ hooks }),
    '.mcp.json': JSON.stringify({
      mcpServers: { db: { command: 'node', args: ['tools/db.js'] }, off: { disabled: true } },
    }),
    'tools/prime.sh': 'exit 1\n',
    'tools/db.js': 'throw 1;\n',
  });
  expect(context).toMatchObject([
    {
      kind: 'hook',
      key: 'hooks.SessionStart',
      status: 'conditional',
      reason: 'program-output',
      inputs: ['tools/prime.sh'],
    },
    { kind: 'server', name: 'db', status: 'conditional', reason: 'program-output', inputs: ['tools/db.js'] },
  ]);
});

test('the budget of the list follows the pinned language model', () => {
  const tree = Object.fromEntries(
    Array.from({ length: 12 }, (_, at) => [`.claude/skills/job${at}/SKILL.md`, skill(`job${at}`, 'word '.repeat(100))]),
  );
  const cut = ({ context }) => context.filter(({ status }) => status === 'truncated').length;
  const [usual, small] = [undefined, 'claude-sonnet-4-5'].map((model) =>
    predictLayout('claude-code@2.1.358', tree, { model }),
  );
  expect([usual.model, cut(usual)]).toEqual(['claude-opus-5-6', 0]);
  expect([small.model, cut(small)]).toEqual(['claude-sonnet-4-5', 9]);
});

test("Codex's sub-agents wait for a search under some language models, and a setting can switch them off", () => {
  const role = {
    '.codex/agents/scout.toml': 'name = "scout"\ndescription = "Looks."\ndeveloper_instructions = "Go."\n',
  };
  const verdict = (model, config = '') => {
    const briefing = predictLayout('codex@0.177.4', { ...role, '.codex/config.toml': config }, { model });
    return [briefing.model, briefing.context[0].status, briefing.context[0].reason];
  };
  expect(verdict()).toEqual(['gpt-6.3-astra', 'listed', 'offered']);
  expect(verdict('gpt-5.5')).toEqual(['gpt-5.5', 'conditional', 'awaits-search']);
  expect(verdict('gpt-5.5', 'agents.enabled = false')).toEqual(['gpt-5.5', 'skipped', 'excluded']);
});

test('a state that was not measured is unknown', () => {
  const tree = { 'AGENTS.md': 'Use tabs.\n', '.agents/skills/ship/SKILL.md': skill('ship') };
  const { sources, context } = predictLayout('pi', tree, { state: 'subagent' });
  expect([...sources, ...context].map(({ reason }) => reason)).toEqual(['unmeasured', 'unmeasured']);
});

test('a documented client gets the skills that its vendor documents, and the rest is unknown', () => {
  const tree = {
    '.cursor/skills/ship/SKILL.md': skill('ship'),
    '.cursor/skills/odd/SKILL.md': skill('another-name'),
    '.claude/agents/scout.md': skill('scout'),
  };
  expect(fates(predictLayout('cursor', tree))).toEqual([
    'ship listed offered',
    'scout unknown undocumented',
    'odd unknown undocumented',
  ]);
});
