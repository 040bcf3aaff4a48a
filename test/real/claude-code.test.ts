import { expect, test } from 'vitest';
import { runCase } from '../../scripts/differential/case.js';
import { claudeCodeDriver as driver } from '../../src/clients/claude-code/driver.js';
import { parseClient } from '../../src/clients/select.js';
import { installClient } from '../../src/lab/install/install.js';
import { runClient } from '../../src/lab/run.js';
import { withStage } from '../../src/lab/stage.js';
import { readRun } from '../../src/observe/observe.js';
import { layoutWorkspace } from '../../src/tree/layout.js';

const ROOT = { 'CLAUDE.md': 'Root rule.\n' };

test("the client's events give its own reason for each file", async () => {
  const tree = {
    'CLAUDE.md': 'Root rule. @notes.md\n',
    'notes.md': 'Imported rule.\n',
    'a/CLAUDE.md': 'Nested rule.\n',
    '.claude/rules/r.md': '---\npaths: a\n---\nScoped rule.\n',
    'a/f.ts': 'export const neutral = 1;\n',
  };
  const { observation } = await runCase({ name: 'events', tree, target: 'a/f.ts' }, parseClient('claude-code'));
  expect(Object.fromEntries(observation.reports[0].files.map(({ path, reason }) => [path, reason]))).toEqual({
    'CLAUDE.md': 'session_start',
    'notes.md': 'include',
    'a/CLAUDE.md': 'nested_traversal',
    '.claude/rules/r.md': 'path_glob_match',
  });
});

test('each file is measured when the client loads it, and a digest that differs is said', async () => {
  const command = 'sleep 1; echo Added. >> a/CLAUDE.md';
  const workspace = layoutWorkspace({ tree: { ...ROOT, 'a/CLAUDE.md': 'Nested rule.\n', 'a/f.ts': '' } });
  const client = await installClient(driver, parseClient('claude-code').version, {});
  const steps = [
    { kind: 'shell', command },
    { kind: 'read', path: `${workspace.root}/a/f.ts` },
    { kind: 'shell', command: 'sleep 1' },
  ];
  const { reports, run } = await withStage(workspace, {}, async (stage) =>
    readRun(stage, await runClient(stage, { driver, client, cwd: workspace.root, steps })),
  );
  expect(run.reports[1].raw).toContain(`"bytes":${ROOT['CLAUDE.md'].length}`);
  expect(reports[1]).toMatchObject({ name: 'instructions-digests.jsonl', agrees: false, altered: ['a/CLAUDE.md'] });
});

test('a repository that names another provider can still be probed', async () => {
  const env = { CLAUDE_CODE_USE_BEDROCK: '1', ANTHROPIC_BASE_URL: 'http://127.0.0.1:9' };
  const tree = { ...ROOT, '.claude/settings.json': JSON.stringify({ env }) };
  expect((await runCase({ name: 'provider', tree }, parseClient('claude-code'))).verdict).toBe('agree');
});

test.each([
  ['general-purpose', ['CLAUDE.md']],
  ['Explore', []],
])('the %s sub-agent is sent %j', async (agent, expected) => {
  const client = await installClient(driver, '2.1.358');
  const workspace = layoutWorkspace({ tree: ROOT });
  await withStage(workspace, {}, async (stage) => {
    const steps = [{ kind: 'delegate', prompt: 'Say that you are done.', agent }];
    const run = await runClient(stage, { driver, client, cwd: workspace.root, steps });
    const requests = run.exchanges.filter(({ kind }) => kind === 'subagent').map(({ request }) => request);
    expect(requests).toHaveLength(1);
    expect(readRun(stage, run, {}, requests).briefing.sources.map(({ path }) => path)).toEqual(expected);
  });
});
