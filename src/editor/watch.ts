import { type FSWatcher, watch } from 'node:fs';
import { contextFolderOf } from '../clients/context-files.js';
import { isInstructionLike, isSettingsLike } from '../clients/names.js';
import { isIgnored } from '../tree/gitignore.js';
import { child, isInside, relative, toNativePath } from '../tree/paths.js';
import { isInForeignFolder } from '../tree/walk.js';
import type { Workspace } from '../tree/workspace.js';

/** Linux needs a watch for each directory, and has only so many. Those nearest to the root come first. */
const MAX_WATCHES = 4000;

/** False for a build's output and git's own work. A commit or a checkout moves HEAD, and so counts. */
export function mayMatter({ view, root }: Workspace, path: string): boolean {
  const name = relative(root, path);
  if (!isInside(root, path) || isInForeignFolder(name)) return name === '.git/HEAD' || name === '.git/logs/HEAD';
  return (
    isInstructionLike(path) || isSettingsLike(path) || contextFolderOf(path) !== null || !isIgnored(view, root, path)
  );
}

/** For an editor that does not report changes on the disk. It returns the function that ends the watch. */
export function watchDisk(workspace: Workspace, onChange: (path: string) => void): () => void {
  const { root } = workspace;
  const recursive = process.platform !== 'linux';
  const watchers = (recursive ? [root] : listWatched(workspace)).flatMap((dir): FSWatcher[] => {
    try {
      const report = (_: string, name: string | null) => onChange(name ? child(dir, name.replaceAll('\\', '/')) : dir);
      return [watch(toNativePath(dir), { recursive, persistent: false }, report).on('error', () => {})];
    } catch {
      // The directory has gone, or the system has no watch left. A save still brings the next check.
      return [];
    }
  });
  return () => {
    for (const watcher of watchers) watcher.close();
  };
}

/** An empty directory is among them, since its first file may come a moment later. */
function listWatched(workspace: Workspace): string[] {
  const { view, root } = workspace;
  const dirs = [root];
  for (const dir of dirs) {
    if (dirs.length >= MAX_WATCHES) break;
    const inner = view.scan(dir).flatMap(({ name, kind }) => (kind === 'dir' ? child(dir, name) : []));
    dirs.push(...inner.filter((path) => mayMatter(workspace, path)));
  }
  return [...dirs.slice(0, MAX_WATCHES), child(root, '.git'), child(root, '.git/logs')];
}
