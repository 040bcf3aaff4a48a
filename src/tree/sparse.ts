import { type GitEntry, listIndex, SUBMODULE_MODE } from './git.js';
import type { IndexNode } from './memory.js';
import { blobNodes, type Prefetch } from './objects.js';
import { withNodes } from './overlay.js';
import { child } from './paths.js';
import type { Workspace } from './workspace.js';

/** A working tree as a full checkout has it: what a sparse one leaves out is read from git's objects. */
export function fillSparse(workspace: Workspace, prefetch?: Prefetch): Workspace {
  if (!workspace.maySkipFiles?.()) return workspace;
  const { view, root } = workspace;
  const absent = listIndex(root).filter(
    ({ path, isUnwatched }) => isUnwatched && view.entryKind(child(root, path)) === 'missing',
  );
  if (absent.length === 0) return workspace;
  const withheld = new Set<string>();
  const nodeOf = blobNodes(root, absent, prefetch, ({ path }) => {
    withheld.add(child(root, path));
    return Buffer.alloc(0);
  });
  const place = (entry: GitEntry): [string, IndexNode] => [
    child(root, entry.path),
    entry.mode === SUBMODULE_MODE ? { kind: 'dir' } : nodeOf(entry),
  ];
  return { ...withNodes(workspace, new Map(absent.map(place))), withheld: () => [...withheld].sort() };
}
