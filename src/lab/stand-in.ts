// A stand-in has a private file's length and the marks that steer a loader, and none of its words. A client does with
// it what it would do with the file, so a run shows whether the file is sent without sending it.

import { createHash } from 'node:crypto';
import { asBuffer, sequenceLength } from '../text/decode.js';
import { pathsInProse } from './mentions.js';

/** Code, comments, frontmatter, the marks that start a block, a placeholder's braces, and what makes a HEAD valid. */
const MARKUP =
  /^\xEF\xBB\xBF|`+|~{3,}|<!--|-->|^---[ \t\r]*$|^[ \t]*(?:[-*+>]|#{1,6})(?= )|\{(?:env|file):|\}|^ref: refs\/heads\//gm;
const FRONTMATTER = /^(?:\xEF\xBB\xBF)?---[ \t\r]*\n[\s\S]*?\n---/;
/** A rule's scope, and as much of any other entry as keeps it YAML. */
const FRONTMATTER_MARKUP = /^(?:paths|globs|applyTo):.*(?:\n[ \t]*- .*)*|:(?=\s)/gm;
const MENTION = /[!-/:-?[-`{-~]?(?:@|\{file:)(?:\\ |[^ \t\r\n\0]){1,1024}/g;
/** One character for each length in UTF-8, so that the text keeps its length in bytes and in UTF-16. */
const FILLERS = ['é', '€', '𝄞'].map((character) => Buffer.from(character));

/** `isFile` says whether a path, as the text spells it, leads to a file. Such an import is kept. */
export function makeStandIn(original: Uint8Array, isFile: (written: string) => boolean): Buffer {
  const bytes = asBuffer(original);
  // Equal files get equal stand-ins, and no two others look alike.
  const standIn = createHash('shake256', { outputLength: bytes.length }).update(bytes).digest();
  for (let at = 0, length = 1; at < bytes.length; at += Math.abs(length)) {
    const byte = bytes[at] as number;
    length = sequenceLength(bytes, at);
    if (length > 1) FILLERS[length - 2]?.copy(standIn, at);
    else if (length < 0) standIn.fill(byte === 0xfe ? byte : 0xff, at, at - length);
    else if (byte > 0x20) standIn[at] = 0x61 + ((standIn[at] as number) % 26);
    else standIn[at] = byte === 0 || byte === 0x20 || (byte >= 9 && byte <= 13) ? byte : 1;
  }

  const text = bytes.toString('latin1');
  const keep = (at: number, length: number) => bytes.copy(standIn, at, at, at + length);
  const marks = [...text.matchAll(MARKUP), ...(FRONTMATTER.exec(text)?.[0] ?? '').matchAll(FRONTMATTER_MARKUP)];
  for (const { 0: mark, index } of marks) keep(index, mark.length);
  for (const { 0: found, index } of text.matchAll(MENTION)) {
    const mention = Buffer.from(found, 'latin1').toString();
    const ends = pathsInProse(mention)
      .filter(isFile)
      .map((path) => {
        const written = mention.includes(path) ? path : path.replaceAll(' ', '\\ ');
        return mention.indexOf(written) + written.length;
      });
    if (ends.length === 0) continue;
    const end = Math.max(...ends);
    // Clients differ on the punctuation after a path.
    const trail = /^[!-/:-@[-`{-~]{0,3}/.exec(mention.slice(end))?.[0] ?? '';
    keep(index, Buffer.byteLength(mention.slice(0, end)) + trail.length);
  }
  return standIn;
}

/** Git stops at a line of its own files that it cannot parse, and passes over a comment. */
export function asGitComments(standIn: Buffer): Buffer {
  return Buffer.from(standIn.toString('latin1').replace(/^([ \t]*)(?!ref: )\S/gm, '$1#'), 'latin1');
}
