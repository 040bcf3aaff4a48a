import { listInstructionFiles } from '../briefing/inventory.js';
import type { Loader } from '../briefing/loader.js';
import { governedDirectory } from '../briefing/names.js';
import { child, isInside } from '../tree/paths.js';
import type { Workspace } from '../tree/workspace.js';
import { LOADERS } from './loaders.js';

/**
 * The clients whose own files or folders the repository holds, at its root or in a directory with instructions.
 * `counts` can leave out directories such as vendored ones.
 */
export function clientsInUse(workspace: Workspace, counts: (path: string) => boolean = () => true): Loader[] {
  const { view, root } = workspace;
  const files = listInstructionFiles(workspace).filter((path) => isInside(root, path) && counts(path));
  const dirs = [...new Set([root, ...files.map((path) => governedDirectory(path, root))])];
  const holds = (dir: string, marker: string) =>
    view
      .list(dir)
      .some(({ name }) => marker === name || (marker.startsWith(`${name}/`) && view.exists(child(dir, marker))));
  return LOADERS.filter(({ markers }) => dirs.some((dir) => markers.some((marker) => holds(dir, marker))));
}
