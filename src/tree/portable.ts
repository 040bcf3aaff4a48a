// Workspaces that are the same on every machine: they hold only what git tracks or would track.
import { diskStore } from './disk.js';
import { git, resolveCommit, splitRecords } from './git.js';
import { layoutNodes } from './layout.js';
import { type IndexNode, indexStore } from './memory.js';
import { child } from './paths.js';
import { VIRTUAL_HOME, VIRTUAL_ROOT, virtualWorkspace, type Workspace } from './workspace.js';

const LINK_MODE = '120000';
const SUBMODULE_MODE = '160000';
const EXECUTABLE_MODE = '100755';

export interface RevisionOptions {
  /** Chooses, by relative path, the files to fetch in one call to git. Any other file costs a call of its own. */
  prefetch?: (path: string) => boolean;
}

/** A commit, read from git's objects without a checkout. `root` is the view path of a working tree. */
export function revisionWorkspace(root: string, revision: string, options: RevisionOptions = {}): Workspace {
  const listing = git(root, ['ls-tree', '-r', '-z', '--full-tree', resolveCommit(root, revision)]);
  const items = splitRecords(listing).map((record) => parseRecord(record, 2));
  const wanted = items.filter(
    ({ mode, path }) => mode === LINK_MODE || (mode !== SUBMODULE_MODE && options.prefetch?.(path)),
  );
  const blobs = readBlobs(
    root,
    wanted.map(({ id }) => id),
  );
  const blob = (id: string): Buffer => {
    if (!blobs.has(id)) blobs.set(id, git(root, ['cat-file', 'blob', id]));
    return blobs.get(id) as Buffer;
  };

  return mount(
    items.map(({ mode, id, path }): [string, IndexNode] => {
      if (mode === SUBMODULE_MODE) return [`${path}/.git`, { kind: 'dir' }];
      if (mode === LINK_MODE) return [path, { kind: 'link', target: () => blob(id).toString() }];
      const read = (_: string, limit: number, offset: number) => blob(id).subarray(offset, offset + limit);
      return [path, { kind: 'file', executable: mode === EXECUTABLE_MODE, size: () => blob(id).length, read }];
    }),
  );
}

/** The working tree as it would be committed by `git add -A`: no ignored file, and nothing above the root. */
export function trackableWorkspace(root: string): Workspace {
  const disk = diskStore();
  const staged = splitRecords(git(root, ['ls-files', '-z', '--stage'])).map((record) => parseRecord(record, 1));
  const untracked = splitRecords(git(root, ['ls-files', '-z', '--others', '--exclude-standard']));
  const items = [...staged, ...untracked.map((path) => ({ mode: path.endsWith('/') ? SUBMODULE_MODE : '', path }))];

  return mount(
    items.flatMap(({ mode, path }): [string, IndexNode][] => {
      if (mode === SUBMODULE_MODE) return [[`${path.replace(/\/$/, '')}/.git`, { kind: 'dir' }]];
      const onDisk = child(root, path);
      const { kind, size, executable } = disk.entry(onDisk);
      if (kind === 'link') return [[path, { kind: 'link', target: () => disk.readLink(onDisk) }]];
      if (kind !== 'file') return [];
      const read = (_: string, limit: number, offset: number) => disk.read(onDisk, limit, offset);
      // Windows has no run bit, so there the index decides.
      const runs = process.platform === 'win32' ? mode === EXECUTABLE_MODE : executable;
      return [[path, { kind: 'file', executable: runs, size: () => size, read }]];
    }),
  );
}

function mount(nodes: [string, IndexNode][]): Workspace {
  const repository = layoutNodes({ tree: {} }, VIRTUAL_ROOT, VIRTUAL_HOME);
  return virtualWorkspace(
    indexStore([...repository, ...nodes.map(([path, node]) => [child(VIRTUAL_ROOT, path), node] as const)]),
  );
}

/** Reads `<fields>\t<path>`, where the mode is the first field and the object id is at `idField`. */
function parseRecord(record: string, idField: number): { mode: string; id: string; path: string } {
  const tab = record.indexOf('\t');
  const fields = record.slice(0, tab).split(' ');
  return { mode: fields[0] ?? '', id: fields[idField] ?? '', path: record.slice(tab + 1) };
}

function readBlobs(root: string, ids: readonly string[]): Map<string, Buffer> {
  const blobs = new Map<string, Buffer>();
  if (ids.length === 0) return blobs;
  const output = git(root, ['cat-file', '--batch'], `${[...new Set(ids)].join('\n')}\n`);
  for (let at = 0; at < output.length; ) {
    const end = output.indexOf(10, at);
    const [id = '', type, size] = output.toString('latin1', at, end).split(' ');
    at = end + 1;
    if (type === 'missing') continue;
    blobs.set(id, output.subarray(at, at + Number(size)));
    at += Number(size) + 1;
  }
  return blobs;
}
