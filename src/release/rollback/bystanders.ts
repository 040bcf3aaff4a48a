// A rollback deletes what was added since the release, and a shallow clone cannot ask git what that is. So a
// snapshot lists the files that a later change could draw into a release: documents, links and settings files.
import { LOADERS } from '../../clients/loaders.js';
import { sha256 } from '../../text/hash.js';
import { relative } from '../../tree/paths.js';
import type { Workspace } from '../../tree/workspace.js';
import { isProse } from '../candidate/files.js';
import { listSettingsFiles } from '../candidate/loader-keys.js';

/** Two paths that share a digest can only save a file from deletion. */
function mark(path: string): string {
  return sha256(path).slice(0, 10);
}

/** One digest to a line, sorted. */
export function listBystanders(workspace: Workspace): Uint8Array {
  const { view, root } = workspace;
  const paths = workspace
    .files()
    .filter((path) => isProse(relative(root, path)) || view.entryKind(path) === 'link')
    .map((path) => relative(root, path));
  const marks = new Set([...paths, ...listSettingsFiles(workspace, LOADERS).map(({ path }) => path)].map(mark));
  return Buffer.from(
    [...marks]
      .sort()
      .map((line) => `${line}\n`)
      .join(''),
  );
}

/** Answers whether a path existed when the list was made. */
export function readBystanders(list: Uint8Array): (path: string) => boolean {
  const marks = new Set(Buffer.from(list).toString().split('\n'));
  return (path) => marks.has(mark(path));
}
