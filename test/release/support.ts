import {
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, vi } from 'vitest';
import { releasePromote } from '../../src/api/release.js';
import { clientFolder, RECORD_NAME } from '../../src/lab/install/installed.js';
import { findOnPath } from '../../src/lab/process.js';
import { sha256 } from '../../src/text/hash.js';
import { cliEnv, commit, tempDir, writeFiles, writeRepo } from '../support/repo.js';
import { releaseQualify, standIn } from './stand-in.js';

export const MANIFEST = '.agent-release.yaml';
export const LOCK = '.agent-release.lock';

const WAIVERS = {
  compliance: 'no model',
  task_outcome: 'no model',
  enforcement: 'no control',
  delivery: { reason: 'the older version reads no AGENTS.md', clients: ['claude_code'] },
  approvals: 'alone',
};

/** A manifest that pins Codex and Claude Code. `required` names the waivers to leave out. */
export function manifest({ claude = '2.1.226', more = '', required = [], owners = [] } = {}) {
  const waived = Object.entries(WAIVERS).filter(([name]) => !required.includes(name));
  return `schema: repo-instructions/v1
repository:
  owners: ${JSON.stringify(owners)}
execution_classes:
  - { id: top, target_path: README.md }
  - { id: web, cwd: web }
clients:
  codex:
    version: "0.177.3"
  claude_code:
    version: "${claude}" # the team's version
canaries: [truncation-tail]
trials: 1
policy:
  waive: ${JSON.stringify(Object.fromEntries(waived))}
${more}`;
}

export const TREE = {
  'AGENTS.md': '# Rules\n\nUse tabs.\n',
  'web/AGENTS.md': '# Web\n\nLeave generated files alone.\n',
  'README.md': 'A project.\n',
  [MANIFEST]: manifest(),
};

/** Gives each test a cache of make-believe clients, a PATH with only git on it, and no git settings of the user's. */
export function useIsolatedMachine() {
  const git = findOnPath('git');
  beforeEach(() => {
    const dir = tempDir();
    symlinkSync(git, join(dir, 'git'));
    for (const [name, value] of Object.entries({ ...cliEnv(), PATH: dir, BRIEFED_CACHE_DIR: join(dir, 'cache') }))
      vi.stubEnv(name, value);
    for (const spec of ['codex@0.177.3', 'claude-code@2.1.226', 'claude-code@2.1.358']) install(spec);
    Object.assign(standIn, { tamper: null, runs: 0 });
    return () => vi.unstubAllEnvs();
  });
}

/** Puts a file in the cache that passes for a client, and returns its path. */
export function install(spec, content = spec) {
  const [client, version] = spec.split('@');
  const folder = clientFolder(client, version);
  const origin = { kind: 'npm', source: spec, integrity: null };
  const record = { schema: 'briefed/install/v1', client, version, executable: 'program', sha256: sha256(content) };
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'program'), content);
  writeFileSync(
    join(folder, RECORD_NAME),
    JSON.stringify({ ...record, code: null, installed_at: null, runtime: { kind: 'native' }, origin }),
  );
  return join(folder, 'program');
}

export function committed(tree = {}) {
  const dir = writeRepo({ ...TREE, ...tree });
  commit(dir);
  return dir;
}

/** Null removes a path. */
export function edit(dir, tree) {
  for (const path of Object.keys(tree)) {
    const isReplaced =
      typeof tree[path] !== 'string' || !lstatSync(join(dir, path), { throwIfNoEntry: false })?.isFile();
    if (isReplaced) rmSync(join(dir, path), { recursive: true, force: true });
  }
  writeFiles(dir, Object.fromEntries(Object.entries(tree).filter(([, content]) => content !== null)));
}

export function change(dir, tree) {
  edit(dir, tree);
  return commit(dir);
}

export async function qualify(dir) {
  const result = await releaseQualify({ dir });
  expect(result.refusals).toEqual([]);
  return result;
}

/** Qualifies and promotes what is committed, commits the result, and returns the release's id. */
export async function release(dir) {
  await qualify(dir);
  const { refusals, release_id } = await releasePromote({ dir, all: true });
  expect(refusals).toEqual([]);
  commit(dir);
  return release_id;
}

export async function released(tree = {}) {
  const dir = committed(tree);
  return { dir, id: await release(dir) };
}

export function read(dir, path) {
  return existsSync(join(dir, path)) ? readFileSync(join(dir, path), 'utf8') : null;
}

export const codes = ({ refusals }) => refusals.map(({ code }) => code);

/** Every file and link, but those under the names in `without`. */
export function contents(dir, without = ['.git', '.evidence']) {
  const visit = (folder) =>
    readdirSync(join(dir, folder), { withFileTypes: true }).flatMap((entry) => {
      const path = folder + entry.name;
      if (without.includes(path)) return [];
      if (entry.isDirectory()) return visit(`${path}/`);
      return [[path, entry.isSymbolicLink() ? { link: readlinkSync(join(dir, path)) } : read(dir, path)]];
    });
  return Object.fromEntries(visit(''));
}

export const USER_FILES = ['.git', '.evidence', '.agent-release', LOCK];

export function copyOf(dir) {
  const copy = join(tempDir(), 'repo');
  cpSync(dir, copy, { recursive: true, verbatimSymlinks: true });
  return copy;
}
