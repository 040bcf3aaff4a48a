// A page that other files link to cannot be renamed without breaking those links.
import { perKey, perObject } from '../../memo.js';
import { decodeUtf8 } from '../../text/decode.js';
import { escapeRegExp } from '../../text/globs.js';
import { basename, dirname, relative, resolve } from '../../tree/paths.js';
import type { Workspace } from '../../tree/workspace.js';

/** Pages, and the files in which a site or a package lists its pages. */
const MAY_LINK =
  /\.(?:mdx?|mdc|markdown|rst|adoc|txt|org|html?|astro|ipynb|ya?ml|jsonc?|toml)$|\/(?:README|[^/]*(?:config|sidebars?)\.[cm]?[jt]s)$/i;
const MAX_SEARCHED_BYTES = 1024 * 1024;

const referrerIn = perObject((workspace: Workspace) => perKey((path: string) => search(workspace, path)));

/** A file that links to `path`, by a symbolic link or by its address in a text. */
export function findReferrer(workspace: Workspace, path: string): string | undefined {
  return referrerIn(workspace)(path);
}

function search({ view, root, files }: Workspace, path: string): string | undefined {
  const [name, fromRoot] = [basename(path), relative(root, path)];
  const stem = name.replace(/(?<=.)\.\w+$/, '');
  // A site leaves the extension out of a link, or writes that of the built page.
  const address = new RegExp(
    `((?:[\\w.%~@-]+/|/){0,30})(?<![\\w.-])${escapeRegExp(stem)}(\\.\\w+)?(?![\\w-]|/\\w)`,
    'g',
  );
  const leadsThere = (from: string, { 1: folders = '', 2: extension = '', index, input }: RegExpExecArray) => {
    const isLink = /(?:\]\(<?|\]: |href=["']|\[\[)$/.test(input.slice(Math.max(0, index - 6), index));
    if (stem + extension !== name && !(isLink && (extension === '' || extension === '.html'))) return false;
    const written = folders.replaceAll('%20', ' ') + name;
    const isFromRoot = fromRoot.includes('/') && `/${written}`.endsWith(`/${fromRoot}`);
    const isRoute = isLink && written.startsWith('/') && path.endsWith(written);
    return isFromRoot || isRoute || resolve(dirname(from), written) === path;
  };
  return files().find((file) => {
    if (file === path) return false;
    const target = view.readLink(file);
    if (target !== null) return resolve(dirname(file), target) === path;
    if (!MAY_LINK.test(file) || view.size(file) > MAX_SEARCHED_BYTES) return false;
    const text = decodeUtf8(view.read(file) ?? new Uint8Array());
    const lines = text.includes(stem) ? text.split('\n').filter((line) => line.includes(stem)) : [];
    return lines.some((line) => [...line.matchAll(address)].some((match) => leadsThere(file, match)));
  });
}
