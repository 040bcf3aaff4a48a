// Runs before the tests. Many of them start briefed with an empty home, where npm knows nothing of the user's registry.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { cacheDirectory } from '../../src/storage/scratch.js';

const OLDER = [
  'codex@0.147.0',
  'codex@0.177.3',
  'claude-code@2.1.226',
  'claude-code@2.1.319',
  'gemini-cli@0.54.4',
  'copilot-cli@1.0.78',
];

export function setup(project) {
  // In this repository, `all` would mean the versions that its manifest pins, and not the newest.
  const cwd = mkdtempSync(join(tmpdir(), 'briefed-install-'));
  try {
    const cli = join(import.meta.dirname, '../../dist/cli.js');
    execFileSync(process.execPath, [cli, 'clients', 'install', 'all', ...OLDER], { cwd, stdio: 'inherit' });
    project.provide('clientsCache', cacheDirectory());
  } finally {
    rmSync(cwd, { recursive: true });
  }
}
