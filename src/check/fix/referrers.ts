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

const linksIn = perObject(({ view, files }: Workspace) => {
  const links = files().flatMap((file) => (view.readLink(file) === null ? [] : file));
  return new Map(links.map((file) => [resolve(dirname(file), view.readLink(file) ?? ''), file]));
});

/** By word, the lines that hold it. Most files that are renamed have one of a few names. */
const linesIn = perObject(({ view, files }: Workspace) =>
  perKey((word: string) =>
    files()
      .filter((file) => MAY_LINK.test(file) && view.entryKind(file) === 'file' && view.size(file) <= MAX_SEARCHED_BYTES)
      .flatMap((file) => {
        const text = decodeUtf8(view.bytes(file));
        return text.includes(word)
          ? text.split('\n').flatMap((line) => (line.includes(word) ? { file, line } : []))
          : [];
      }),
  ),
);

/** A file that links to `path`, by a symbolic link or by its address in a text. */
export function findReferrer(workspace: Workspace, path: string): string | undefined {
  const { root } = workspace;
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
  const refers = ({ file, line }: { file: string; line: string }) =>
    file !== path && [...line.matchAll(address)].some((match) => leadsThere(file, match));
  return linksIn(workspace).get(path) ?? linesIn(workspace)(stem).find(refers)?.file;
}
