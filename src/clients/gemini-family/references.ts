import { perObject } from '../../memo.js';
import { decodeUtf8 } from '../../text/decode.js';
import { lineLocator } from '../../text/lines.js';
import { covers, type Range } from '../../text/ranges.js';
import { MAX_IMPORTS } from '../model/imports.js';

/** An `@path` in a file. `start` and `end` index its text. */
export interface Reference {
  written: string;
  line: number;
  start: number;
  end: number;
}

/** The path runs to the next ASCII white space, so it takes in a full stop or a bracket. A BOM is no white space. */
const CANDIDATE = /@(?<![^ \t\n\r]@)([^ \t\n\r]+)/g;

type CodeFinder = (text: string) => readonly Range[];

/** Makes a cached finder of the references that stand outside code, as `findCode` sees it. */
export function referenceFinder(findCode: CodeFinder): (bytes: Uint8Array) => readonly Reference[] {
  return perObject((bytes) => (bytes.includes(0x40) ? scan(decodeUtf8(bytes), findCode) : []));
}

function scan(text: string, findCode: CodeFinder): Reference[] {
  const lineAt = lineLocator(text);
  const found: Reference[] = [];
  let code: readonly Range[] | undefined;
  for (const { 0: whole, 1: written = '', index } of text.matchAll(CANDIDATE)) {
    code ??= findCode(text);
    if (covers(code, index)) continue;
    if (found.push({ written, line: lineAt(index), start: index, end: index + whole.length }) > MAX_IMPORTS) break;
  }
  return found;
}

/**
 * Code as Gemini CLI finds it, with no regard for Markdown: a run of backticks opens it, and as many close it. When
 * no later run is long enough, the longest opener that can be closed is used. So a `~~~` fence or an indented block
 * hides nothing, and one stray backtick turns the prose after it into code and the code into prose.
 */
export function findBacktickSpans(text: string): Range[] {
  const runs = Array.from(text.matchAll(/`+/g), ({ 0: run, index }) => ({
    at: index,
    length: run.length,
    longestAfter: 0,
  }));
  runs.reduceRight((longest, run) => {
    run.longestAfter = longest;
    return Math.max(longest, run.length);
  }, 0);

  const spans: Range[] = [];
  let open: { at: number; width: number } | null = null;
  for (let { at, length, longestAfter } of runs) {
    while (length > 0) {
      if (open && length < open.width) break;
      const width: number = open?.width ?? Math.max(length >> 1, Math.min(length, longestAfter));
      if (width === 0) break;
      if (open) spans.push([open.at, at + width]);
      open = open ? null : { at, width };
      at += width;
      length -= width;
    }
  }
  return spans;
}
