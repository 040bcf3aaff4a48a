import { fileNode, type IndexNode, indexStore } from '../../tree/memory.js';
import { ancestors, child } from '../../tree/paths.js';
import { DIRECTORY, MISSING, type Store } from '../../tree/store.js';
import { virtualWorkspace, type Workspace } from '../../tree/workspace.js';
import { parentsOf } from '../store/places.js';
import type { Changes } from '../store/transaction.js';

/** The workspace as it would be after some changes. Removing a folder removes all that it holds. */
export function withChanges({ view, root }: Workspace, changes: Changes): Workspace {
  const nodes = [...changes].flatMap(([path, content]): [string, IndexNode][] => {
    if (!content) return [];
    const target = () => Buffer.from(content.bytes).toString();
    return [
      [
        child(root, path),
        content.kind === 'link' ? { kind: 'link', target } : fileNode(content.bytes, content.executable),
      ],
    ];
  });
  const upper = indexStore(nodes);
  const replaced = new Set([...changes.keys()].map((path) => child(root, path)));
  const touched = new Set([root, ...[...changes.keys()].flatMap(parentsOf).map((path) => child(root, path))]);
  const isReplaced = (path: string) => ancestors(path).some((at) => replaced.has(at));
  const isUpper = (path: string) => upper.entry(path).kind !== 'missing';

  const store: Store = {
    entry(path) {
      if (isUpper(path)) return upper.entry(path);
      if (isReplaced(path)) return MISSING;
      const kind = view.entryKind(path);
      // Git keeps no empty folders.
      if (kind === 'dir') return touched.has(path) && store.list(path).length === 0 ? MISSING : DIRECTORY;
      if (kind !== 'file') return { ...MISSING, kind };
      return {
        kind,
        executable: view.isExecutable(path),
        get size() {
          return view.size(path);
        },
      };
    },
    list(dir) {
      const lower = isReplaced(dir) ? [] : view.scan(dir);
      if (!touched.has(dir)) return [...lower];
      const names = new Set([...lower, ...upper.list(dir)].map(({ name }) => name));
      return [...names]
        .map((name) => ({ name, kind: store.entry(child(dir, name)).kind }))
        .filter(({ kind }) => kind !== 'missing');
    },
    readLink: (path) => (isUpper(path) ? upper.readLink(path) : (view.readLink(path) ?? '')),
    read: (path, limit, offset) =>
      isUpper(path) ? upper.read(path, limit, offset) : view.readPart(path, limit, offset),
  };
  return virtualWorkspace(store, root);
}
