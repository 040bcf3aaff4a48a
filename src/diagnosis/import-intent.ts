// A client takes every `@word` for an import. Only some were meant as one.

import type { ImportEdge } from '../briefing/types.js';
import { isIgnored } from '../tree/gitignore.js';
import { ancestors, basename, child, dirname, isInside, relative, resolve } from '../tree/paths.js';
import type { Workspace } from '../tree/workspace.js';
import type { ImportSlip } from './slips.js';
import { lineOf } from './source-text.js';

export const PROSE_FILE = /\.(?:md|mdc|mdx|markdown|txt|rst)$/i;
const TRAILING_PUNCTUATION = /[.,:;!?)\]*_'"`>。，、：；）]+$/;

/** A file that the author seems to have meant. */
export interface NearMiss {
  kind: ImportSlip;
  path: string;
}

export interface ImportIntent {
  /** `sure` was written to bring in a file. `likely` names one, perhaps only as a pointer. `prose` is neither. */
  kind: 'sure' | 'likely' | 'prose';
  /** The path without the punctuation after it. */
  written: string;
  target: string;
  nearMiss: NearMiss | null;
}

/** What an import that leads nowhere was meant to be. */
export function readIntent(workspace: Workspace, { edge, from }: { edge: ImportEdge; from: string }): ImportIntent {
  const { view, root } = workspace;
  const written = edge.written.replace(TRAILING_PUNCTUATION, '').replace(/#.*/, '');
  const dir = dirname(from);
  const target = resolve(dir, written);
  const row = lineOf(workspace, from, edge.line);
  const nearMiss = written === '' ? null : findNearMiss(workspace, dir, written, edge.written, row);
  const judge = (kind: ImportIntent['kind']) => ({ kind, written, target, nearMiss });

  if (/[<>{}*$]|\.\.\.|(?:^|\/)path\/to\//.test(written) || !/\w|[^ -~]/.test(written)) return judge('prose');
  const isAlone = row.replace(/^\s*(?:[-*+]\s+)?/, '').trim() === `@${edge.written}`;
  if (nearMiss) return judge(isAlone || PROSE_FILE.test(nearMiss.path) ? 'sure' : 'likely');
  if (PROSE_FILE.test(written)) {
    // `@scope/pkg/README.md` names a file of a package.
    const [first = '', ...rest] = written.split('/');
    const isPackage = rest.length > 1 && !first.startsWith('.') && view.isDir(child(root, `node_modules/@${first}`));
    return judge(isPackage ? 'prose' : 'sure');
  }
  if (/^\.\.?\//.test(written)) return judge(isAlone || /\.\w+$/.test(written) ? 'sure' : 'likely');
  const hasExtension = /\.[a-z]\w{0,4}$/.test(basename(written));
  const startsInTree = written.includes('/') && !written.startsWith('/') && view.isDir(dirname(target));
  if (hasExtension && startsInTree) return judge(isAlone ? 'sure' : 'likely');
  return judge(isAlone && /^[\w./-]+\.(?:json|ya?ml|toml)$/.test(written) ? 'sure' : 'prose');
}

/** True for a file that only some checkouts have: one outside the repository, ignored, or in an absent submodule. */
export function isOptional({ view, root }: Workspace, path: string): boolean {
  if (!isInside(root, path) || /\.local\.\w+$|\/node_modules\//.test(path) || isIgnored(view, root, path)) return true;
  const nearest = ancestors(path).find((dir) => view.isDir(dir)) ?? root;
  return (
    nearest !== root &&
    view.list(nearest).every(({ name }) => name === '.git') &&
    view.exists(child(root, '.gitmodules'))
  );
}

function findNearMiss(workspace: Workspace, dir: string, written: string, raw: string, row: string): NearMiss | null {
  const { view, root } = workspace;
  const at = row.indexOf(`@${raw}`);
  const rest = at < 0 ? '' : row.slice(at + 1, at + 300);
  const spaced = /^\S+(?: \S+){1,4}?\.\w+/.exec(rest)?.[0];
  const isFileName = /[./]/.test(written);
  const candidates: [NearMiss['kind'], string | false | undefined][] = [
    ['punctuation', isFileName && written !== raw && resolve(dir, written)],
    ['space', spaced && resolve(dir, spaced)],
    ['backslash', /^\S*\\\w/.test(rest) && resolve(dir, (rest.split(/\s/)[0] ?? '').replaceAll('\\', '/'))],
    ['case', isFileName && foldCase(workspace, resolve(dir, written))],
    ['from-root', isFileName && resolve(root, `./${written}`)],
  ];
  const found = candidates.find(([, path]) => path && view.isFile(path));
  return found ? { kind: found[0], path: found[1] as string } : null;
}

/** The path as the disk spells it. */
function foldCase({ view, root }: Workspace, path: string): string | undefined {
  if (!isInside(root, path)) return undefined;
  let at = root;
  for (const part of relative(root, path).toLowerCase().split('/')) {
    const entry = view.list(at).find(({ name }) => name.toLowerCase() === part);
    if (!entry) return undefined;
    at = child(at, entry.name);
  }
  return at;
}
