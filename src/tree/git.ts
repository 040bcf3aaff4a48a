import { BriefedError, errorCode } from '../errors.js';
import { child, toNativePath } from './paths.js';
import type { FileView } from './view.js';

export const LINK_MODE = '120000';
export const SUBMODULE_MODE = '160000';
export const EXECUTABLE_MODE = '100755';

/** A partial clone would otherwise fetch the objects that it lacks. */
export const OFFLINE: readonly string[] = ['-c', 'protocol.allow=never', '--literal-pathspecs'];

const MAX_OUTPUT_BYTES = 1024 * 1024 * 1024;
/** Left to itself, git flushes a pipe after every record. */
const OWN_VARIABLES = { GIT_FLUSH: '0', GIT_OPTIONAL_LOCKS: '0', GIT_TERMINAL_PROMPT: '0', LC_ALL: 'C' };
/** A git hook exports these for its own repository. They would redirect a command meant for another. */
const REDIRECTING_VARIABLES = ['GIT_DIR', 'GIT_WORK_TREE', 'GIT_INDEX_FILE', 'GIT_COMMON_DIR', 'GIT_PREFIX'];

/** Whether the root has a `.git`. That does not show that git can read it. */
export function isInGit({ view, root }: { view: FileView; root: string }): boolean {
  return view.exists(child(root, '.git'));
}

/** Runs git in a directory given as a view path, and returns its output. It throws when git fails. */
export function git(dir: string, args: readonly string[], input?: string): Buffer {
  // A repository's own configuration can name a program as its file monitor.
  const result = process
    .getBuiltinModule('node:child_process')
    .spawnSync('git', ['-c', 'core.fsmonitor=false', ...args], {
      cwd: toNativePath(dir),
      env: environment(),
      input,
      maxBuffer: MAX_OUTPUT_BYTES,
      windowsHide: true,
    });
  if (result.error) {
    const cause = errorCode(result.error) === 'ENOENT' ? 'it is not on PATH' : result.error.message;
    throw new BriefedError('git-unavailable', `cannot run git: ${cause}`);
  }
  if (result.status !== 0) {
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
  return result.stdout;
}

function environment(): NodeJS.ProcessEnv {
  const env: NodeJS.ProcessEnv = { ...process.env, ...OWN_VARIABLES };
  for (const name of REDIRECTING_VARIABLES) delete env[name];
  return env;
}

/** Like `git`, as text, but null when git is absent or fails. */
export function tryGit(dir: string, args: readonly string[], input?: string): string | null {
  return askGit(dir, args, input).output;
}

/** Like `tryGit`, with the reason for a null. */
export function askGit(
  dir: string,
  args: readonly string[],
  input?: string,
): { output: string | null; fault: string | null } {
  try {
    return { output: git(dir, args, input).toString(), fault: null };
  } catch (error) {
    if (error instanceof BriefedError) return { output: null, fault: error.message };
    throw error;
  }
}

/** Splits the output of a git command that was given `-z`. */
export function splitRecords(output: Buffer | string): string[] {
  return output.toString().split('\0').filter(Boolean);
}

/** The names, relative to the root, that the index holds with this mode. */
export function listWithMode(root: string, mode: string): Set<string> {
  const listing = tryGit(root, ['ls-files', '-z', '--stage']) ?? '';
  const records = listing.matchAll(new RegExp(`${mode}(?<![^\\0]${mode}) \\w+ \\d\\t([^\\0]+)`, 'g'));
  return new Set([...records].map((record) => record[1] as string));
}

/** The content of each named object, in one call. Null for one that is missing. `options` come before the command. */
export function readObjects(
  root: string,
  names: readonly string[],
  options: readonly string[] = [],
): (Buffer | null)[] {
  if (names.length === 0) return [];
  const input = names.map((name) => `${name.replaceAll('\n', ' ')}\n`).join('');
  const output = git(root, [...options, 'cat-file', '--batch'], input);
  let at = 0;
  return names.map(() => {
    const end = output.indexOf(10, at);
    const size = /^[0-9a-f]+ [a-z]+ (\d+)$/.exec(output.toString('latin1', at, end))?.[1];
    at = end + 1 + (size === undefined ? 0 : Number(size) + 1);
    return size === undefined ? null : output.subarray(end + 1, at - 1);
  });
}

/** The commit that a revision names. */
export function resolveCommit(root: string, revision: string): string {
  const commit = tryGit(root, ['rev-parse', '--verify', '--quiet', '--end-of-options', `${revision}^{commit}`]);
  if (commit) return commit.trim();
  throw new BriefedError('unknown-revision', `git knows no commit named "${revision}"${adviseOn(root, revision)}`);
}

/** How to get at a revision that git does not know, as the end of a message. */
function adviseOn(root: string, revision: string): string {
  // It throws git's own complaint when the repository cannot be read at all.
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
