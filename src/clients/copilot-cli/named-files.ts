// The instruction files that the client finds by their names, as opposed to rules.

import { Ledger } from '../../briefing/ledger.js';
import type { Reason } from '../../briefing/reasons.js';
import { perObject } from '../../memo.js';
import { basename, child, dirname } from '../../tree/paths.js';
import type { DirEntry } from '../../tree/store.js';
import type { FileView } from '../../tree/view.js';
import type { LoadContext } from '../model/loader.js';
import { isUsable, readText } from '../model/parts.js';
import { type ImportPlace, sendImports } from './imports.js';

const BOM_BYTES = 3;

export const OWN_NAME = '.github/copilot-instructions.md';
export const AGENT_NAMES = ['AGENTS.md', 'CLAUDE.md', 'GEMINI.md'] as const;
/** `.claude/CLAUDE.md` counts in every directory but the root and the launch directory. */
export const NESTED_NAMES = [OWN_NAME, 'AGENTS.md', 'CLAUDE.md', '.claude/CLAUDE.md', 'GEMINI.md'] as const;

/** A directory's names that could be an instruction file's, by their spelling in lower case. */
const spellingsIn = perObject((listing: readonly DirEntry[]) => {
  const found = new Map<string, string[]>();
  for (const { name } of listing) {
    const lowered = name.toLowerCase();
    if (lowered.length === name.length && lowered.endsWith('.md'))
      found.set(lowered, [...(found.get(lowered) ?? []), name]);
  }
  return found;
});

/**
 * The file that stands for a name in a directory. The case of the file's name does not matter, but that of its
 * folder does. The exact spelling wins; of several others, the client takes whichever the disk lists first.
 */
export function findNamed(view: FileView, dir: string, name: string, ledger: Ledger): string | null {
  const exact = child(dir, name);
  const folder = dirname(exact);
  if (!view.isDir(folder)) return null;
  const spellings = (spellingsIn(view.list(folder)).get(basename(name).toLowerCase()) ?? [])
    .map((spelling) => child(folder, spelling))
    .filter((path) => isUsable(view, path, ledger));
  const picked = spellings.length === 1 ? spellings[0] : spellings.find((path) => path === exact);
  for (const path of spellings) {
    if (picked === undefined) ledger.record(path, { status: 'unknown', reason: 'indeterminate' });
    else if (path !== picked) ledger.skip(path, 'shadowed', { cause: picked });
  }
  return picked ?? null;
}

export interface NamedFile {
  path: string;
  /** Null for `GEMINI.md`, whose `@` lines stay text. */
  imports: ImportPlace | null;
}

export function namedFile(path: string, boundary: string, base = dirname(path)): NamedFile {
  return { path, imports: basename(path).toLowerCase() === 'gemini.md' ? null : { base, boundary } };
}

export function sendNamed(context: LoadContext, { path, imports }: NamedFile, reason: Reason, ledger: Ledger): void {
  if (ledger.send(path, reason) && imports) sendImports(context, path, imports, ledger);
}

/** Whether two files give the same text once their imports are put in. Those carry the paths of their sources. */
export function readAlike(context: LoadContext, a: NamedFile, b: NamedFile): boolean {
  const { view } = context;
  if ((view.size(a.path) - view.size(b.path)) % BOM_BYTES !== 0) return false;
  const textOf = ({ path }: NamedFile) => readText(view, path).replace(/^\uFEFF+/, '');
  if (textOf(a) !== textOf(b)) return false;
  const inserted = ({ path, imports }: NamedFile) => {
    const trial = new Ledger(view);
    if (imports) sendImports(context, path, imports, trial);
    return trial.imports
      .filter(({ outcome }) => outcome === 'imported' || outcome === 'duplicate' || outcome === 'import-cycle')
      .map(({ line, written, to, outcome }) => [line, written, view.realPath(to), outcome === 'imported'])
      .join('\0');
  };
  return inserted(a) === inserted(b);
}
