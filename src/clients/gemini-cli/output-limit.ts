// From 0.72.0 a tool's result is cut at 64 KiB. Nested instructions stand at its end, so they are lost first, and
// the client does not send them again. The exact byte depends on the length of the absolute paths in the result.

import { WRITTEN_LINE } from '../../protocol/driver.js';
import { byteOffset, decodeText, detectEncoding } from '../../text/decode.js';
import { basename, child } from '../../tree/paths.js';
import type { FileView } from '../../tree/view.js';
import { VIRTUAL_HOME } from '../../tree/workspace.js';
import type { CutFinder, ImportCopy } from '../gemini-family/imports.js';
import type { LoadContext, Touch } from '../model/loader.js';
import { readText } from '../model/parts.js';

export const OUTPUT_LIMIT = 64 * 1024;
const MAX_LINES = 2000;
const MAX_LINE_LENGTH = 2000;
/** The fixed words of the notice before a file that is shown in part, and of the one after a result that is cut. */
const PARTIAL_NOTICE_BYTES = 317;
const CUT_NOTICE_BYTES = 164;
/** More than the framing of one file or import, or of the result itself, takes beside its paths. */
const FRAMING_BYTES = 512;

/** A stretch of the result: a part of a copy's text, from index `start`, or the client's own words. */
interface Piece {
  text: string;
  copy: ImportCopy | null;
  start: number;
  /** True for a comment that stands in for the import at `start`. */
  isComment?: boolean;
}

/** Where the limit ends each copy in a tool's result. Each expansion starts with its instruction file. */
export function findOutputCuts(
  context: LoadContext,
  touch: Touch,
  expansions: readonly (readonly [ImportCopy, ...ImportCopy[]])[],
): CutFinder | undefined {
  const { view } = context;
  if (!context.seenIn('0.72.0') || touch.trigger === 'mention') return undefined;
  const copies = expansions.flat();
  const targetSize = touch.trigger === 'read' ? view.size(touch.path) + 64 * view.list(touch.path).length : 0;
  // An invalid byte becomes three.
  const most = copies.reduce(
    (sum, { path, imports }) => sum + 3 * view.size(path) + (imports.length + 1) * (FRAMING_BYTES + 2 * path.length),
    3 * targetSize + FRAMING_BYTES,
  );
  if (most <= OUTPUT_LIMIT) return undefined;

  const pieces = [
    words(`${describeResult(view, touch)}\n\n--- Newly Discovered Project Context ---\n`),
    ...expansions.flatMap(([first], index) => {
      const body = trimPieces(layOut(view, first));
      if (body.length === 0) return [];
      const header = `${index === 0 ? '' : '\n\n'}--- Context from: ${first.path} ---\n`;
      return [words(header), ...body, words(`\n--- End of Context from: ${first.path} ---`)];
    }),
    words('\n--- End Project Context ---'),
  ];
  const total = pieces.reduce((sum, { text }) => sum + Buffer.byteLength(text), 0);
  if (total <= OUTPUT_LIMIT) return undefined;

  const cuts = new Map<ImportCopy, number>();
  let room = OUTPUT_LIMIT - Buffer.byteLength(describeCut(context, touch));
  for (const { text, copy, start, isComment } of pieces) {
    const size = Buffer.byteLength(text);
    if (copy && size > room && !cuts.has(copy)) {
      const index = start + (isComment ? 0 : fittingLength(text, room));
      const bytes = view.bytes(copy.path);
      if (readText(view, copy.path).slice(index).trim() !== '') cuts.set(copy, byteOffset(bytes, index));
    }
    room -= size;
  }
  const cause = targetSize > OUTPUT_LIMIT / 2 ? { cause: touch.path } : {};
  return (copy) => {
    const cutAt = cuts.get(copy);
    return cutAt === undefined ? undefined : { cutAt, limit: OUTPUT_LIMIT, ...cause };
  };
}

function words(text: string): Piece {
  return { text, copy: null, start: 0 };
}

function layOut(view: FileView, copy: ImportCopy): Piece[] {
  if (copy.isReplaced) return [words(WRITTEN_LINE.trim())];
  const text = readText(view, copy.path);
  const pieces: Piece[] = [];
  let done = 0;
  for (const { written, start, end, comment, copy: inlined } of copy.imports) {
    const opening = inlined ? `<!-- Imported from: ${written} -->\n` : comment;
    if (opening === undefined) continue;
    pieces.push({ text: text.slice(done, start), copy, start: done }, { text: opening, copy, start, isComment: true });
    if (inlined) pieces.push(...layOut(view, inlined), words(`\n<!-- End of import from: ${written} -->`));
    done = end;
  }
  return [...pieces, { text: text.slice(done), copy, start: done }];
}

function trimPieces(pieces: readonly Piece[]): Piece[] {
  return pieces
    .map((piece, index) => {
      const started = index === 0 ? piece.text.trimStart() : piece.text;
      const text = index === pieces.length - 1 ? started.trimEnd() : started;
      return { ...piece, text, start: piece.start + piece.text.length - started.length };
    })
    .filter(({ text }) => text !== '');
}

/** How much of the text, in whole graphemes, fits in so many bytes. */
function fittingLength(text: string, bytes: number): number {
  if (bytes <= 0) return 0;
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(bytes));
  const from = text.lastIndexOf('\n', read - 1) + 1;
  return from + (new Intl.Segmenter().segment(text.slice(from, read + 2)).containing(read - from)?.index ?? 0);
}

/** What the tool says before the instructions. A write echoes the new text, which is taken to be a probe's. */
function describeResult(view: FileView, { path, trigger, kind }: Touch): string {
  if (trigger === 'write') {
    const done = kind === 'missing' ? 'created and wrote to new' : 'overwrote';
    return `Successfully ${done} file: ${view.realPath(path)}. Here is the updated code:\n${WRITTEN_LINE}`;
  }
  if (kind === 'dir') {
    const describe = (name: string) =>
      view.isDir(child(path, name)) ? `[DIR] ${name}` : `${name} (${view.size(child(path, name))} bytes)`;
    return [`Directory listing for ${path}:`, ...view.list(path).map(({ name }) => describe(name))].join('\n');
  }
  const bytes = view.bytes(path);
  if (!detectEncoding(bytes).startsWith('utf-16') && bytes.subarray(0, 4096).includes(0)) return '';
  const lines = decodeText(bytes).split(/\r?\n/);
  const shown = lines.slice(0, MAX_LINES);
  const text = shown.map((line) =>
    line.length > MAX_LINE_LENGTH ? `${line.slice(0, MAX_LINE_LENGTH)}... [truncated]` : line,
  );
  const isWhole = lines.length <= MAX_LINES && shown.every((line) => line.length <= MAX_LINE_LENGTH);
  const numbers = `${shown.length}${lines.length}${shown.length + 1}`;
  return (isWhole ? '' : numbers.padEnd(PARTIAL_NOTICE_BYTES + numbers.length)) + text.join('\n');
}

/** A stand-in as long as the notice that ends a cut result. It names a file in the session's temporary folder. */
function describeCut({ home, cwd }: LoadContext, { trigger, kind }: Touch): string {
  const tool = trigger === 'write' ? 'write_file' : kind === 'dir' ? 'list_directory' : 'read_file';
  const project =
    basename(cwd)
      .replace(/[^a-z0-9]+/gi, '-')
      .replace(/^-|-$/g, '') || 'project';
  return `${home ?? VIRTUAL_HOME}${project}${tool}${tool}${' '.repeat(CUT_NOTICE_BYTES)}`;
}
