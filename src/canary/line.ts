// The canary's line: putting it into a file's bytes, and taking it out again.

import { TOKEN_LABEL } from '../text/canary-token.js';
import { detectEncoding } from '../text/decode.js';
import { sha256 } from '../text/hash.js';
import type { Planting } from './journal.js';

type Line = Pick<Planting, 'token' | 'lead' | 'eol'>;

/** Turns bytes into text and back with no loss, whatever they hold. */
function codecFor(bytes: Buffer): { decode(bytes: Buffer): string; encode(text: string): Buffer } {
  const encoding = bytes.length % 2 === 0 ? detectEncoding(bytes) : 'utf-8';
  const name = encoding.startsWith('utf-16') ? 'utf16le' : 'latin1';
  const turn = (data: Buffer) => (encoding === 'utf-16be' ? Buffer.from(data).swap16() : data);
  return { decode: (data) => turn(data).toString(name), encode: (text) => turn(Buffer.from(text, name)) };
}

export function planLine(original: Buffer, token: string): Line {
  const text = codecFor(original).decode(original);
  const eol = text.includes('\r\n') ? '\r\n' : '\n';
  return { token, eol, lead: text === '' ? '' : eol.repeat(text.endsWith('\n') ? 1 : 2) };
}

/** The bytes to append. */
export function lineBytes(original: Buffer, { token, lead, eol }: Line): Buffer {
  return codecFor(original).encode(`${lead}${TOKEN_LABEL}${token}${eol}`);
}

export function holdsToken(bytes: Buffer, token: string): boolean {
  return codecFor(bytes).decode(bytes).includes(token);
}

/** The file without the canary. `isOriginal` says that nothing else in it has changed. */
export function withoutLine(current: Buffer, planting: Planting): { bytes: Buffer; isOriginal: boolean } {
  const { bytes: size = 0, sha256: digest = sha256('') } = planting.original ?? {};
  const [head, tail] = [current.subarray(0, size), current.subarray(size)];
  // A killed run may have written only a part of the line.
  if (sha256(head) === digest && lineBytes(head, planting).subarray(0, tail.length).equals(tail))
    return { bytes: head, isOriginal: true };

  const bytes = withoutToken(current, planting);
  return { bytes, isOriginal: sha256(bytes) === digest };
}

/** The file without a token and its label, wherever an edit has moved them. */
export function withoutToken(current: Buffer, line: Line): Buffer {
  const codec = codecFor(current);
  let text = codec.decode(current);
  for (let at = text.indexOf(line.token); at >= 0; at = text.indexOf(line.token)) {
    const before = text.slice(0, text.endsWith(TOKEN_LABEL, at) ? at - TOKEN_LABEL.length : at);
    text = closeGap(before, text.slice(at + line.token.length), line);
  }
  return codec.encode(text);
}

/** Takes out the line ends that came with the canary, unless the user's text now needs them. */
function closeGap(before: string, after: string, { lead }: Line): string {
  const isAlone = (before === '' || before.endsWith('\n')) && /^(?:\r?\n|$)/.test(after);
  if (!isAlone) return before + after;
  const rest = after.replace(/^\r?\n/, '');
  const added = lead.split('\n').length - 1;
  const ending = /(\r?\n)(\r?\n)$/.exec(before.slice(-4));
  if (added === 0 || !ending) return before + rest;
  const surplus = added === 2 && rest === '' ? ending[0] : (ending[2] as string);
  return before.slice(0, -surplus.length) + rest;
}
