// A repository chooses where its links and imports lead. The runtime runs no git, so names and ignore files decide.
import { isInstructionLike } from '../clients/names.js';
import { isInside, relative } from '../tree/paths.js';
import { isCredentialsPath, seemsPrivate } from '../tree/privacy.js';
import type { FileView } from '../tree/view.js';
import { followLinks } from '../tree/walk.js';

const DOCUMENT = /\.(?:md|mdc|mdx|markdown|rst)$/i;

/** Whether the way to a file passes git's own folder or a credentials file, or ends at an ignored file that is no document. */
export function leadsToSecret(view: FileView, root: string, path: string): boolean {
  const nameOf = (step: string) => (isInside(root, step) ? relative(root, step) : step);
  const end = view.realPath(path);
  const isDocument = DOCUMENT.test(end) || isInstructionLike(end);
  return (
    [path, ...followLinks(view, path)].some((step) => isCredentialsPath(nameOf(step))) ||
    (!isDocument && isInside(root, end) && seemsPrivate(view, root, end))
  );
}
