import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { probe } from '../../src/api/probe.js';
import { codexLoader } from '../../src/clients/codex/loader.js';
import { renderProbes } from '../../src/report/probe.js';
import { expandTree, readCases, skill } from '../support/cases.js';
import { writeFiles, writeRepo } from '../support/repo.js';

const TERMINAL = { width: 1000, color: false };
const reports = new Map(readCases('reports').map((report) => [report.name, report]));
const names = ({ observed }) => observed.context.map(({ name }) => name).sort();
const TREE = {
  'AGENTS.md': 'Root rule for everyone.\n',
  'CLAUDE.md': 'Root rule for Claude.\n',
  'web/CLAUDE.md': 'Web rule.\n',
  'web/a.ts': 'export const neutral = 1;\n',
  '.agents/skills/ship/SKILL.md': skill('ship'),
  '.claude/skills': { link: '../.agents/skills' },
  '.claude/agents/scout.md': skill('scout'),
};

test.each(['codex@0.147.0', 'codex@0.177.3', 'claude-code', 'copilot-cli', 'gemini-cli', 'opencode', 'pi'])(
  '%s is offered the skill that was predicted',
  async (client) => {
    const [result] = (await probe({ dir: writeRepo(TREE), client, install: true })).probes;
    expect(result.status).toBe('agree');
    expect(names(result)).toContain('ship');
  },
);

test.each([
  [
    'session-hook-output-cut',
    /output of the hook SessionStart \(notes\/primer.md\) is cut at [\d,]+ of 12,36\d bytes.*import the text from CLAUDE.md/,
  ],
  [
    'mcp-server-instructions-cut',
    /instructions of the MCP server ledger \(tools\/guide.txt\) are cut at 4,096 of 5,911 bytes.*Shorten them/,
  ],
  ['codex-instructions-file-replaces-base', /.codex\/house.md.*language model asked for: gpt-6.3-astra/s],
  ['auto-memory-index-cut', /memory\/MEMORY.md: .*cut from/],
  ['opencode-agent-prompt-repeats-agents-md', /AGENTS.md .*agent.mentor.prompt in opencode.json: 26 B/s],
  ['plugin-rules-never-load', /market\/kit\/skills\/notes\/SKILL.md/],
])('probe agrees on the report %s, and shows what arrived', async (name, shown) => {
  const { tree, client } = reports.get(name);
  const dir = writeRepo({});
  writeFiles(dir, expandTree(tree, dir));
  const result = await probe({ dir, client, install: true });
  expect(renderProbes(result, TERMINAL)).toMatch(shown);
  expect(result.probes[0].status).toBe('agree');
});

test.each([
  ['codex', 'compacted', ['ship']],
  ['codex', 'subagent', ['ship']],
  ['claude-code', 'compacted', ['scout', 'ship']],
  ['claude-code', 'subagent', ['ship']],
])('%s keeps what was predicted in the state %s', async (client, state, kept) => {
  const dir = writeRepo(TREE);
  const [result] = (await probe({ dir, client, state, target: `${dir}/web/a.ts`, install: true })).probes;
  expect([result.status, names(result)]).toEqual(['agree', kept]);
});

test('a compaction that the repository causes ends the run', async () => {
  const dir = writeRepo({ ...TREE, '.codex/config.toml': 'model_auto_compact_token_limit = 1\n' });
  const [{ requests, fault }] = (await probe({ dir, client: 'codex', target: `${dir}/web/a.ts`, install: true }))
    .probes;
  expect(fault?.kind).not.toBe('timed-out');
  expect(requests.length).toBeLessThan(10);
});

test('probe asks for the pinned language model, and passes on what the client complains of', async () => {
  const manifest =
    'schema: repo-instructions/v1\nclients:\n  codex: { version: "0.177.3", requested_model: gpt-5.5 }\n';
  const dir = writeRepo({ ...TREE, '.agents/skills/bad/SKILL.md': 'Steps.\n', '.agent-release.yaml': manifest });
  const [{ observed, complaints }] = (await probe({ dir, install: true })).probes;
  expect(observed.model).toBe('gpt-5.5');
  expect(complaints).toEqual([expect.stringMatching(/^failed to load skill .agents\/skills\/bad\/SKILL.md/)]);
});

test('probe cannot agree while text arrives that was not predicted', async () => {
  const dir = writeRepo({ ...TREE, '.codex/config.toml': 'developer_instructions = "Be brief."\n' });
  const { launch } = codexLoader;
  codexLoader.launch = (context, ledger) => {
    const session = launch(context, ledger);
    ledger.context.length = 0;
    return session;
  };
  try {
    const [{ status, context_differences }] = (await probe({ dir, client: 'codex', install: true })).probes;
    expect(status).toBe('disagree');
    expect(context_differences.map(({ kind, after }) => `${kind} ${after.name}`)).toEqual([
      'added ship',
      'added developer_instructions',
    ]);
  } finally {
    codexLoader.launch = launch;
  }
});

test('a server that npx would have to download does not hold up the client', async () => {
  const mcpServers = { docs: { command: 'npx', args: ['-y', 'briefed-no-such-server'] } };
  const dir = writeRepo({ 'AGENTS.md': TREE['AGENTS.md'], '.mcp.json': JSON.stringify({ mcpServers }) });
  const [result] = (await probe({ dir, client: 'copilot-cli', timeout: 50, install: true })).probes;
  expect(result.status).toBe('agree');
});

test("a copy of one of the client's own skills, in a folder that it does not read, is not taken to be sent", async () => {
  const installed = `${process.env.BRIEFED_CACHE_DIR}/clients/gemini-cli/0.72.0/node_modules/@google/gemini-cli`;
  const own = readFileSync(`${installed}/bundle/builtin/skill-creator/SKILL.md`, 'utf8');
  const dir = writeRepo({ 'GEMINI.md': 'Root rule.\n', '.claude/skills/skill-creator/SKILL.md': own });
  const [result] = (await probe({ dir, client: 'gemini-cli@0.72.0' })).probes;
  expect([result.status, names(result)]).toEqual(['agree', []]);
});
