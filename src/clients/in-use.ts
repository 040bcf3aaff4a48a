import { child, isInside } from '../tree/paths.js';
import type { Workspace } from '../tree/workspace.js';
import { listInstructionFiles } from './inventory.js';
import { LOADERS } from './loaders.js';
import type { Loader } from './model/loader.js';
import { governedDirectory } from './names.js';

/**
 * The clients whose own files or folders the repository holds, at its root or in a directory with instructions.
 * `counts` can leave out directories such as vendored ones.
 */
export function clientsInUse(workspace: Workspace, counts: (path: string) => boolean = () => true): Loader[] {
  const { view, root } = workspace;
  const files = listInstructionFiles(workspace).filter((path) => isInside(root, path) && counts(path));
  const dirs = [...new Set([root, ...files.map((path) => governedDirectory(path, root))])];
  const names = new Set(dirs.flatMap((dir) => view.list(dir).map(({ name }) => name)));
  const isHeld = (path: string, others: readonly string[]) => {
    const held = others.length === 0 ? [] : view.list(path);
    return view.entryKind(path) !== 'missing' && (held.length === 0 || held.some(({ name }) => !others.includes(name)));
  };
  return LOADERS.filter(({ markers, sharesFolderWith = [] }) =>
    markers.some(
      (marker) =>
        names.has(marker.split('/')[0] as string) && dirs.some((dir) => isHeld(child(dir, marker), sharesFolderWith)),
    ),
  );
}
