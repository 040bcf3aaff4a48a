import { homedir } from 'node:os';
import { BriefedError } from '../errors.js';
import { once } from '../memo.js';
import { diskStore, trueCase } from './disk.js';
import { isInGit, LINK_MODE, splitRecords, tryGit } from './git.js';
import { listWorkingTree } from './listing.js';
import { child, dirname, isInside, relative, toNativePath, toViewPath } from './paths.js';
import { createPrivacyJudge, type PrivacyJudge } from './privacy.js';
import { maskStore, type Store } from './store.js';
import { FileView } from './view.js';
import { findUp, walkTree } from './walk.js';

/** Where a tree that is not on disk is mounted. It leaves room for two directories above the root. */
export const VIRTUAL_ROOT = '/workspace/parent/repo';
/** The home directory of a tree that is not on disk, and of every client run. */
export const VIRTUAL_HOME = '/briefed/home';

/** A repository and its surroundings, as loaders and rules see them. */
export interface Workspace {
  view: FileView;
  /** The repository: the nearest directory with a `.git`, or else the directory that was asked about. */
  root: string;
  /** The user's home directory, or null when the user's own files and settings do not count. */
  home: string | null;
  /** The user's environment. Empty when the user's own settings do not count. */
  env: Readonly<Record<string, string | undefined>>;
  /** Every path under the root that is not a directory, sorted, without `node_modules` and caches. */
  files(): readonly string[];
  /** True for what git tracks as a symbolic link, whatever a checkout has made of it. */
  isLinkInGit(path: string): boolean;
  /** True for what a colleague's clone would lack: an untracked file, or one outside the root. */
  isLocal(path: string): boolean;
  /** Which real paths hold text that git would not track. `findPrivate` takes any path. */
  privateAmong: PrivacyJudge;
  /** What git ignores. An ignored directory stands for all it holds. Null where git cannot say. */
  ignored(): ReadonlySet<string> | null;
  /** For a working tree: why git could not read it, although it has a `.git`. */
  gitFault?(): string | null;
  /** For a working tree: whether a sparse checkout may have left tracked files out of it. */
  maySkipFiles?(): boolean;
  /** For a working tree: the folders that have so far refused to be read. */
  unreadableFolders?(): string[];
  /** For a tree made from git's objects: the root of the checkout that it was made from. */
  checkout?: string;
  /** For a tree made from git's objects: the files read so far whose stored bytes are not those on the disk. */
  filtered?(): string[];
  /** For a filled sparse checkout: the files read so far that a partial clone lacks. They read as empty. */
  withheld?(): string[];
}

/** A workspace whose store holds nothing but what belongs to the repository. */
export function virtualWorkspace(store: Store, root: string = VIRTUAL_ROOT): Workspace {
  const view = new FileView(store);
  const files = once(() => walkTree(view, root));
  return {
    view,
    root,
    home: null,
    env: {},
    files,
    isLinkInGit: () => false,
    isLocal: (path) => !isInside(root, path),
    privateAmong: () => new Set(),
    ignored: () => new Set(),
  };
}

export interface OpenOptions {
  /** Count the user's own files, settings and environment. */
  home?: boolean;
}

/** Opens the working tree around a native directory. `dir` in the result is its real view path. */
export function openWorkingTree(nativeDir: string, options: OpenOptions = {}): { workspace: Workspace; dir: string } {
  const disk = diskStore();
  const whole = new FileView(disk);
  const dir = requireDirectory(whole, nativeDir);
  const root = findUp(whole, dir, ['.git']) ?? dir;
  const home = whole.realPath(toViewPath(homedir()));
  const view = options.home ? whole : new FileView(maskStore(disk, isUserOwned(home, dir, root)));
  const listing = once(() => listWorkingTree(view, root));
  // A tracked ancestor is a submodule or a link to a directory.
  const isUntracked = (path: string): boolean =>
    path === root || (listing().index?.has(relative(root, path)) === false && isUntracked(dirname(path)));

  const workspace: Workspace = {
    view,
    root,
    home: options.home ? home : null,
    env: options.home ? process.env : {},
    files: () => listing().files(),
    isLinkInGit: (path) => listing().index?.get(relative(root, path))?.mode === LINK_MODE,
    isLocal: (path) => !isInside(root, path) || (listing().index !== null && isUntracked(path)),
    privateAmong: createPrivacyJudge(view, root, () => listing().index),
    ignored: once(() => listIgnored(view, root)),
    gitFault: () => listing().fault,
    maySkipFiles: () => [...(listing().index?.values() ?? [])].some(({ isSkipped }) => isSkipped),
    unreadableFolders: () => view.unreadableFolders().filter((path) => isInside(root, path)),
  };
  return { workspace, dir };
}

function listIgnored(view: FileView, root: string): Set<string> | null {
  const args = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'];
  const output = isInGit({ view, root }) ? tryGit(root, args) : null;
  return output === null ? null : new Set(splitRecords(output).map((path) => child(root, path.replace(/\/$/, ''))));
}

/**
 * The dot-folders of the home directory hold the user's own files. A client that walks up from a repository
 * under home would otherwise find them as an ancestor's. The folder that holds the launch stays visible.
 */
function isUserOwned(home: string, dir: string, root: string): (path: string) => boolean {
  if (root === home) return () => false;
  const prefix = child(home, '.');
  return (path) => path.startsWith(prefix) && !isInside(child(home, relative(home, path).split('/')[0] ?? ''), dir);
}

function requireDirectory(view: FileView, nativeDir: string): string {
  const { kind, realPath } = view.resolve(trueCase(nativeDir));
  if (kind === 'dir') return realPath;
  const causes = {
    missing: 'does not exist',
    denied: 'cannot be read: permission denied',
    loop: 'is a loop of symbolic links',
    file: 'is a file, not a directory; name the directory in which the agent is started',
    special: 'is not a directory',
  };
  throw new BriefedError('bad-directory', `${toNativePath(toViewPath(nativeDir))} ${causes[kind]}`);
}
