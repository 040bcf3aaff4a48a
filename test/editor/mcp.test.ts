import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished, test } from 'vitest';
import { briefed, CLI, cliEnv, commit, git, writeFiles, writeRepo } from '../support/repo.js';

async function connect(more = {}) {
  const root = writeRepo({
    'AGENTS.md': 'Use tabs.\n',
    'web/AGENTS.md': 'Never mock the database.\n',
    'web/a.ts': '',
    ...more,
  });
  commit(root);
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp'], cwd: join(root, 'web'), env: cliEnv() }),
  );
  onTestFinished(() => client.close());
  const call = async (name, options = {}) => {
    const { content, ...rest } = await client.callTool({ name, arguments: options });
    return { text: content[0].text, ...rest };
  };
  return { root, client, call };
}

test('four tools that only read give the results of their commands', async () => {
  const { root, client, call } = await connect();
  const { tools } = await client.listTools();
  expect(tools.map(({ name, annotations }) => [name, annotations.readOnlyHint])).toEqual(
    ['explain', 'why', 'check', 'diff'].map((name) => [name, true]),
  );
  writeFiles(root, { 'AGENTS.md': 'Read [this](gone.md).\n' });
  const same = [
    [
      'explain',
      { dir: 'web', target: 'web/a.ts', client: 'codex' },
      ['web', '--target', 'web/a.ts', '--client', 'codex'],
    ],
    ['why', { words: 'never mock' }, ['never mock']],
    ['check', {}, []],
    ['diff', {}, ['--base', 'HEAD']],
  ];
  for (const [name, options, args] of same) {
    const { structuredContent } = await call(name, { ...options, format: 'json' });
    expect(structuredContent).toEqual(briefed(root, [name, ...args, '--format', 'json']).json);
    expect((await call(name, options)).text).toContain('AGENTS.md');
  }
  expect(git(root, 'status', '--porcelain')).toBe('M AGENTS.md');
});

test('each call sees the edit that was made before it', async () => {
  const { root, call } = await connect();
  expect((await call('check')).text).not.toContain('stale-path');
  writeFiles(root, { 'AGENTS.md': 'Read [this](gone.md).\n' });
  expect((await call('check')).text).toContain('stale-path');
});

test('a place outside the repository is refused, and so is an option that writes or reveals', async () => {
  const { call } = await connect({ '../other/AGENTS.md': 'Not ours.\n', out: { link: '../other' } });
  for (const options of [{ dir: '../other' }, { dir: 'out' }, { dir: '/' }, { target: 'out/AGENTS.md' }])
    expect(await call('explain', options)).toMatchObject({
      isError: true,
      text: expect.stringContaining('outside the repository'),
    });
  for (const options of [{ fix: true }, { showPrivate: true }])
    expect((await call('check', options)).isError).toBe(true);
  expect(await call('diff', { base: 'nowhere' })).toMatchObject({
    isError: true,
    text: expect.stringContaining('nowhere'),
  });
});

test('why does not quote a private file', async () => {
  const { call } = await connect({
    '.gitignore': 'CLAUDE.local.md\n',
    'CLAUDE.local.md': 'The staging password is hunter2.\n',
  });
  const { text } = await call('why', { words: 'staging password' });
  expect(text).toContain('CLAUDE.local.md:1');
  expect(text).not.toContain('hunter2');
});
