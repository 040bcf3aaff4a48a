// Runs the `sh` blocks of each guide, in order, in a small repository. Some of them start real clients.
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CLI, cliEnv, commit, tempDir, writeRepo } from '../support/repo.js';

const guides = readdirSync('docs')
  .filter((name) => name.endsWith('.md'))
  .map((name) => [
    name,
    [...readFileSync(`docs/${name}`, 'utf8').matchAll(/^```sh\n([\s\S]*?)^```/gm)].map(([, block]) => block).join(''),
  ])
  .filter(([, script]) => script !== '');

test.each(guides)('the commands in %s run', (_, script) => {
  const root = writeRepo({
    'AGENTS.md': '# Rules\n\nKeep each change small.\n',
    'README.md': '# Shop\n',
    'src/app.ts': 'export const shop = true;\n',
  });
  commit(root);
  const bin = tempDir();
  symlinkSync(CLI, join(bin, 'briefed'));
  const env = cliEnv({ PATH: `${bin}:${process.env.PATH}`, HOME: tempDir() });
  const { status, stdout, stderr } = spawnSync('bash', ['-e', '-x', '-c', script], {
    cwd: root,
    env,
    encoding: 'utf8',
  });
  expect(status, `${stdout.slice(-2000)}\n${stderr.slice(-2000)}`).toBe(0);
});
