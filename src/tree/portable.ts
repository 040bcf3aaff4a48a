// Workspaces that are the same on every machine: they hold only what git tracks or would track.
import { BriefedError, orRefusal } from '../errors.js';
import { once } from '../memo.js';
import { findConverted } from './attributes.js';
import { inspectClone } from './clone.js';
import { diskStore } from './disk.js';
import { GapError, PARTIAL_CLONE, unreadableFolders } from './gaps.js';
import {
  EXECUTABLE_MODE,
  type GitEntry,
  git,
  LINK_MODE,
  listCommit,
  listIndex,
  resolveCommit,
  runGit,
  SUBMODULE_MODE,
  splitRecords,
  unopenedFolders,
} from './git.js';
import { layoutNodes } from './layout.js';
import { type FileNode, fileNode, type IndexNode, indexStore } from './memory.js';
import { asBlob, blobNodes, isBlob, type Prefetch } from './objects.js';
import { child, dirname, relative } from './paths.js';
import { VIRTUAL_HOME, VIRTUAL_ROOT, virtualWorkspace, type Workspace } from './workspace.js';

/** A larger file is not compared with its blob, so its line ends are left as they are on disk. */
const MAX_COMPARED_BYTES = 8 * 1024 * 1024;

/** A commit, read from git's objects without a checkout. `root` is the view path of a working tree. */
export function revisionWorkspace(root: string, revision: string, prefetch?: Prefetch): Workspace {
  const commit = resolveCommit(root, revision);
  const entries = orRefusal(() => listCommit(root, commit));
  if (entries instanceof BriefedError) throw inspectClone(root).isPartial ? new GapError(PARTIAL_CLONE) : entries;
  const files = entries.filter(({ mode }) => mode !== SUBMODULE_MODE);
  const stored = blobNodes(root, files, prefetch, refuseMissing(root));
  return mount(
    entries.map((entry) => (entry.mode === SUBMODULE_MODE ? innerRepository(entry) : [entry.path, stored(entry)])),
  );
}

/**
 * The working tree as it would be committed by `git add -A`: no ignored file, and nothing above the root. Each file
 * has the bytes that git would store, whatever a filter, a sparse checkout, skip-worktree, assume-unchanged or
 * converted line ends have put on the disk. So it holds no private text.
 */
export function trackableWorkspace(root: string, prefetch?: Prefetch): Workspace {
  // Where the disk folds case, git goes on committing a file as the index spells it.
  const disk = diskStore({ anyCase: true });
  const others = runGit(root, ['ls-files', '-z', '--others', '--exclude-standard']);
  const unreadable = new Set(unopenedFolders(others.stderr));
  const untracked = splitRecords(others.stdout).map((path) => ({
    mode: path.endsWith('/') ? SUBMODULE_MODE : '',
    id: '',
    path,
    isUnwatched: false,
  }));
  const entries = [...listIndex(root), ...untracked];
  const unwatched = entries.filter(({ mode, isUnwatched }) => isUnwatched && mode !== SUBMODULE_MODE);
  const stored = blobNodes(root, unwatched, prefetch, refuseMissing(root));
  const converted = once(() =>
    findConverted(
      root,
      entries.flatMap(({ mode, path }) => (mode === SUBMODULE_MODE ? [] : path)),
    ),
  );
  const modified = once(() => new Set(splitRecords(git(root, ['ls-files', '-z', '--modified']))));
  const filtered = new Set<string>();

  /** Git is asked only about a file that is not its blob already. */
  function asStored(entry: GitEntry, size: number): FileNode {
    const onDisk = child(root, entry.path);
    const bytes = size <= MAX_COMPARED_BYTES ? disk.read(onDisk, size, 0) : null;
    const unchanged = bytes && asBlob(bytes, entry.id);
    if (unchanged) return fileNode(unchanged);
    const isConverted = converted().has(entry.path);
    const read: FileNode['read'] = (_, limit, offset) => disk.read(onDisk, limit, offset);
    const plain: FileNode = bytes ? fileNode(bytes) : { kind: 'file', executable: false, size: () => size, read };
    if (!isConverted && !bytes?.includes(13)) return plain;
    // A filter that encrypts may give other bytes each time, so it is run only on an edit.
    const isAsStaged = isConverted && entry.id !== '' && !modified().has(entry.path);
    const id = isAsStaged ? entry.id : git(root, ['hash-object', '--', entry.path]).toString().trim();
    const edited = bytes && asBlob(bytes, id);
    if (edited) return fileNode(edited);
    if (!isConverted) return plain;
    filtered.add(entry.path);
    // What a filter makes of an edit is in no object yet. Its id still tells one edit from another.
    const blob = id === entry.id && stored(entry);
    return blob && blob.kind === 'file' ? blob : fileNode(Buffer.from(`(git would store this as ${id})\n`));
  }

  const nodes = entries.flatMap((entry): [string, IndexNode][] => {
    const { mode, id, path, isUnwatched } = entry;
    if (mode === SUBMODULE_MODE) return [innerRepository(entry)];
    if (isUnwatched) return [[path, stored(entry)]];
    const onDisk = child(root, path);
    const { kind, size, executable } = disk.entry(onDisk);
    if (kind === 'denied') unreadable.add(relative(root, dirname(onDisk)));
    if (kind === 'link') return [[path, { kind: 'link', target: () => disk.readLink(onDisk) }]];
    if (kind !== 'file') return [];
    const flattened = mode === LINK_MODE && disk.read(onDisk, size(), 0);
    if (flattened && isBlob(flattened, id)) return [[path, { kind: 'link', target: () => String(flattened) }]];

    const file = once(() => asStored(entry, size()));
    // Windows has no run bit, so there the index decides.
    const runs = process.platform === 'win32' ? mode === EXECUTABLE_MODE : executable;
    return [
      [path, { kind: 'file', executable: runs, size: () => file().size(), read: (...args) => file().read(...args) }],
    ];
  });
  if (unreadable.size > 0) throw new GapError(unreadableFolders([...unreadable].sort()));
  return { ...mount(nodes), filtered: () => [...filtered].sort() };
}

function refuseMissing(root: string): (entry: GitEntry) => never {
  return ({ path, id }) => {
    if (inspectClone(root).isPartial) throw new GapError(PARTIAL_CLONE);
    throw new BriefedError('git-failed', `git has lost the object ${id} of ${path}; "git fsck" says more`);
  };
}

function innerRepository({ path }: GitEntry): [string, IndexNode] {
  return [`${path.replace(/\/$/, '')}/.git`, { kind: 'dir' }];
}

function mount(nodes: [string, IndexNode][]): Workspace {
  const repository = layoutNodes({ tree: {} }, VIRTUAL_ROOT, VIRTUAL_HOME);
  return virtualWorkspace(
    indexStore([...repository, ...nodes.map(([path, node]) => [child(VIRTUAL_ROOT, path), node] as const)]),
  );
}
