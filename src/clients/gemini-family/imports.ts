import { type Details, type Ledger, skipped, type Verdict } from '../../briefing/ledger.js';
import type { Reason } from '../../briefing/reasons.js';
import { dirname, isInside, resolve } from '../../tree/paths.js';
import type { FileView } from '../../tree/view.js';
import { MAX_IMPORT_DEPTH, MAX_IMPORTS, tooManyImports } from '../model/imports.js';
import { obstacle } from '../model/parts.js';
import type { Reference } from './references.js';

export const IMPORT_MAX_DEPTH = 5;
/** Any other start, such as a digit, `_`, `~` or a letter beyond ASCII, makes it plain text. */
const IMPORT_START = /^[./A-Za-z]/;

/** `tree` puts an import's text where it is written. `flat` appends each file once, the last import first. */
export type ImportFormat = 'tree' | 'flat';

/** Where Gemini CLI and its fork Qwen Code differ. */
export interface ImportDialect {
  references(bytes: Uint8Array, path: string): readonly Reference[];
  /** The directory that the imports of an instruction file, at any depth, must stay in. */
  boundary(path: string): string;
  /** Whether the boundary is checked after links are resolved. */
  resolvesLinks: boolean;
  /** Whether a missing target is replaced by an error comment. */
  manglesMissing: boolean;
  /** Whether the instruction file itself counts in a cycle. If not, a cycle through it sends it twice. */
  tracksFirstFile: boolean;
  flatMaxDepth: number;
}

/** One sending of a file. */
export interface ImportCopy {
  path: string;
  importedBy?: string;
  /** The agent has just written over the file, so its new text is sent in place of this one. */
  isReplaced?: boolean;
  imports: Import[];
}

export interface Import extends Reference {
  to: string;
  refusal?: Verdict;
  /** What the client writes in place of a refused reference. */
  comment?: string;
  copy?: ImportCopy;
}

/** An instruction file and then all that it imports, in prompt order. `replaced` is the real path of a file just written. */
export function expand(
  view: FileView,
  path: string,
  dialect: ImportDialect,
  format: ImportFormat,
  replaced?: string,
): [ImportCopy, ...ImportCopy[]] {
  const first: ImportCopy = { path, imports: [] };
  const copies: [ImportCopy, ...ImportCopy[]] = [first];
  const maxDepth = format === 'flat' ? dialect.flatMaxDepth : IMPORT_MAX_DEPTH;
  const flattened = new Map(dialect.tracksFirstFile ? [[path, { copy: first, depth: 0 }]] : []);
  let boundary: string | undefined;
  let followed = 0;

  const visit = (copy: ImportCopy, stack: readonly string[]): void => {
    copy.isReplaced = view.realPath(copy.path) === replaced;
    const bytes = copy.isReplaced ? null : view.read(copy.path);
    const references = bytes ? dialect.references(bytes, copy.path) : [];
    const depth = stack.length;
    const earlier = copy.imports;
    copy.imports = [];
    for (const reference of format === 'flat' ? references.toReversed() : references) {
      if (++followed > MAX_IMPORTS || depth > MAX_IMPORT_DEPTH) throw tooManyImports(path);
      boundary ??= dialect.boundary(path);
      const to = resolve(dirname(copy.path), reference.written);
      const isImport = IMPORT_START.test(reference.written);
      if (!isImport && !view.isFile(to)) continue;
      const held = earlier[copy.imports.length];
      const edge: Import = { ...reference, to };
      copy.imports.push(edge);

      const refused = refuse(view, edge, boundary, dialect);
      const isCycle = stack.includes(to, dialect.tracksFirstFile ? 0 : 1);
      const seen = flattened.get(to);
      if (!isImport) {
        edge.refusal = skipped('import-unsupported');
      } else if (depth > maxDepth) {
        const setting = dialect.flatMaxDepth > maxDepth ? { setting: 'context.importFormat' } : {};
        edge.refusal = refused?.refusal ?? skipped('import-depth', { limit: maxDepth, ...setting });
      } else if (refused) {
        Object.assign(edge, format === 'tree' ? refused : { refusal: refused.refusal });
      } else if (isCycle) {
        edge.refusal = skipped('import-cycle');
        if (format === 'tree') edge.comment = `<!-- File already processed: ${edge.written} -->`;
      } else if (format === 'flat' && seen) {
        if (held?.copy) edge.copy = held.copy;
        else edge.refusal = skipped('duplicate', { cause: to });
        // A file that was first met at the depth limit is expanded when a shorter way to it turns up.
        if (depth < seen.depth && maxDepth !== Infinity) {
          seen.depth = depth;
          visit(seen.copy, [...stack, to]);
        }
      } else {
        edge.copy = { path: to, importedBy: copy.path, imports: [] };
        copies.push(edge.copy);
        flattened.set(to, { copy: edge.copy, depth });
        visit(edge.copy, [...stack, to]);
      }
    }
  };
  visit(first, [path]);
  return copies;
}

function refuse(
  view: FileView,
  { written, to }: Import,
  boundary: string,
  dialect: ImportDialect,
): { refusal: Verdict; comment?: string } | null {
  const found = obstacle(view, to);
  const failed = (message: string) => `<!-- Import failed: ${written} - ${message} -->`;
  const isAllowed = dialect.resolvesLinks
    ? view.resolve(to).kind !== 'loop' && isInside(view.realPath(boundary), view.realPath(to))
    : isInside(boundary, to);
  if (!isAllowed || /^(?:file|https?):\/\//.test(written)) {
    const refusal = found ? unusable(view, to, found) : skipped('import-outside', { cause: boundary });
    const isFifo = refusal.reason === 'client-fails';
    return { refusal: isFifo ? skipped('not-a-file') : refusal, comment: failed('Path traversal attempt') };
  }
  if (!found) return null;
  const refusal = unusable(view, to, found);
  if (found === 'not-a-file') return { refusal, comment: failed('EISDIR: illegal operation on a directory, read') };
  if (found === 'link-loop')
    return { refusal, comment: failed(`ELOOP: too many symbolic links encountered, access '${to}'`) };
  if (found === 'unreadable') return { refusal, comment: failed(`EACCES: permission denied, open '${to}'`) };
  if (view.isFile(dirname(to))) return { refusal, comment: failed(`ENOTDIR: not a directory, access '${to}'`) };
  return dialect.manglesMissing
    ? { refusal, comment: failed(`ENOENT: no such file or directory, access '${to}'`) }
    : { refusal };
}

/** Both clients open a FIFO like any file, and wait for ever. */
export function unusable(view: FileView, path: string, found: Reason | 'missing'): Verdict {
  if (view.resolve(path).kind === 'special') return { status: 'unknown', reason: 'client-fails', cause: path };
  return skipped(found === 'missing' ? 'import-missing' : found);
}

export function recordRefusal(path: string, verdict: Verdict, ledger: Ledger): void {
  ledger.record(path, verdict);
  if (verdict.reason === 'client-fails') ledger.fail('client-fails', { cause: path });
}

/** The byte at which a limit ends a copy, with the particulars of that limit. */
export type CutFinder = (copy: ImportCopy) => (Details & { cutAt: number }) | undefined;

/** Writes an expansion into the ledger. `reason` and `details` are those of its first file. */
export function recordCopies(
  copies: readonly ImportCopy[],
  ledger: Ledger,
  reason: Reason,
  details: Details = {},
  findCut?: CutFinder,
): void {
  for (const copy of copies) {
    const { path, importedBy } = copy;
    const cut = findCut?.(copy);
    const own = importedBy === undefined ? details : { importedBy };
    if (copy.isReplaced) ledger.record(path, { ...own, status: 'unknown', reason: 'indeterminate' });
    else ledger.send(path, cut ? 'over-budget' : importedBy === undefined ? reason : 'imported', { ...own, ...cut });
    for (const { written, line, to, refusal, comment } of copy.imports) {
      const outcome = refusal?.reason ?? 'imported';
      ledger.imports.push({ from: path, line, written, to, outcome, mangled: comment !== undefined });
      if (refusal && outcome !== 'import-missing') recordRefusal(to, { ...refusal, importedBy: path }, ledger);
    }
  }
}
