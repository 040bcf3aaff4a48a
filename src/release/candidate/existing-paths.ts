// A shallow clone cannot ask git what was added since a release. So a snapshot lists the files that a later change, or
// a later loader model, could draw into one: documents, links, settings, and what is hidden or lies at the root.

import { LOADERS } from '../../clients/loaders.js';
import { parentsOf } from '../../storage/paths.js';
import { sha256 } from '../../text/hash.js';
import { child, relative } from '../../tree/paths.js';
import type { Workspace } from '../../tree/workspace.js';
import { isProse } from './files.js';
import { listSettingsFiles } from './loader-keys.js';

/** Two paths that share a digest can only make a new file pass for an old one. */
function mark(path: string): string {
  return sha256(path).slice(0, 10);
}

/** One digest to a line, sorted. The folders that hold those files are listed too, each with a final `/`. */
export function listExistingPaths(workspace: Workspace): Uint8Array {
  const { view, root } = workspace;
  const mayBeTakenUp = (path: string) =>
    isProse(path) || /^[^/]+$|(?:^|\/)\./.test(path) || view.entryKind(child(root, path)) === 'link';
  const names = workspace.files().map((path) => relative(root, path));
  const paths = [...names.filter(mayBeTakenUp), ...listSettingsFiles(workspace, LOADERS).map(({ path }) => path)];
  const folders = new Set(paths.flatMap(parentsOf));
  const marks = new Set([...paths, ...[...folders].map((folder) => `${folder}/`)].map(mark));
  return Buffer.from([...marks].sort().join('\n') + (marks.size > 0 ? '\n' : ''));
}

/** Answers whether a path existed when the list was made. */
export function readExistingPaths(list: Uint8Array): (path: string) => boolean {
  const marks = new Set(Buffer.from(list).toString().split('\n'));
  return (path) => marks.has(mark(path));
}
