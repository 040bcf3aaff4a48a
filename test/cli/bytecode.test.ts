import { execFileSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { CLI, cliEnv, tempDir } from '../support/repo.js';

test('bytecode is offered only to the build of Node that made it', () => {
  const dist = join(tempDir(), 'dist');
  cpSync(dirname(CLI), dist, { recursive: true });
  const run = (before, atExit) => {
    const script = `${before}; const { loaded, CACHE_ENDING } = require(process.argv[1]);
      process.on('exit', () => { const [[file, script]] = loaded; ${atExit} });`;
    return execFileSync(process.execPath, ['-e', script, join(dist, 'cli.js'), 'check', '--explain'], {
      env: cliEnv(),
      encoding: 'utf8',
    });
  };
  run('', 'fs.writeFileSync(file + CACHE_ENDING, script.createCachedData())');
  const isOffered = (before) =>
    run(before, 'fs.writeSync(1, String(script.cachedDataRejected !== undefined))').endsWith('true');
  const others = ["Object.defineProperty(process, 'platform', { value: 'aix' })", 'process.execPath = process.argv[1]'];
  expect(['', ...others].map(isOffered)).toEqual([true, false, false]);
});
