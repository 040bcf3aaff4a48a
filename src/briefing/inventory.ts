import { ancestors, child, comparePaths } from '../tree/paths.js';
import type { FileView } from '../tree/view.js';
import { listRecursively } from '../tree/walk.js';
import type { Workspace } from '../tree/workspace.js';
import { CLIENT_FOLDERS, isInstructionLike, isSettingsLike } from './names.js';

const inventories = new WeakMap<Workspace, readonly string[]>();

/** Every instruction-like path in the repository and in the directories above it, sorted. */
export function listInstructionFiles(workspace: Workspace): readonly string[] {
  let found = inventories.get(workspace);
  if (!found) {
    const above = ancestors(workspace.root)
      .slice(1)
      .flatMap((dir) => listClientFiles(workspace.view, dir));
    found = [...above, ...workspace.files()].filter(isInstructionLike).sort(comparePaths);
    inventories.set(workspace, found);
  }
  return found;
}

/** The instruction-like files and client settings that belong to one directory, without a walk of all below it. */
export function listClientFiles(view: FileView, dir: string): string[] {
  const look = (folder: string, depth: number): string[] =>
    view.list(folder).flatMap(({ name, kind }) => {
      const path = child(folder, name);
      const enters = depth === 0 ? CLIENT_FOLDERS.includes(name) : depth === 1 && /^(?:copilot|hooks)$/.test(name);
      const holdsRules = depth === 0 ? name === '.clinerules' : /^(?:rules(?:-.+)?|instructions)$/.test(name);
      if ((enters || holdsRules) && view.isDir(path)) {
        return holdsRules ? listRecursively(view, path, { followLinks: true }) : look(path, depth + 1);
      }
      return kind === 'dir' ? [] : [path];
    });
  return look(dir, 0).filter((path) => isInstructionLike(path) || isSettingsLike(path));
}
