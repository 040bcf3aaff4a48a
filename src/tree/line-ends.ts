// Git stores LF where a checkout has CRLF. A client reads the checkout, and every CR counts against its budget.
import { diskStore } from './disk.js';
import { type Content, contentIn, withChanges } from './overlay.js';
import { child } from './paths.js';
import type { Workspace } from './workspace.js';

/** The names whose files have CRLF in the checkout at `root`, and LF in the tree that git would store. */
export function findConvertedLineEnds(tree: Workspace, root: string, names: readonly string[]): string[] {
  const disk = diskStore({ anyCase: true });
  return names.filter((name) => {
    const { kind, size } = disk.entry(child(root, name));
    const stored = kind === 'file' && size() > tree.view.size(child(tree.root, name)) && contentIn(tree, name);
    return stored && withCrlf(stored.bytes).equals(disk.read(child(root, name), size(), 0) ?? new Uint8Array());
  });
}

/** The tree with those files as such a checkout has them. */
export function withCheckedOutLineEnds(tree: Workspace, names: readonly string[]): Workspace {
  const changes = names.flatMap((name): [string, Content][] => {
    const stored = contentIn(tree, name);
    return stored?.kind === 'file' ? [[name, { ...stored, bytes: withCrlf(stored.bytes) }]] : [];
  });
  return changes.length === 0 ? tree : withChanges(tree, new Map(changes));
}

function withCrlf(bytes: Uint8Array): Buffer {
  return Buffer.from(Buffer.from(bytes).toString('latin1').replace(/\r?\n/g, '\r\n'), 'latin1');
}
