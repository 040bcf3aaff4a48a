import { isUtf8 } from 'node:buffer';
import { expandImports, type ImportReference, refuseUnusable } from '../../briefing/imports.js';
import { type Ledger, skipped, type Verdict } from '../../briefing/ledger.js';
import type { LoadContext } from '../../briefing/loader.js';
import { decodeUtf8 } from '../../text/decode.js';
import { child, dirname, isInside, resolve } from '../../tree/paths.js';
import type { FileView } from '../../tree/view.js';

/** Each instruction file has an allowance of its own. */
export const IMPORT_LIMITS = { hops: 8, files: 64, bytes: 512 * 1024 } as const;

interface Mention {
  written: string;
  line: number;
}

/** Where an instruction file's imports start from, and the directory that they may not leave. */
export interface ImportPlace {
  base: string;
  boundary: string;
}

const mentionsOf = new WeakMap<Uint8Array, Mention[]>();

/** Sends what an instruction file imports. A file is imported once for each instruction file that leads to it. */
export function sendImports(context: LoadContext, path: string, place: ImportPlace, ledger: Ledger): void {
  const { view } = context;
  if (findMentions(view, path).length === 0) return;
  const boundary = view.realPath(place.boundary);
  const taken = new Map([[view.realPath(path), path]]);
  let bytes = 0;
  const baseOf = (from: string) => (from === path ? place.base : dirname(view.realPath(from)));

  const find = (from: string): ImportReference[] =>
    findMentions(view, from).map((mention) => ({ ...mention, to: locate(context, baseOf(from), mention.written) }));

  const refuse = ({ written, to }: ImportReference, stack: readonly string[]): Verdict | null => {
    if (isRooted(written)) return skipped(view.isFile(to) ? 'import-unsupported' : 'import-missing');
    // The system resolves the path, so `missing/../a.md` and `a.md/` lead nowhere.
    const asWritten = child(baseOf(stack.at(-1) as string), written);
    if (written.endsWith('/') || (view.exists(to) && !view.exists(asWritten))) return skipped('import-missing');
    const unusable = refuseUnusable(context, to);
    if (unusable) return unusable;
    const realPath = view.realPath(to);
    if (!isInside(boundary, realPath)) return skipped('import-outside', { cause: boundary });
    if (stack.length > IMPORT_LIMITS.hops) return skipped('import-depth', { limit: IMPORT_LIMITS.hops });
    if (taken.size > IMPORT_LIMITS.files) return skipped('import-limit', { limit: IMPORT_LIMITS.files });
    const earlier = taken.get(realPath);
    if (earlier !== undefined)
      return skipped(stack.includes(earlier) ? 'import-cycle' : 'duplicate', { cause: earlier });
    if (bytes + view.size(to) > IMPORT_LIMITS.bytes) return skipped('import-limit', { limit: IMPORT_LIMITS.bytes });
    if (!isUtf8(view.read(to) ?? new Uint8Array())) return skipped('bad-encoding');
    bytes += view.size(to);
    taken.set(realPath, to);
    return null;
  };
  expandImports(path, { find, refuse }, ledger);
}

function isRooted(written: string): boolean {
  return /^(?:[/\\]|~[/\\]|[a-z]:[/\\])/i.test(written);
}

/** A `..` after a link to a folder leads up from the link's target. */
function locate({ view, home }: LoadContext, base: string, written: string): string {
  if (written.startsWith('~/')) return resolve(home ?? '/~', `./${written.slice(2)}`);
  const spelled = resolve(base, written);
  if (isRooted(written) || !written.includes('..')) return spelled;
  const reached = view.resolve(child(base, written));
  return reached.kind === 'file' && reached.realPath !== view.realPath(spelled) ? reached.realPath : spelled;
}

function findMentions(view: FileView, path: string): Mention[] {
  const bytes = view.read(path);
  if (!bytes) return [];
  const mentions = mentionsOf.get(bytes) ?? (bytes.includes(0x40) ? scan(decodeUtf8(bytes)) : []);
  mentionsOf.set(bytes, mentions);
  return mentions;
}

/**
 * The client does not parse Markdown. A line that starts with three backticks or tildes opens a fence and the next
 * such line closes it, whatever their lengths. Within a line, each backtick switches code on or off.
 */
function scan(text: string): Mention[] {
  const mentions: Mention[] = [];
  let fence: string | undefined;
  for (const [index, line] of text.split('\n').entries()) {
    const marker = /^\p{White_Space}*(```|~~~)/u.exec(line)?.[1];
    if (marker !== undefined) fence = fence === undefined ? marker : fence === marker ? undefined : fence;
    if (marker !== undefined || fence !== undefined || !line.includes('@')) continue;
    let inCode = false;
    for (const [found, token] of line.matchAll(
      /`|(?<![\w%+.-])@([^\p{White_Space}"'<>`@][^\p{White_Space}"'<>`]*)/gu,
    )) {
      if (found === '`') inCode = !inCode;
      if (inCode || token === undefined) continue;
      const written = withoutPunctuation(token);
      if (/[./\\]/.test(written)) mentions.push({ written, line: index + 1 });
    }
  }
  return mentions;
}

function withoutPunctuation(token: string): string {
  let end = token.length;
  while (end > 0 && '!),.:;?]}'.includes(token[end - 1] as string)) end--;
  return token.slice(0, end);
}
