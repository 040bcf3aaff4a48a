import { asBuffer, byteOffset, decodeUtf8, detectEncoding } from '../../text/decode.js';
import { lineStarts } from '../../text/lines.js';
import type { Edit } from './edits.js';

export type Replacement = Extract<Edit, { kind: 'replace' }>;

/**
 * Makes replacements and leaves every other byte as it is: line ends, the BOM, UTF-16 and invalid bytes all stay.
 * Null when a text is not where it was found, or two replacements overlap.
 */
export function replaceInBytes(bytes: Uint8Array, replacements: readonly Replacement[]): Uint8Array | null {
  const { text, offsetOf, encode } = openText(bytes);
  const starts = lineStarts(text).with(0, text.startsWith('\uFEFF') ? 1 : 0);

  const placed = new Map<number, Replacement>();
  for (const edit of replacements) {
    const start = starts[edit.line - 1];
    if (start === undefined) return null;
    const index = edit.column === undefined ? text.indexOf(edit.from, start) : start + edit.column - 1;
    const isThere = index >= 0 && index < (starts[edit.line] ?? text.length) && text.startsWith(edit.from, index);
    if (!isThere || (placed.get(index)?.to ?? edit.to) !== edit.to) return null;
    placed.set(index, edit);
  }

  const parts: Uint8Array[] = [];
  let done = 0;
  for (const [index, { from, to }] of [...placed].sort(([a], [b]) => a - b)) {
    if (offsetOf(index) < done) return null;
    parts.push(bytes.subarray(done, offsetOf(index)), encode(to));
    done = offsetOf(index + from.length);
  }
  return Buffer.concat([...parts, bytes.subarray(done)]);
}

/** Another text for a file, in the encoding and with the byte order mark that the file has. */
export function rewriteBytes(bytes: Uint8Array, replacement: string): Uint8Array {
  const { text, encode } = openText(bytes);
  return encode((text.startsWith('\uFEFF') ? '\uFEFF' : '') + replacement);
}

function openText(bytes: Uint8Array): {
  text: string;
  offsetOf(index: number): number;
  encode(text: string): Uint8Array;
} {
  const encoding = detectEncoding(bytes);
  if (encoding !== 'utf-16le' && encoding !== 'utf-16be') {
    return {
      text: decodeUtf8(bytes),
      offsetOf: (index) => byteOffset(bytes, index),
      encode: (text) => Buffer.from(text),
    };
  }
  const ordered = (units: Buffer) => (encoding === 'utf-16be' ? Buffer.from(units).swap16() : units);
  return {
    text: ordered(asBuffer(bytes.subarray(0, bytes.length & ~1))).toString('utf16le'),
    offsetOf: (index) => index * 2,
    encode: (text) => ordered(Buffer.from(text, 'utf16le')),
  };
}
