// A quick scan of the few Markdown structures that matter here. A loader whose client uses a full parser must
// use that parser where the two could differ.
import { perText } from '../memo.js';
import { lineLocator } from './lines.js';
import { covers, invertRanges, joinRanges, type Range } from './ranges.js';

export interface Heading {
  text: string;
  depth: number;
  /** Where the heading's line starts, as an index into the text. */
  index: number;
  line: number;
}

export interface Fence {
  /** The whole block, with its fence lines. */
  range: Range;
  body: Range;
  language: string;
}

export interface Code {
  fences: readonly Fence[];
  spans: readonly Range[];
  /** The fences and the spans, sorted and apart. */
  ranges: readonly Range[];
}

export const findCode: (text: string) => Code = perText((text) => {
  const fences = findFences(text);
  const spans = findCodeSpans(text, fences);
  return {
    fences,
    spans,
    ranges: joinRanges(
      fences.map(({ range }) => range),
      spans,
    ),
  };
});

/** Fenced code blocks, also inside lists and quotations. One that is never closed runs to the end. */
export function findFences(text: string): Fence[] {
  const fences: Fence[] = [];
  let open: { marker: string; start: number; bodyStart: number; language: string } | undefined;
  for (const match of text.matchAll(/^[\uFEFF \t>]*(?:(?:[-*+]|\d+[.)])[ \t]+)?(`{3,}|~{3,})(.*)$/gm)) {
    const { 0: line, 1: marker = '', 2: rest = '' } = match;
    const end = match.index + line.length;
    if (!open) {
      if (marker[0] === '`' && rest.includes('`')) continue;
      const bodyStart = text.indexOf('\n', end) + 1 || text.length;
      open = { marker, start: match.index, bodyStart, language: rest.trim().split(/\s/)[0] ?? '' };
    } else if (marker.startsWith(open.marker) && rest.trim() === '') {
      fences.push({ range: [open.start, end], body: [open.bodyStart, match.index], language: open.language });
      open = undefined;
    }
  }
  if (open)
    fences.push({ range: [open.start, text.length], body: [open.bodyStart, text.length], language: open.language });
  return fences;
}

/** Code spans with their backticks, outside fenced blocks. A span does not cross a blank line. */
export function findCodeSpans(text: string, fences: readonly Fence[] = findFences(text)): Range[] {
  const spans: Range[] = [];
  const blocks = fences.map(({ range }) => range);
  const blankLine = /\n[ \t\r]*\n/g;
  let tick = text.indexOf('`');
  for (const { 0: start, 1: end } of invertRanges(blocks, text.length)) {
    if (tick >= 0 && tick < start) tick = text.indexOf('`', start);
    while (tick >= 0 && tick < end) {
      if (blankLine.lastIndex <= tick) {
        blankLine.lastIndex = tick;
        if (!blankLine.test(text)) blankLine.lastIndex = text.length;
      }
      const starts: number[] = [];
      const lengths: number[] = [];
      for (const stop = Math.min(end, blankLine.lastIndex); tick >= 0 && tick < stop; ) {
        const start = tick;
        let after = start;
        while (tick === after) tick = text.indexOf('`', ++after);
        starts.push(start);
        lengths.push(after - start);
      }
      pairRuns(starts, lengths, spans);
    }
  }
  return spans;
}

/** Each run of backticks is closed by the next run of the same length. */
function pairRuns(starts: readonly number[], lengths: readonly number[], spans: Range[]): void {
  // This list keeps the search for a closer that is not there from making this quadratic.
  const unclosed: number[] = [];
  for (let index = 0; index < starts.length; index++) {
    const length = lengths[index] as number;
    const closer = unclosed.includes(length) ? -1 : lengths.indexOf(length, index + 1);
    if (closer < 0) unclosed.push(length);
    else {
      spans.push([starts[index] as number, (starts[closer] as number) + length]);
      index = closer;
    }
  }
}

/** Headings written with `#`, outside fenced blocks. */
export function findHeadings(text: string): Heading[] {
  const code = findFences(text).map(({ range }) => range);
  const lineAt = lineLocator(text);
  return [...text.matchAll(/^\uFEFF? {0,3}(#{1,6})[ \t]+(\S.*)$/gm)]
    .filter(({ index }) => !covers(code, index))
    .map(({ 1: marks = '', 2: title = '', index }) => ({
      text: title
        .trimEnd()
        .replace(/[ \t]#+$/, '')
        .trimEnd(),
      depth: marks.length,
      index,
      line: lineAt(index),
    }));
}

/** HTML comments with their marks, wherever they stand. One that is never closed is not a comment. */
export function findComments(text: string, code: readonly Range[] = []): Range[] {
  const comments: Range[] = [];
  for (let open = text.indexOf('<!--'); open >= 0; ) {
    const isInCode = covers(code, open);
    const close = isInCode ? open + 1 : text.indexOf('-->', open + 4);
    if (close < 0) break;
    if (!isInCode) comments.push([open, close + 3]);
    open = text.indexOf('<!--', close + 3);
  }
  return comments;
}
