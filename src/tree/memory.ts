import { basename, child, dirname } from './paths.js';
import { DIRECTORY, type Entry, MISSING, type Store } from './store.js';

/** One path of a tree that is held as an index. A file's bytes may be fetched on demand. */
export type IndexNode = { kind: 'dir' } | { kind: 'link'; target: () => string } | FileNode;

export interface FileNode {
  kind: 'file';
  executable: boolean;
  size: () => number;
  read: Store['read'];
}

export function fileNode(bytes: Uint8Array, executable = false): FileNode {
  return {
    kind: 'file',
    executable,
    size: () => bytes.length,
    read: (_, limit, offset) => bytes.subarray(offset, offset + limit),
  };
}

/** A store over absolute paths and their nodes. Parent directories are implied. */
export function indexStore(index: Iterable<readonly [string, IndexNode]>): Store {
  const nodes = new Map<string, IndexNode>([['/', { kind: 'dir' }]]);
  const children = new Map<string, string[]>();

  function add(path: string, node: IndexNode): void {
    if (!nodes.has(path)) {
      const parent = dirname(path);
      if (!nodes.has(parent)) add(parent, { kind: 'dir' });
      const siblings = children.get(parent);
      if (siblings) siblings.push(basename(path));
      else children.set(parent, [basename(path)]);
    }
    nodes.set(path, node);
  }
  for (const [path, node] of index) add(path, node);

  return {
    entry(path): Entry {
      const node = nodes.get(path);
      if (!node) return MISSING;
      if (node.kind === 'dir') return DIRECTORY;
      if (node.kind === 'link') return { ...MISSING, kind: 'link' };
      return { kind: 'file', executable: node.executable, size: node.size };
    },
    list: (dir) =>
      (children.get(dir) ?? []).map((name) => ({ name, kind: nodes.get(child(dir, name))?.kind ?? 'missing' })),
    readLink(path) {
      const node = nodes.get(path);
      return node?.kind === 'link' ? node.target() : '';
    },
    read(path, limit, offset) {
      const node = nodes.get(path);
      return node?.kind === 'file' ? node.read(path, limit, offset) : null;
    },
  };
}
