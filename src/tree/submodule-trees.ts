// Git's own tree holds a submodule as one entry, but an import of its files brings their text.
import { BriefedError, orRefusal } from '../errors.js';
import { once } from '../memo.js';
import { diskStore } from './disk.js';
import { tryGit } from './git.js';
import { child, isInside, relative, resolve } from './paths.js';
import { revisionWorkspace } from './portable.js';
import type { Store } from './store.js';
import { declaredSubmodules } from './submodules.js';
import { FileView, storeOf } from './view.js';
import type { Workspace } from './workspace.js';

/**
 * The tree in which each submodule that is checked out at `root` holds its commit: the one that `revision` records,
 * or else the one that `git add` would. A submodule is read only when a path in it is asked for.
 */
export function withSubmodules(tree: Workspace, root: string, revision?: string): Workspace {
  const disk = diskStore();
  const mounts = declaredSubmodules(tree.view, tree.root)
    .filter((name) => tree.view.isDir(resolve(tree.root, `${name}/.git`)))
    .filter((name) => disk.entry(resolve(root, `${name}/.git`)).kind !== 'missing')
    .map((name) => ({ dir: resolve(tree.root, name), open: once(() => openSubmodule(root, name, revision)) }));
  if (mounts.length === 0) return tree;
  const outer = storeOf(tree.view);
  const locate = (path: string): [Store, string] => {
    const mount = mounts.find(({ dir }) => isInside(dir, path) && path !== child(dir, '.git'));
    const inner = mount?.open();
    return mount && inner ? [storeOf(inner.view), resolve(inner.root, relative(mount.dir, path))] : [outer, path];
  };
  const ask =
    <Rest extends unknown[], Answer>(method: (store: Store) => (path: string, ...rest: Rest) => Answer) =>
    (path: string, ...rest: Rest) => {
      const [store, place] = locate(path);
      return method(store)(place, ...rest);
    };
  const view = new FileView({
    entry: (path) => (mounts.some(({ dir }) => dir === path) ? outer.entry(path) : ask(({ entry }) => entry)(path)),
    list: ask(({ list }) => list),
    readLink: ask(({ readLink }) => readLink),
    read: ask(({ read }) => read),
  });
  return { ...tree, view };
}

/** Null when the submodule's clone lacks the commit. */
function openSubmodule(root: string, name: string, revision?: string): Workspace | null {
  const dir = resolve(root, name);
  const commit = revision ? tryGit(root, ['rev-parse', '--verify', `${revision}:${name}`])?.trim() : 'HEAD';
  const tree = commit && orRefusal(() => revisionWorkspace(dir, commit));
  return !tree || tree instanceof BriefedError ? null : withSubmodules(tree, dir, commit);
}
