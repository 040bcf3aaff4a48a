// Git lists modes only together with object names, which doubles a listing and the time to search it. So the
// submodules are taken from `.gitmodules` whenever the index shows that there are no others.
import { listWithMode, SUBMODULE_MODE } from './git.js';
import type { GitIndex } from './git-index.js';
import { child } from './paths.js';
import type { FileView } from './view.js';

/** A submodule's mode, as every version of the index stores it. Other data may hold these bytes by chance. */
const STORED_MODE = Uint8Array.of(0, 0, 0xe0, 0);

/** The paths in `.gitmodules`, relative to the root. */
export function declaredSubmodules(view: FileView, root: string): string[] {
  const text = Buffer.from(view.read(child(root, '.gitmodules')) ?? []).toString();
  return [...text.matchAll(/^\s*path\s*=\s*(.*\S)/gm)].map((match) => match[1] as string);
}

/** Every repository that git tracks inside this one, declared or not. */
export function findSubmodules(view: FileView, root: string, index: GitIndex): Set<string> {
  const declared = new Set(
    declaredSubmodules(view, root).filter((name) => index.has(name) && view.entryKind(child(root, name)) === 'dir'),
  );
  return countStoredModes(view, child(root, '.git')) === declared.size ? declared : listWithMode(root, SUBMODULE_MODE);
}

/** Null where the whole index is not one file in this directory. */
function countStoredModes(view: FileView, gitDir: string): number | null {
  const path = child(gitDir, 'index');
  const isSplit = view.list(gitDir).some(({ name }) => name.startsWith('sharedindex.'));
  const bytes = isSplit ? null : view.readPart(path, view.size(path));
  if (!bytes) return null;
  const stored = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  // Zeros are everywhere, so a search that starts with one is slow.
  const tail = STORED_MODE.subarray(2);
  let count = 0;
  for (let at = stored.indexOf(tail, 2); at >= 0; at = stored.indexOf(tail, at + 1)) {
    if (stored.readUInt16BE(at - 2) === 0) count++;
  }
  return count;
}
