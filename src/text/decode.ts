import { isUtf8 } from 'node:buffer';
import { perObject } from '../memo.js';

export type Encoding = 'utf-8' | 'utf-8-bom' | 'utf-16le' | 'utf-16be' | 'invalid-utf-8';

/** The same memory as a Buffer, for its search and decoding methods. */
export function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.isBuffer(bytes) ? bytes : Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

/** Decodes as most clients do: always UTF-8, the BOM kept, and U+FFFD for invalid bytes. */
export const decodeUtf8: (bytes: Uint8Array) => string = perObject((bytes) => asBuffer(bytes).toString('utf8'));

/** Decodes a file that no client reads, such as the manifest. */
export function decodeData(bytes: Uint8Array): string {
  return new TextDecoder().decode(bytes);
}

/** Decodes a client's file as its author meant it: UTF-16 is recognised, and a BOM is dropped. */
export function decodeText(bytes: Uint8Array): string {
  const encoding = detectEncoding(bytes);
  return encoding === 'utf-16le' || encoding === 'utf-16be'
    ? new TextDecoder(encoding).decode(bytes)
    : stripBom(decodeUtf8(bytes));
}

export function stripBom(text: string): string {
  return text.charCodeAt(0) === 0xfeff ? text.slice(1) : text;
}

export function detectEncoding(bytes: Uint8Array): Encoding {
  const { 0: first, 1: second, 2: third, 3: fourth } = bytes;
  if (first === 0xff && second === 0xfe) return 'utf-16le';
  if (first === 0xfe && second === 0xff) return 'utf-16be';
  // Without a BOM, UTF-16 shows as a zero beside each ASCII character.
  if (first && second === 0 && third && fourth === 0) return 'utf-16le';
  if (first === 0 && second && third === 0 && fourth) return 'utf-16be';
  if (!isUtf8(bytes)) return 'invalid-utf-8';
  return first === 0xef && second === 0xbb && third === 0xbf ? 'utf-8-bom' : 'utf-8';
}

/**
 * How many bytes the character at `offset` takes, as a negative number when a decoder would replace them with one
 * U+FFFD.
 */
export function sequenceLength(bytes: Uint8Array, offset: number): number {
  const lead = bytes[offset] ?? 0;
  if (lead < 0x80) return 1;
  if (lead < 0xc2 || lead > 0xf4) return -1;
  const length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
  let low = lead === 0xe0 ? 0xa0 : lead === 0xf0 ? 0x90 : 0x80;
  let high = lead === 0xed ? 0x9f : lead === 0xf4 ? 0x8f : 0xbf;
  for (let index = 1; index < length; index++) {
    const next = bytes[offset + index] ?? 0;
    if (next < low || next > high) return -index;
    low = 0x80;
    high = 0xbf;
  }
  return length;
}

/** The offset of the first byte that is not valid UTF-8, or null. */
export function firstInvalidByte(bytes: Uint8Array): number | null {
  if (isUtf8(bytes)) return null;
  for (let offset = 0, length = 0; offset < bytes.length; offset += length) {
    length = sequenceLength(bytes, offset);
    if (length < 0) return offset;
  }
  return null;
}

/** Turns an index into `decodeUtf8(bytes)` into an offset into `bytes`. */
export function byteOffset(bytes: Uint8Array, index: number): number {
  if (isUtf8(bytes)) return Buffer.byteLength(decodeUtf8(bytes).slice(0, index));
  let offset = 0;
  for (let units = 0; units < index && offset < bytes.length; ) {
    const length = sequenceLength(bytes, offset);
    offset += Math.abs(length);
    units += length === 4 ? 2 : 1;
  }
  return offset;
}

/** True when the bytes hold nothing but white space and a BOM. */
export function isBlank(bytes: Uint8Array): boolean {
  const first = bytes.findIndex((byte) => !isSpaceByte(byte));
  return first < 0 || ((bytes[first] ?? 0) >= 0x80 && decodeUtf8(bytes).trim() === '');
}

export function isSpaceByte(byte: number | undefined): boolean {
  return byte === 0x20 || (byte !== undefined && byte >= 0x09 && byte <= 0x0d);
}
