// What a fresh clone needs before anything else runs. It imports nothing that has to be installed.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));

/** Runs a program to its end, and ends this process too if it fails. */
export function runOrExit(command, args, options = {}) {
  const { status, error } = spawnSync(command, args, { cwd: root, stdio: 'inherit', ...options });
  if (error) console.error(`cannot run ${command}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 2);
}

/** Set-up writes to stderr, so that stdout holds only the result. */
const stdio = ['ignore', 2, 2];

/** Installs the locked dependencies of a package, unless its last install included `sign`. */
function installUnless(sign, dir, flags = []) {
  if (['.package-lock.json', sign].every((name) => existsSync(join(dir, 'node_modules', name)))) return;
  console.error('Installing dependencies (first run only)...');
  const args = ['ci', ...flags, '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'];
  runOrExit('npm', args, { cwd: dir, stdio, shell: process.platform === 'win32' });
}

/** Installs what the build needs, or what the package in `dir` needs. */
export function install(dir = root) {
  installUnless('.bin', dir);
}

/** Also installs what `tools/package.json` lists for tests, lint and generated files. */
export function installTools() {
  installUnless('briefed-tools', root, ['--workspaces', '--include-workspace-root']);
}

export function installAndBuild() {
  install();
  runOrExit(process.execPath, ['scripts/build.mjs'], { stdio });
}
