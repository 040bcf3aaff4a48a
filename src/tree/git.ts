import { spawnSync } from 'node:child_process';
import { BriefedError, errorCode, orRefusal } from '../errors.js';
import { child, toNativePath } from './paths.js';
import type { FileView } from './view.js';

export const LINK_MODE = '120000';
export const SUBMODULE_MODE = '160000';
export const EXECUTABLE_MODE = '100755';

const MAX_OUTPUT_BYTES = 1024 * 1024 * 1024;
/** Left to itself, git flushes a pipe after every record. */
const OWN_VARIABLES = { GIT_FLUSH: '0', GIT_OPTIONAL_LOCKS: '0', GIT_TERMINAL_PROMPT: '0', LC_ALL: 'C' };
/**
 * A partial clone would otherwise fetch the objects that it lacks. An older git does not know the first variable, and
 * the second overrules any `protocol.*.allow` in the configuration.
 */
const OFFLINE = { GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: 'none' };
/** A git hook exports these for its own repository. They would redirect a command meant for another. */
const REDIRECTING_VARIABLES = ['GIT_DIR', 'GIT_WORK_TREE', 'GIT_INDEX_FILE', 'GIT_COMMON_DIR', 'GIT_PREFIX'];

/** Whether the root has a `.git`. That does not show that git can read it. */
export function isInGit({ view, root }: { view: FileView; root: string }): boolean {
  return view.exists(child(root, '.git'));
}

/** Runs git in a directory given as a view path, and returns its output. It throws when git fails. */
export function git(dir: string, args: readonly string[], input?: string): Buffer {
  return runGit(dir, args, { input }).stdout;
}

/** `git`, or a function that remembers its answers. */
export type AskGit = typeof git;

/** Like `git`, with its warnings. `alsoFine` is an exit code that is an answer, as 1 is for `check-ignore`. */
export function runGit(
  dir: string,
  args: readonly string[],
  { input, alsoFine = 0 }: { input?: string; alsoFine?: number } = {},
): { stdout: Buffer; stderr: Buffer } {
  // A repository's own configuration can name a program as its file monitor.
  const result = spawnSync('git', ['-c', 'core.fsmonitor=false', ...args], {
    cwd: toNativePath(dir),
    env: environment(),
    input,
    maxBuffer: MAX_OUTPUT_BYTES,
    windowsHide: true,
  });
  if (result.status === 0 || result.status === alsoFine) return result;
  // A git that gives up before it has read all its input breaks the pipe, and its own message says why.
  if (result.error && errorCode(result.error) !== 'EPIPE') {
    const cause = errorCode(result.error) === 'ENOENT' ? 'it is not on PATH' : result.error.message;
    throw new BriefedError('git-unavailable', `cannot run git: ${cause}`);
  }
  const said = result.stderr
    .toString()
    .trim()
    .split('\n')[0]
    ?.replace(/^(fatal|error): /, '');
  const cause = said?.includes('dubious ownership')
    ? 'it belongs to another user; if you trust it, name it in git config --global --add safe.directory'
    : said;
  throw new BriefedError(
    'git-failed',
    `git ${args.find((arg) => /^[a-z][a-z-]*$/.test(arg)) ?? args[0]} failed in ${toNativePath(dir)}: ${cause || `exit ${result.status}`}`,
  );
}

function environment(): NodeJS.ProcessEnv {
  const env: NodeJS.ProcessEnv = { ...process.env, ...OWN_VARIABLES, ...OFFLINE };
  for (const name of REDIRECTING_VARIABLES) delete env[name];
  return env;
}

/** Like `git`, as text, but null when git is absent or fails. */
export function tryGit(dir: string, args: readonly string[], input?: string, ask: AskGit = git): string | null {
  const output = orRefusal(() => ask(dir, args, input));
  return output instanceof BriefedError ? null : output.toString();
}

/** The folders that `ls-files --others` passed over, by its warnings. They are relative to where it ran. */
export function unopenedFolders(warnings: Buffer): string[] {
  const found = warnings.toString().matchAll(/^warning: could not open directory '(.*?)\/?': Permission denied$/gms);
  return [...found].map((match) => match[1] as string);
}

/** Splits the output of a git command that was given `-z`. */
export function splitRecords(output: Buffer | string): string[] {
  return output.toString().split('\0').filter(Boolean);
}

/** A file, link or submodule that git holds. Its path is relative to the root. */
export interface GitEntry {
  mode: string;
  id: string;
  path: string;
}

export interface IndexEntry extends GitEntry {
  /** Marked skip-worktree or assume-unchanged, so that git does not look at what the disk holds. */
  isUnwatched: boolean;
}

/** What the index holds, at `paths` and below them or else everywhere. */
export function listIndex(root: string, paths: readonly string[] = []): IndexEntry[] {
  const listing = git(root, ['--literal-pathspecs', 'ls-files', '-z', '-v', '--stage', '--', ...paths]);
  return splitRecords(listing).map((record) => ({
    ...parseEntry(record.slice(2), 1),
    isUnwatched: /^[Ssh]/.test(record),
  }));
}

/** What a commit holds. */
export function listCommit(root: string, commit: string): GitEntry[] {
  return splitRecords(git(root, ['ls-tree', '-r', '-z', '--full-tree', commit])).map((record) => parseEntry(record, 2));
}

/** Reads `<fields>\t<path>`, where the mode is the first field and the object id is at `idField`. */
function parseEntry(record: string, idField: number): GitEntry {
  const tab = record.indexOf('\t');
  const fields = record.slice(0, tab).split(' ');
  return { mode: fields[0] ?? '', id: fields[idField] ?? '', path: record.slice(tab + 1) };
}

/** The commit that a revision names. */
export function resolveCommit(root: string, revision: string): string {
  const commit = tryGit(root, ['rev-parse', '--verify', '--quiet', '--end-of-options', `${revision}^{commit}`]);
  if (commit) return commit.trim();
  throw new BriefedError('unknown-revision', `git knows no commit named "${revision}"${adviseOn(root, revision)}`);
}

/** How to get at a revision that git does not know, as the end of a message. */
function adviseOn(root: string, revision: string): string {
  // This call throws git's own complaint when the repository cannot be read at all.
  const isShallow = git(root, ['rev-parse', '--is-shallow-repository']).toString().trim() === 'true';
  if (tryGit(root, ['rev-parse', '--verify', '--quiet', 'HEAD']) === null) return '; nothing is committed yet';
  const lines = (...args: string[]) => tryGit(root, args)?.split('\n') ?? [];
  const branches = lines('for-each-ref', '--format=%(refname:short)', 'refs/heads', 'refs/remotes');
  const other = revision.replace(/(?<=^|\/)(?:main|master)$/, (name) => (name === 'main' ? 'master' : 'main'));
  const meant = [`origin/${revision}`, other, `origin/${other}`].find((name) => branches.includes(name));
  if (meant) return `; did you mean "${meant}"?`;
  const [, remote = '', branch] = /^([\w.-]+)\/([\w./-]+)$/.exec(revision) ?? [];
  // A clone of one branch, as a shallow one is, gets no other from a plain fetch.
  if (branch && lines('remote').includes(remote))
    return `; fetch it first (git fetch ${isShallow ? '--unshallow ' : ''}${remote} ${branch}:refs/remotes/${revision})`;
  return isShallow ? '; this is a shallow clone, so fetch it first (git fetch --unshallow)' : '';
}
