import { ancestors, child, resolve } from '../../tree/paths.js';
import type { FileView } from '../../tree/view.js';
import { readText } from './parts.js';

/**
 * The work tree that holds a directory. A bare `.git` name is not enough: a folder that git would not accept is passed
 * over, and a file that names no git directory ends the search with nothing. Without `asksGit`, the client searches by
 * itself, and does not look at what such a file names.
 */
export function findGitRoot(view: FileView, from: string, asksGit = true): string | null {
  for (const dir of ancestors(from)) {
    const marker = child(dir, '.git');
    if (view.isFile(marker)) {
      const named = /^gitdir: (.+)/.exec(readText(view, marker))?.[1];
      return named !== undefined && (!asksGit || isGitDirectory(view, resolve(dir, named))) ? dir : null;
    }
    if (isGitDirectory(view, marker)) return dir;
    if (asksGit && isGitDirectory(view, dir)) return null;
  }
  return null;
}

function isGitDirectory(view: FileView, dir: string): boolean {
  if (!view.isDir(dir) || !/^(?:ref:\s*refs\/|[0-9a-f]{40})/.test(readText(view, child(dir, 'HEAD')))) return false;
  const common = resolve(dir, readText(view, child(dir, 'commondir')).trim());
  return view.isDir(child(common, 'objects')) && view.isDir(child(common, 'refs'));
}
