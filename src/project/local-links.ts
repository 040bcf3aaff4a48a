// Some teams link a client's folder to tracked files and keep the link out of git, as with `.claude/rules` to
// `docs/rules`. No tree that git makes has the link, and yet an edit to those files changes what agents are told.
import { CLIENT_FOLDERS, isInstructionLike } from '../clients/names.js';
import { withChanges } from '../tree/overlay.js';
import { child, dirname, relative, resolve } from '../tree/paths.js';
import type { Workspace } from '../tree/workspace.js';

/** Both paths are from the root. */
export interface LocalLink {
  path: string;
  to: string;
}

/** The links on the disk by which clients reach files of `tree` that count under no name of their own. */
export function findLocalLinks({ view, root, files, isLocal }: Workspace, tree: Workspace): LocalLink[] {
  const isClients = (path: string) =>
    isInstructionLike(path) || CLIENT_FOLDERS.some((name) => `${path}/`.includes(`/${name}/`));
  return files()
    .filter((path) => isLocal(path) && isClients(`/${relative(root, path)}`) && view.entryKind(path) === 'link')
    .filter((path) => view.realPath(path).startsWith(`${root}/`) && !isInstructionLike(view.realPath(path)))
    .map((path) => ({ path: relative(root, path), to: relative(root, view.realPath(path)) }))
    .filter((link) => fits(tree, link));
}

export function withLocalLinks(tree: Workspace, links: readonly LocalLink[]): Workspace {
  const changes = links
    .filter(({ path }) => tree.view.entryKind(child(tree.root, path)) === 'missing')
    .map(({ path, to }) => {
      const target = relative(dirname(resolve(tree.root, path)), resolve(tree.root, to));
      return [path, { kind: 'link', bytes: Buffer.from(target) }] as const;
    });
  return changes.length === 0 ? tree : withChanges(tree, new Map(changes));
}

/** Whether a tree lacks the link and has its target. */
export function fits({ view, root }: Workspace, { path, to }: LocalLink): boolean {
  return view.entryKind(resolve(root, path)) === 'missing' && view.exists(resolve(root, to));
}
