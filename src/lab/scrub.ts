// Takes the text of the private files that a client has to read out of a record of its run.

import { groupBy } from '../memo.js';
import { decodeText } from '../text/decode.js';
import { dirname, resolve } from '../tree/paths.js';
import type { FileView } from '../tree/view.js';

const MASK = '[private]';
/** A shorter piece, such as a brace or a word, would mask ordinary text. */
const MIN_PIECE_LENGTH = 8;
/** A line that a budget has cut is known by this much of its start. */
const HEAD_LENGTH = 16;

const FRONTMATTER = /^---\r?\n[\s\S]*?\n---/;
const QUOTED_VALUE = /(?<=[:=[,]\s*["'])[^"'\n]+(?=["'](?!\s*:))/g;

export type Scrubber = (text: string) => string;

/** The parts in which a client may repeat a file: whole lines, the values that it parses, and what is no plain word. */
export function listPieces(view: FileView, path: string, isSettings: boolean): string[] {
  const text = decodeText(view.bytes(path));
  const values = isSettings
    ? (text.match(QUOTED_VALUE) ?? [])
    : (FRONTMATTER.exec(text)?.[0].split(/^[\w-]+:|^\s*- |["',[\]\n]/m) ?? []);
  const tokens = isSettings ? [] : (text.match(/[\w@][^\s"'`<>()[\]]*\w/g) ?? []);
  const isPath = (token: string) => view.exists(resolve(dirname(path), token.replace(/^@/, '')));
  return [
    // A client may put an imported text in the place of its `@path`.
    ...text.split(/[\r\n]|(?<!\S)@\S+/),
    ...values,
    ...[...new Set(tokens)].filter((token) => /^@|\d/.test(token) && !isPath(token)),
  ];
}

export function createScrubber(pieces: readonly string[]): Scrubber {
  const inJson = (text: string) => JSON.stringify(text).slice(1, -1);
  const escapeUnits = (pattern: RegExp) => (text: string) =>
    text.replace(pattern, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
  const spellings = pieces
    .map((piece) => piece.trim())
    .filter((piece) => piece.length >= MIN_PIECE_LENGTH)
    // Go escapes the characters of HTML in JSON, and Python all but ASCII.
    .flatMap((piece) => [
      piece,
      ...[String, escapeUnits(/[<>&]/g), escapeUnits(/[\u0080-\uFFFF]/g)].map((spell) => spell(inJson(piece))),
    ])
    .flatMap((spelling) => [spelling, inJson(spelling)]);
  const byStart = groupBy(new Set(spellings), (spelling) => spelling.slice(0, MIN_PIECE_LENGTH));
  if (byStart.size === 0) return (text) => text;

  return (text) => {
    let [scrubbed, kept] = ['', 0];
    for (let at = 0; at < text.length; at++) {
      const length = measureMatch(text, at, byStart.get(text.slice(at, at + MIN_PIECE_LENGTH)) ?? []);
      if (length === 0) continue;
      scrubbed += text.slice(kept, at) + MASK;
      kept = at + length;
      at = kept - 1;
    }
    return scrubbed + text.slice(kept);
  };
}

/** How much of the text from `at` on is one of the spellings, or the start of one. */
function measureMatch(text: string, at: number, spellings: readonly string[]): number {
  let longest = 0;
  for (const spelling of spellings) {
    let length = 0;
    while (length < spelling.length && spelling[length] === text[at + length]) length++;
    // A backslash at the end of a part starts an escape of the text around it.
    if (length < spelling.length) while (spelling[length - 1] === '\\') length--;
    if (length >= Math.min(spelling.length, HEAD_LENGTH)) longest = Math.max(longest, length);
  }
  return longest;
}

/** Scrubs the files of a trial, each of which is a raw text or a record. */
export function scrubFiles(files: Readonly<Record<string, unknown>>, scrub: Scrubber): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(files).map(([name, value]) => [
      name,
      typeof value === 'string' ? scrub(value) : scrubRecord(value, scrub),
    ]),
  );
}

/** Scrubs a record's prose. An id, a status or a path has no space in it, and must keep its meaning. */
export function scrubRecord<Value>(record: Value, scrub: Scrubber): Value {
  return JSON.parse(JSON.stringify(record), (_, value) =>
    typeof value === 'string' && /\s/.test(value) ? scrub(value) : value,
  );
}
