// Lines up text from a request with a file's bytes. White space is never compared, since clients trim it and change
// line ends.
import { asBuffer, byteOffset, decodeUtf8, isSpaceByte, sequenceLength } from '../text/decode.js';
import { splitFrontmatter } from '../text/frontmatter.js';
import { invertRanges, type Range } from '../text/ranges.js';

const REPLACEMENT = Buffer.from('\uFFFD');
const COMMENT_START = Buffer.from('<!--');

export interface Alignment {
  /** Where the match ends in the request's text. */
  end: number;
  /** Whether it accounts for the file to its last visible byte. */
  complete: boolean;
  /** Whether any visible byte matched. */
  matched: boolean;
  /** Parts of the file that the request leaves out. */
  stripped: Range[];
  /** The first byte of the file that is not there. The file's size for a complete match. */
  cutAt: number;
  /** False when the bytes are not known exactly, as when a cut falls inside a character. */
  exact: boolean;
}

/** Matches `file` against `wire` from `start`, as far as it goes. Frontmatter and HTML comments may be absent. */
export function align(fileBytes: Uint8Array, wire: Buffer, start: number): Alignment {
  const file = asBuffer(fileBytes);
  const stripped: Range[] = [];
  let reached = { file: 0, wire: start, exact: true };
  let matched = false;
  for (;;) {
    const from = skipSpace(file, reached.file);
    if (from === file.length)
      return { end: reached.wire, complete: true, matched, stripped, cutAt: file.length, exact: reached.exact };
    const optional = optionalPart(file, from, reached.file === 0);
    const limit = optional?.[1] ?? nextComment(file, from);
    const run = matchRun(file, reached.file, limit, wire, reached.wire);
    const isWhole = !run.isSplit && skipSpace(file, run.file) >= limit;
    const isCutInside = skipSpace(wire, run.wire) === wire.length && run.file > from;
    if (optional && !isWhole && !isCutInside) {
      stripped.push(optional);
      reached = { ...reached, file: limit };
      continue;
    }
    matched ||= run.file > from;
    reached = run;
    if (!isWhole) return { end: run.wire, complete: false, matched, stripped, cutAt: run.file, exact: run.exact };
  }
}

/**
 * The fallback for text that a client changed in some other way: finds each of its lines in the file, in order.
 * Null when less than four fifths of it is found.
 */
export function alignLines(fileBytes: Uint8Array, wire: Buffer): Alignment | null {
  const file = asBuffer(fileBytes);
  const found: Range[] = [];
  let lost = 0;
  for (const line of decodeUtf8(wire)
    .split('\n')
    .map((text) => text.trim())
    .filter(Boolean)) {
    const at = file.indexOf(line, found.at(-1)?.[1] ?? 0);
    if (at >= 0) found.push([at, at + Buffer.byteLength(line)]);
    else lost += Buffer.byteLength(line);
    if (lost * 5 > wire.length) return null;
  }
  if (found.length === 0) return null;
  const stripped = invertRanges(found, file.length).filter(([start, end]) => skipSpace(file, start) < end);
  const tail = stripped.at(-1)?.[1] === file.length ? stripped.pop() : undefined;
  return { end: wire.length, complete: !tail, matched: true, stripped, cutAt: tail?.[0] ?? file.length, exact: false };
}

/** The offset of the next byte that is not white space, a BOM, or an invisible tag character, which goose removes. */
export function skipSpace(bytes: Buffer, from: number): number {
  let at = from;
  while (at < bytes.length) {
    if (isSpaceByte(bytes[at])) at++;
    else if ((bytes[at] as number) < 0xc2) break;
    else {
      const length = sequenceLength(bytes, at);
      if (length < 0 || !/^[\s\u0085\u{E0000}-\u{E007F}]$/u.test(bytes.toString('utf8', at, at + length))) break;
      at += length;
    }
  }
  return at;
}

/** Advances through both while they agree, up to `limit` in the file. `isSplit` is a stop inside a character. */
function matchRun(
  file: Buffer,
  fileStart: number,
  limit: number,
  wire: Buffer,
  wireStart: number,
): { file: number; wire: number; exact: boolean; isSplit?: boolean } {
  let [f, w] = [fileStart, wireStart];
  for (;;) {
    while (f < limit && (file[f] as number) < 0x80 && file[f] === wire[w]) {
      f++;
      w++;
    }
    const [nextF, nextW] = [skipSpace(file, f), skipSpace(wire, w)];
    if (nextF >= limit || nextW === wire.length) return { file: f, wire: w, exact: true };
    const length = sequenceLength(file, nextF);
    const expected = length < 0 ? REPLACEMENT : file.subarray(nextF, nextF + length);
    const recomposed = matchRecomposed(file, nextF, wire, nextW);
    if (recomposed) [f, w] = recomposed;
    else if (startsWith(wire, nextW, expected)) [f, w] = [nextF + Math.abs(length), nextW + expected.length];
    // Kimi Code drops the bytes that are not UTF-8, where other clients replace them.
    else if (length < 0) f = nextF - length;
    else if (
      length > 1 &&
      startsWith(wire, nextW, REPLACEMENT) &&
      skipSpace(wire, nextW + REPLACEMENT.length) === wire.length
    ) {
      // Any part of a character decodes to one U+FFFD, so only of a two-byte character is the cut known.
      return { file: nextF + 1, wire: nextW + REPLACEMENT.length, exact: length === 2, isSplit: true };
    } else return { file: f, wire: w, exact: true };
  }
}

/** Where both go on after a letter with its accents that the client has put in Unicode's composed form. */
function matchRecomposed(file: Buffer, f: number, wire: Buffer, w: number): [number, number] | null {
  if (startsWith(wire, w, file.subarray(f, f + Math.abs(sequenceLength(file, f))))) return null;
  const cluster = /^[^\uFFFD][\p{M}\u1160-\u11FF]*/u.exec(file.toString('utf8', f, f + 32))?.[0] ?? '';
  const composed = Buffer.from(cluster.normalize());
  return cluster !== '' && startsWith(wire, w, composed) ? [f + Buffer.byteLength(cluster), w + composed.length] : null;
}

/** The frontmatter or comment that starts at `at`. */
function optionalPart(file: Buffer, at: number, isFirst: boolean): Range | null {
  if (isFirst && file[at] === 0x2d) {
    const frontmatter = splitFrontmatter(decodeUtf8(file));
    if (frontmatter) return [0, byteOffset(file, frontmatter.end)];
  }
  if (!startsWith(file, at, COMMENT_START)) return null;
  // Of a comment that is never closed, a client may strip just the opening.
  const close = file.indexOf('-->', at + 2);
  return [at, close < 0 ? at + COMMENT_START.length : close + 3];
}

function nextComment(file: Buffer, after: number): number {
  const found = file.indexOf(COMMENT_START, after + 1);
  return found < 0 ? file.length : found;
}

function startsWith(bytes: Buffer, at: number, prefix: Buffer): boolean {
  return prefix.every((byte, index) => bytes[at + index] === byte);
}
