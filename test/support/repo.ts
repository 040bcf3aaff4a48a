import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { layoutNodes } from '../../src/tree/layout.js';
import { toViewPath } from '../../src/tree/paths.js';
import { writeNodes } from '../../src/tree/write-nodes.js';
import { linkClients } from './cache.js';
import { fitting } from './schemas.js';

export const PROJECT = fileURLToPath(new URL('../..', import.meta.url));
export const CLI = join(PROJECT, 'dist/cli.js');

/** A folder that is removed when the running test ends. */
export function tempDir() {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'briefed-test-')));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  return dir;
}

/** Writes a layout to a temporary folder and returns its root. `rest` holds the layout's other fields. */
export function writeRepo(tree, rest = {}) {
  const root = join(tempDir(), 'above', 'parent', 'repo');
  mkdirSync(homeOf(root));
  writeNodes(layoutNodes({ tree, ...rest }, toViewPath(root), toViewPath(homeOf(root))));
  return root;
}

/** The home directory that belongs to a repository from `writeRepo`. */
export function homeOf(root) {
  return join(root, '../../../home');
}

/** Adds or replaces files. */
export function writeFiles(root, tree) {
  writeNodes(layoutNodes({ tree, git: [] }, toViewPath(root), '/'));
}

const GIT_ENV = {
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_AUTHOR_NAME: 'test',
  GIT_AUTHOR_EMAIL: 'test@example.invalid',
  GIT_COMMITTER_NAME: 'test',
  GIT_COMMITTER_EMAIL: 'test@example.invalid',
};

export function git(root, ...args) {
  return execFileSync('git', args, {
    cwd: root,
    env: { PATH: process.env.PATH, ...GIT_ENV },
    encoding: 'utf8',
    stdio: 'pipe',
  }).trim();
}

/** Commits everything and returns the commit. */
export function commit(root, message = 'change') {
  git(root, 'add', '-A');
  git(root, 'commit', '-q', '--allow-empty', '-m', message);
  return git(root, 'rev-parse', 'HEAD');
}

/** A cache with the clients of this test file's, and with no trial or fact. */
export function newCache() {
  return linkClients(tempDir(), process.env.BRIEFED_CACHE_DIR);
}

/** The environment of a test's commands: nothing of this machine's but PATH. */
export function cliEnv(env = {}) {
  const { PATH, BRIEFED_CACHE_DIR } = process.env;
  return { PATH, HOME: '/nonexistent', BRIEFED_CACHE_DIR, ...GIT_ENV, ...env };
}

/** Runs the built command. `json` is its parsed stdout, which must fit the schema that it names. */
export function briefed(cwd, args, { env = {}, input = undefined, cli = CLI } = {}) {
  const options = { cwd, env: cliEnv(env), input, encoding: 'utf8', maxBuffer: 1 << 28 };
  const { status, stdout, stderr } = spawnSync(process.execPath, [cli, ...args], options);
  return {
    status,
    stdout,
    stderr,
    get json() {
      if (!stdout) throw new Error(`no output (exit ${status}): ${stderr}`);
      return fitting(JSON.parse(stdout));
    },
  };
}
