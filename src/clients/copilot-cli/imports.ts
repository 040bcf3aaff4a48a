import { isUtf8 } from 'node:buffer';
import { type Ledger, skipped, type Verdict } from '../../briefing/ledger.js';
import { perObject } from '../../memo.js';
import { decodeUtf8 } from '../../text/decode.js';
import { lineLocator } from '../../text/lines.js';
import type { Range } from '../../text/ranges.js';
import { child, dirname, isInside, resolve } from '../../tree/paths.js';
import type { FileView } from '../../tree/view.js';
import { expandImports, type ImportReference, refuseUnusable } from '../model/imports.js';
import type { LoadContext } from '../model/loader.js';

/** Each instruction file has an allowance of its own. */
export const IMPORT_LIMITS = { hops: 8, files: 64, bytes: 512 * 1024 } as const;

interface Mention {
  written: string;
  line: number;
  /** Where its word starts and ends in the line. */
  span: Range;
}

/** Where an instruction file's imports start from, and the directory that they may not leave. */
export interface ImportPlace {
  base: string;
  boundary: string;
}

/** Unicode's white space, but for the line feed. A property class would take long to compile. */
const SPACE = '\\t\\v\\f\\r \\x85\\xA0\\u1680\\u2000-\\u200A\\u2028\\u2029\\u202F\\u205F\\u3000';
const FENCE_OR_MENTIONING_LINE = new RegExp(`(?<![^\\n])(?:[${SPACE}]*(\`\`\`|~~~)|[^\\n@]*@[^\\n]*)`, 'g');
/** No path is longer than the 4,096 characters that are looked at. */
const TICKS_OR_MENTION = new RegExp(`\`+|(?<![\\w%+.-])@(?=([^${SPACE}"'<>\`]{1,4096}))`, 'g');

const mentionsOf = perObject((bytes: Uint8Array) => (bytes.includes(0x40) ? scan(decodeUtf8(bytes)) : []));

/** Sends what an instruction file imports. A file is imported once for each instruction file that leads to it. */
export function sendImports(context: LoadContext, path: string, place: ImportPlace, ledger: Ledger): void {
  const { view } = context;
  if (findMentions(view, path).length === 0) return;
  const boundary = view.realPath(place.boundary);
  const taken = new Map([[view.realPath(path), path]]);
  let bytes = 0;
  const baseOf = (from: string) => (from === path ? place.base : dirname(view.realPath(from)));

  // A bare name that leads nowhere is taken for prose, and a further `@` inside that word gets its turn.
  const find = (from: string): ImportReference[] => {
    const references: ImportReference[] = [];
    let claimed = { line: 0, end: 0 };
    for (const { written, line, span } of findMentions(view, from)) {
      if (line === claimed.line && span[0] < claimed.end) continue;
      const to = locate(context, baseOf(from), written);
      if (/[/\\]/.test(written) || (view.exists(to) && written[0] !== '@')) claimed = { line, end: span[1] };
      references.push({ written, line, to });
    }
    return references;
  };

  const refuse = ({ written, to }: ImportReference, stack: readonly string[]): Verdict | null => {
    if (isRooted(written) || written[0] === '@')
      return skipped(view.isFile(to) ? 'import-unsupported' : 'import-missing');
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
    if (!isUtf8(view.bytes(to))) return skipped('bad-encoding');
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
  return bytes ? mentionsOf(bytes) : [];
}

/**
 * The client does not parse Markdown. A line that starts with three backticks or tildes opens a fence and the next
 * such line closes it, whatever their lengths. A code span that is never closed ends with its line.
 */
function scan(text: string): Mention[] {
  const mentions: Mention[] = [];
  let fence: string | undefined;
  const lineAt = lineLocator(text);
  for (const { 0: line, 1: marker, index: start } of text.matchAll(FENCE_OR_MENTIONING_LINE)) {
    if (marker !== undefined) fence = fence === undefined ? marker : fence === marker ? undefined : fence;
    if (marker !== undefined || fence !== undefined) continue;
    let code: string | undefined;
    for (const { 0: found, 1: word, index: at } of line.matchAll(TICKS_OR_MENTION)) {
      if (found !== '@') code = code === undefined ? found : code === found ? undefined : code;
      if (code !== undefined || word === undefined) continue;
      const written = withoutPunctuation(word);
      if (/[./\\]/.test(written)) mentions.push({ written, line: lineAt(start), span: [at, at + word.length + 1] });
    }
  }
  return mentions;
}

function withoutPunctuation(token: string): string {
  let end = token.length;
  while (end > 0 && '!),.:;?]}'.includes(token[end - 1] as string)) end--;
  return token.slice(0, end);
}
