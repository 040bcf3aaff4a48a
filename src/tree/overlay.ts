import { once } from '../memo.js';
import { fileNode, type IndexNode, indexStore } from './memory.js';
import { ancestors, chain, child, comparePaths, dirname, isInside, relative, startingWith } from './paths.js';
import { MISSING, type Store } from './store.js';
import { FileView, storeOf } from './view.js';
import { isInForeignFolder } from './walk.js';
import type { Workspace } from './workspace.js';

/** What a path holds. A link's bytes are its target. */
export interface Content {
  kind: 'file' | 'link';
  bytes: Uint8Array;
  executable?: boolean;
  /** The permissions of a new file, where they must not be left to the umask. */
  mode?: number;
}

/** By path from the root. Null removes the path, and all that it holds. */
export type Changes = ReadonlyMap<string, Content | null>;

/** Null for anything but a file or a link that can be read, and behind a link. `path` is relative to the root. */
export function contentIn({ view, root }: Workspace, path: string): Content | null {
  const absolute = child(root, path);
  if (view.realPath(dirname(absolute)) !== dirname(absolute)) return null;
  const target = view.readLink(absolute);
  if (target !== null) return { kind: 'link', bytes: Buffer.from(target) };
  const bytes = view.read(absolute);
  return bytes && { kind: 'file', bytes, executable: view.isExecutable(absolute) };
}

/** The workspace as it would be after some changes. Nothing is written. */
export function withChanges(workspace: Workspace, changes: Changes): Workspace {
  const nodes = [...changes].map(
    ([path, content]) => [child(workspace.root, path), content && nodeOf(content)] as const,
  );
  return withNodes(workspace, new Map(nodes));
}

/** Like `withChanges`, by absolute path, and for content that is read on demand. */
export function withNodes(workspace: Workspace, nodes: ReadonlyMap<string, IndexNode | null>): Workspace {
  const { view, root } = workspace;
  const written = [...nodes].flatMap(([path, node]) => (node ? [[path, node] as const] : []));
  const [lower, upper] = [storeOf(view), indexStore(written)];
  const replaced = new Set(nodes.keys());
  const touched = new Set([...replaced].flatMap((path) => chain(root, dirname(path))));
  const isReplaced = (path: string) => ancestors(path).some((at) => replaced.has(at));
  const isUpper = (path: string) => upper.entry(path).kind !== 'missing';

  const store: Store = {
    entry(path) {
      if (isUpper(path)) return upper.entry(path);
      if (isReplaced(path)) return MISSING;
      const entry = lower.entry(path);
      // Git keeps no empty folders.
      const isEmptied = entry.kind === 'dir' && path !== root && touched.has(path) && store.list(path)?.length === 0;
      return isEmptied ? MISSING : entry;
    },
    list(dir) {
      const kept = isReplaced(dir) ? [] : view.scan(dir);
      if (!touched.has(dir)) return [...kept];
      const names = new Set([...kept, ...(upper.list(dir) ?? [])].map(({ name }) => name));
      return [...names]
        .map((name) => ({ name, kind: store.entry(child(dir, name)).kind }))
        .filter(({ kind }) => kind !== 'missing');
    },
    readLink: (path) => (isUpper(path) ? upper : lower).readLink(path),
    read: (path, limit, offset) => (isUpper(path) ? upper : lower).read(path, limit, offset),
  };
  const isSameList = () =>
    [...nodes].every(
      ([path, node]) => node && node.kind !== 'dir' && startingWith(workspace.files(), path)[0] === path,
    );
  const files = once(() =>
    isSameList()
      ? workspace.files()
      : [
          ...workspace.files().filter((path) => !touched.has(path) && !isReplaced(path)),
          ...written.flatMap(([path, { kind }]) =>
            kind === 'dir' || !isInside(root, path) || isInForeignFolder(relative(root, path)) ? [] : path,
          ),
        ].sort(comparePaths),
  );
  return { ...workspace, view: new FileView(store), files };
}

function nodeOf({ kind, bytes, executable }: Content): IndexNode {
  return kind === 'link' ? { kind, target: () => Buffer.from(bytes).toString() } : fileNode(bytes, executable);
}
