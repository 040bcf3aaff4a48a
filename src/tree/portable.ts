// Workspaces that are the same on every machine: they hold only what git tracks or would track.
import { once } from '../memo.js';
import { diskStore } from './disk.js';
import { EXECUTABLE_MODE, git, LINK_MODE, readObjects, resolveCommit, SUBMODULE_MODE, splitRecords } from './git.js';
import { layoutNodes } from './layout.js';
import { type IndexNode, indexStore } from './memory.js';
import { child } from './paths.js';
import { VIRTUAL_HOME, VIRTUAL_ROOT, virtualWorkspace, type Workspace } from './workspace.js';

/** The line ends of a larger file are left as they are on disk. */
const MAX_CONVERTED_BYTES = 8 * 1024 * 1024;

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
  const blob = blobReader(root, blobs);
  return mount(
    items.map((item) =>
      item.mode === SUBMODULE_MODE ? [`${item.path}/.git`, { kind: 'dir' }] : [item.path, blobNode(item, blob)],
    ),
  );
}

/**
 * The working tree as it would be committed by `git add -A`: no ignored file, and nothing above the root. What a
 * checkout changes for this machine is undone: converted line ends, files left out of a sparse checkout, and links
 * written as text.
 */
export function trackableWorkspace(root: string): Workspace {
  // Where the disk folds case, git goes on committing a file as the index spells it.
  const disk = diskStore({ anyCase: true });
  const staged = splitRecords(git(root, ['ls-files', '-z', '-t', '--stage'])).map((record) => ({
    ...parseRecord(record.slice(2), 1),
    isSparse: record[0] === 'S',
  }));
  const untracked = splitRecords(git(root, ['ls-files', '-z', '--others', '--exclude-standard']));
  const items = [
    ...staged,
    ...untracked.map((path) => ({ mode: path.endsWith('/') ? SUBMODULE_MODE : '', id: '', path, isSparse: false })),
  ];
  const blob = blobReader(root, new Map());

  return mount(
    items.flatMap((item): [string, IndexNode][] => {
      const { mode, path, isSparse } = item;
      if (mode === SUBMODULE_MODE) return [[`${path.replace(/\/$/, '')}/.git`, { kind: 'dir' }]];
      const onDisk = child(root, path);
      const { kind, size, executable } = disk.entry(onDisk);
      if (kind === 'missing' && isSparse) return [[path, blobNode(item, blob)]];
      if (kind === 'link') return [[path, { kind: 'link', target: () => disk.readLink(onDisk) }]];
      if (kind !== 'file') return [];
      const isFlattenedLink =
        mode === LINK_MODE && blob(item.id).equals(disk.read(onDisk, size, 0) ?? new Uint8Array());
      if (isFlattenedLink) return [[path, blobNode(item, blob)]];

      const content = once(() =>
        size > MAX_CONVERTED_BYTES ? null : undoLineEnds(root, item, disk.read(onDisk, size, 0)),
      );
      const read = (_: string, limit: number, offset: number) =>
        content()?.subarray(offset, offset + limit) ?? disk.read(onDisk, limit, offset);
      // Windows has no run bit, so there the index decides.
      const runs = process.platform === 'win32' ? mode === EXECUTABLE_MODE : executable;
      return [[path, { kind: 'file', executable: runs, size: () => content()?.length ?? size, read }]];
    }),
  );
}

/** The bytes that git would store for a file with CRLF, when those have LF instead. Otherwise null. */
function undoLineEnds(
  root: string,
  { path, id }: { path: string; id: string },
  bytes: Uint8Array | null,
): Uint8Array | null {
  const text = bytes && Buffer.from(bytes).toString('latin1');
  if (!bytes || !text?.includes('\r\n') || text.includes('\0') || isBlob(bytes, id)) return null;
  const converted = Buffer.from(text.replaceAll('\r\n', '\n'), 'latin1');
  return isBlob(converted, id) || isBlob(converted, git(root, ['hash-object', '--', path]).toString().trim())
    ? converted
    : null;
}

function isBlob(bytes: Uint8Array, id: string): boolean {
  const hash = process.getBuiltinModule('node:crypto').createHash(id.length === 64 ? 'sha256' : 'sha1');
  return hash.update(`blob ${bytes.length}\0`).update(bytes).digest('hex') === id;
}

function blobReader(root: string, blobs: Map<string, Buffer>): (id: string) => Buffer {
  return (id) => {
    if (!blobs.has(id)) blobs.set(id, git(root, ['cat-file', 'blob', id]));
    return blobs.get(id) as Buffer;
  };
}

function blobNode({ mode, id }: { mode: string; id: string }, blob: (id: string) => Buffer): IndexNode {
  if (mode === LINK_MODE) return { kind: 'link', target: () => blob(id).toString() };
  const read = (_: string, limit: number, offset: number) => blob(id).subarray(offset, offset + limit);
  return { kind: 'file', executable: mode === EXECUTABLE_MODE, size: () => blob(id).length, read };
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
  const distinct = [...new Set(ids)];
  return new Map(readObjects(root, distinct).flatMap((bytes, at) => (bytes ? [[distinct[at] as string, bytes]] : [])));
}
