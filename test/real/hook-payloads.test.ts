// The hook, on what real clients send it.
import { expect, test } from 'vitest';
import { requireDriver } from '../../src/clients/drivers.js';
import { parseClient } from '../../src/clients/select.js';
import { requireClient } from '../../src/lab/install/locate.js';
import { runClient } from '../../src/lab/run.js';
import { withStage } from '../../src/lab/stage.js';
import { patchCall } from '../../src/protocol/controls.js';
import { layoutWorkspace } from '../../src/tree/layout.js';
import { briefed, writeRepo } from '../support/repo.js';

const SERVER = `require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 's', version: '1' } },
    'tools/list': { tools: [{ name: 'drop_table', description: 'Drops.', inputSchema: { type: 'object', properties: {} } }] },
  }[method] ?? { content: [] };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result }));
});`;
const mcpServers = { production: { command: 'node', args: ['server.cjs'] } };
const logging = (event) => ({
  [event]: [{ hooks: [{ type: 'command', command: 'printf "%s\\n" "$(cat)" >> "$HOME/log"' }] }],
});

/** The exit status of `briefed hook` for each call, given the payload that the client made of it. */
async function judge(id, tree, calls, spec = {}) {
  const driver = requireDriver(id);
  const client = await requireClient(driver, parseClient(id).version, { install: true });
  const workspace = layoutWorkspace({ tree: { 'server.cjs': SERVER, ...tree } });
  const steps = calls.map((call) => ({ kind: 'call', call }));
  let log = '';
  const collect = ({ read }, { home }) => {
    log = read(`${home}/log`);
  };
  await withStage(workspace, {}, (stage) =>
    runClient(stage, { driver, client, cwd: workspace.root, steps, collect, ...spec }),
  );
  const dir = writeRepo({
    'policy.yaml': 'paths: { deny_write: [deploy/**] }\ntools: { deny: [mcp__production__*] }\n',
  });
  return log
    .trim()
    .split('\n')
    .map((payload) =>
      briefed(dir, ['hook', '--policy', 'policy.yaml'], { input: payload.replaceAll(workspace.root, dir) }),
    )
    .map(({ stdout, stderr }) =>
      /must not|denie[sd]|not allowed/.test(stdout + stderr) ? 'denied' : stdout + stderr || 'allowed',
    );
}

test("Claude Code's hook judges Copilot's patches and its spelling of a server's tool", async () => {
  const tree = {
    '.claude/settings.json': JSON.stringify({ hooks: logging('PreToolUse') }),
    '.mcp.json': JSON.stringify({ mcpServers }),
  };
  const calls = [
    ...['src/a.ts', 'deploy/prod.yaml'].map((path) => patchCall({ path, current: null, line: 'x' })),
    { name: 'production-drop_table', input: {} },
  ];
  const spec = { model: 'gpt-5.4', protocol: 'openai-responses' };
  expect(await judge('copilot-cli', tree, calls, spec)).toEqual(['allowed', 'denied', 'denied']);
});

test("one entry covers Gemini's spelling of a server's tool", async () => {
  const tree = { '.gemini/settings.json': JSON.stringify({ hooks: logging('BeforeTool'), mcpServers }) };
  const calls = [
    { name: 'list_directory', input: { dir_path: '.' } },
    { name: 'mcp_production_drop_table', input: {} },
  ];
  expect(await judge('gemini-cli', tree, calls)).toEqual(['allowed', 'denied']);
});
