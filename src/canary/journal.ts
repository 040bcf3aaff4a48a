// What `canary plant` did, written down before it is done. One record to a file, so two runs cannot lose each other's.
import { existsSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Format, readFormat, readStoredFile } from '../storage/format.js';
import { toJson, writeWholeFile } from '../storage/write.js';
import { TOKEN, TOKEN_PREFIX } from '../text/canary-token.js';
import { sha256 } from '../text/hash.js';
import { tryGit } from '../tree/git.js';
import { toViewPath } from '../tree/paths.js';

const OUTSIDE_GIT = '.briefed-canary';

/** One planted file. Paths are relative to the root. */
export interface Planting {
  schema: 'briefed/canary-journal/v1';
  /** With links resolved. */
  path: string;
  /** The names under which it was asked for. */
  names: string[];
  token: string;
  /** The line ends that were put before the canary's line, and the one after it. */
  lead: string;
  eol: string;
  /** Null for a file that did not exist. */
  original: { bytes: number; sha256: string; mtime_ms: number } | null;
  /** The folders that were made for it, outermost first. */
  made: string[];
}

const PLANTING_FORMAT: Format<Planting> = {
  id: 'briefed/canary-journal/v1',
  remedy: `delete it, and any line that holds a ${TOKEN_PREFIX} token, by hand`,
  findFault: ({ token, lead, eol }) =>
    token.match(TOKEN)?.[0] === token && /^(?:\r?\n)*$/.test(lead + eol) ? undefined : 'its line is no canary',
};

export interface CanaryJournal {
  root: string;
  folder: string;
}

/** In a repository the journal lies in git's own folder, where no client looks and no commit takes it along. */
export function findJournal(dir: string): CanaryJournal {
  for (let root = dir; ; root = dirname(root)) {
    if (existsSync(join(root, OUTSIDE_GIT))) return { root, folder: join(root, OUTSIDE_GIT) };
    if (existsSync(join(root, '.git'))) {
      const gitDir = tryGit(toViewPath(root), ['rev-parse', '--absolute-git-dir'])?.replace(/\n$/, '');
      return { root, folder: gitDir ? join(gitDir, 'briefed-canary') : join(root, OUTSIDE_GIT) };
    }
    if (dirname(root) === root) return { root: dir, folder: join(dir, OUTSIDE_GIT) };
  }
}

export function readPlantings({ folder }: CanaryJournal): Planting[] {
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith('.json')) : [];
  const plantings = names
    .map((name) => join(folder, name))
    .map((path) => readFormat(PLANTING_FORMAT, readStoredFile(path), path, 'bad-journal'));
  return plantings.sort((a, b) => (a.path < b.path ? -1 : 1));
}

export function recordPlanting(journal: CanaryJournal, planting: Omit<Planting, 'schema'>): Planting {
  const record: Planting = { schema: PLANTING_FORMAT.id, ...planting };
  writeWholeFile(recordPath(journal, planting.path), toJson(record));
  return record;
}

export function forgetPlanting(journal: CanaryJournal, { path }: Planting): void {
  rmSync(recordPath(journal, path), { force: true });
}

/** Removes the journal once it is empty but for what a killed write left. */
export function closeJournal({ folder }: CanaryJournal): void {
  if (!existsSync(folder)) return;
  for (const name of readdirSync(folder)) if (/^[\da-f]{16}\.json\.\d+$/.test(name)) rmSync(join(folder, name));
  if (readdirSync(folder).length === 0) rmdirSync(folder);
}

function recordPath({ folder }: CanaryJournal, path: string): string {
  return join(folder, `${sha256(path).slice(0, 16)}.json`);
}
