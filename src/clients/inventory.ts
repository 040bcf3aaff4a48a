import { perObject } from '../memo.js';
import { ancestors, basename, child, isInside, relative } from '../tree/paths.js';
import type { FileView } from '../tree/view.js';
import { listRecursively } from '../tree/walk.js';
import type { Workspace } from '../tree/workspace.js';
import { CLIENT_FOLDERS, isInstructionLike, isSettingsLike, RULE_FOLDERS, SETTINGS_PATHS } from './names.js';

/** Every instruction-like path in the repository and in the directories above it, sorted. */
export const listInstructionFiles: (workspace: Workspace) => readonly string[] = perObject((workspace) => {
  const above = ancestors(workspace.root)
    .slice(1)
    .flatMap((dir) => listClientFiles(workspace.view, dir));
  return [...above.filter(isInstructionLike), ...workspace.files().filter(isInstructionLike)].sort();
});

/** The real files behind those of the repository, relative to the root. */
export function listInstructionNames(workspace: Workspace): string[] {
  const { view, root } = workspace;
  const files = new Set(listInstructionFiles(workspace).map((path) => view.realPath(path)));
  return [...files].flatMap((path) => (isInside(root, path) ? relative(root, path) : []));
}

/** The instruction-like paths, and the repository's files that have one of `names`. */
export function listWithNames(workspace: Workspace, names: readonly string[] = []): readonly string[] {
  const unusual = names.filter((name) => /^[^/]+$/.test(name) && !isInstructionLike(`/${name}`));
  if (unusual.length === 0) return listInstructionFiles(workspace);
  const named = workspace.files().filter((path) => unusual.includes(basename(path)));
  return [...new Set([...listInstructionFiles(workspace), ...named])].sort();
}

/** The instruction-like files and client settings that belong to one directory, without a walk of all below it. */
export function listClientFiles(view: FileView, dir: string): string[] {
  const look = (folder: string): string[] =>
    view.list(folder).flatMap(({ name, kind }) => {
      const path = child(folder, name);
      if (folder === dir && name[0] !== '.') return kind === 'dir' ? [] : [path];
      const way = `${relative(dir, path)}/`;
      const holdsRules = RULE_FOLDERS.some((rules) => way.replace(/(?<=\/rules)-.+\//, '/') === `${rules.folder}/`);
      const enters = CLIENT_FOLDERS.includes(way.slice(0, -1)) || SETTINGS_PATHS.some((file) => file.startsWith(way));
      if ((enters || holdsRules) && view.isDir(path))
        return holdsRules ? listRecursively(view, path, { followLinks: true }) : look(path);
      return kind === 'dir' ? [] : [path];
    });
  return look(dir).filter((path) => isInstructionLike(path) || isSettingsLike(path));
}

/** The files that most commands read, and that are worth taking from git in one call. `name` is relative to the root. */
export function isUsuallyRead(name: string): boolean {
  const path = `/${name}`;
  return (
    isInstructionLike(path) ||
    isSettingsLike(path) ||
    /\/(?:SKILL\.md|package\.json|\.gitignore|[Mm]akefile|\.agent-release\.yaml)$/.test(path)
  );
}
