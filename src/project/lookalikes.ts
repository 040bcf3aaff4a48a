// Names are a poor guide in both directions: `docs/agents.md` is a page about agents, and `AGENTS.txt` was meant for one.
import { readText } from '../clients/model/parts.js';
import { NAME_STEMS, RULE_FOLDERS } from '../clients/names.js';
import { escapeRegExp } from '../text/globs.js';
import { basename, child, dirname, relative } from '../tree/paths.js';
import type { Workspace } from '../tree/workspace.js';

const STEM = `(?:${NAME_STEMS.join('|')})`;
const SLIPPED_NAME = new RegExp(
  `/(?:${[
    String.raw`${STEM}(?:\.(?:txt|markdown|mdc|mdx|md\.txt|md\.md|md )|[-_](?:local|override)\.md)`,
    String.raw`\.${STEM.toLowerCase()}\.md`,
    ...RULE_FOLDERS.map(({ folder, ending = '' }) =>
      folder.endsWith('/rules')
        ? String.raw`${escapeRegExp(folder.slice(0, -1))}/[^/]+\.mdc?`
        : String.raw`${escapeRegExp(folder)}/[^/]+(?<!${escapeRegExp(ending.slice(0, -3))})\.md`,
    ),
    String.raw`AGNETS\.md|CLUADE\.md|\.cursor[-_]?rules?(?:\.md|\.txt)?|\.github/copilot[-_.]?instructions?\.(?:md|txt)`,
  ].join('|')})$`,
);

const PROSE_FOLDER =
  /(?:^|\/)(?:docs?|documentation|content|_?posts|blog|pages|guides?|wiki|references?|website|manual|tutorials?|prompts?|templates?|changelogs?|\.changeset|commands|skills)\//i;

/** A slip of the keyboard or the editor away from a name that clients read. */
export function hasSlippedName(path: string): boolean {
  return SLIPPED_NAME.test(path) && !/\/readme\.md$/i.test(path);
}

/** True for a file such as `agents.md` or `gemini.md` whose surroundings show that it is a page on that subject. */
export function isPageAboutAgents({ view, root }: Workspace, path: string): boolean {
  const name = basename(path);
  const dir = dirname(path);
  if (!/^[A-Za-z][a-z]+\.md$/.test(name) || dir === root) return false;
  if (PROSE_FOLDER.test(relative(root, path))) return true;
  const pages = view.list(dir).filter((entry) => entry.name !== name && /^.[^A-Z]*\.mdx?$/.test(entry.name));
  return (
    pages.some((page) => !/^(?:readme|changelog|license|contributing)\./i.test(page.name)) ||
    /^---\r?\n(?:.*\r?\n){0,10}?(?:title|name):/.test(readText(view, child(dir, name)))
  );
}
