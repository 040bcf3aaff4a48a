import { ancestors, child, resolve } from '../../tree/paths.js';
import type { FileView } from '../../tree/view.js';
import type { LoadContext } from '../model/loader.js';
import { readText } from '../model/parts.js';

/**
 * The work tree that holds the launch directory. A bare `.git` name is not enough: a folder that git would not
 * accept is passed over, and a file that names no git directory ends the search with nothing.
 */
export function findGitRoot({ view, cwd, seenIn }: LoadContext): string | null {
  const asksGit = !seenIn('1.0.102');
  for (const dir of ancestors(cwd)) {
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
