import { perObject } from '../../memo.js';
import { byteOffset, decodeUtf8, firstInvalidByte, sequenceLength } from '../../text/decode.js';
import { lineLocator } from '../../text/lines.js';
import { invertRanges, mergeRanges, type Range } from '../../text/ranges.js';
import type { Header } from '../model/definitions.js';
import type { Behaviour } from './changes.js';
import { findMentions, findStripped } from './markdown.js';
import { parseLeniently, type RuleScope, readScope } from './scope.js';

type Dialect = Pick<Behaviour, 'skipsBom' | 'keepsLinkDefinitions' | 'mendsCrlfFrontmatter'>;

/** One instruction file, as the client reads it. Each part is worked out when it is first needed. */
export class MemoryFile {
  readonly #bytes: Uint8Array;
  readonly #text: string;
  readonly #dialect: Dialect;
  readonly #frontmatter: string | null = null;
  readonly #bodyStart: number = 0;
  #scope: RuleScope | undefined;
  #removed: Range[] | undefined;
  #stripped: Range[] | undefined;
  #body: string | undefined;
  #mentions: { word: string; line: number }[] | undefined;

  constructor(bytes: Uint8Array, dialect: Dialect) {
    this.#dialect = dialect;
    this.#bytes = bytes;
    this.#text = decodeUtf8(bytes);
    // Frontmatter ends at the next `---`, even in the middle of a line, and it is removed even if it is not YAML.
    const opening = (dialect.skipsBom ? /^\uFEFF?---\s*\n/ : /^---\s*\n/).exec(this.#text)?.[0];
    const closing = opening === undefined ? -1 : this.#text.indexOf('---', opening.length);
    if (opening === undefined || closing < 0) return;
    this.#frontmatter = this.#text.slice(opening.length, closing);
    this.#bodyStart = this.#text.length - this.#text.slice(closing + 3).trimStart().length;
  }

  get scope(): RuleScope {
    this.#scope ??=
      this.#frontmatter === null
        ? this.#unseenScope()
        : readScope(this.#frontmatter, this.#dialect.mendsCrlfFrontmatter);
    return this.#scope;
  }

  /** The frontmatter's keys, and the text after it with its comments. Frontmatter that does not parse has no keys. */
  get header(): Header {
    const fields = this.#frontmatter && parseLeniently(this.#frontmatter, this.#dialect.mendsCrlfFrontmatter);
    return { fields: fields || {}, body: this.#text.slice(this.#bodyStart) };
  }

  /** The byte ranges that are not sent. */
  get stripped(): readonly Range[] {
    this.#stripped ??= this.#toBytes(this.#removedRanges());
    return this.#stripped;
  }

  /** The text without what is stripped. */
  get body(): string {
    if (this.#body === undefined) {
      const kept = invertRanges(this.#removedRanges(), this.#text.length).map((range) => this.#text.slice(...range));
      this.#body = this.#hasComment() ? kept.join('').replace(/\r\n?/g, '\n') : kept.join('');
    }
    return this.#body;
  }

  /** The body as the client compares it, and mostly sends it. */
  get content(): string {
    return this.body.trim();
  }

  mentions(matters: (word: string) => boolean): readonly { word: string; line: number }[] {
    if (!this.#mentions) {
      const lineAt = lineLocator(this.#text);
      this.#mentions = findMentions(this.#text.slice(this.#bodyStart), matters).map(({ word, index }) => ({
        word,
        line: lineAt(this.#bodyStart + index),
      }));
    }
    return this.#mentions;
  }

  /** Turns an index into `body` into an offset into the file. */
  byteAt(bodyIndex: number): number {
    let left = bodyIndex;
    const joinsLineEnds = this.#hasComment();
    for (const [start, end] of invertRanges(this.#removedRanges(), this.#text.length)) {
      for (let index = start; index < end; index += joinsLineEnds && this.#text.startsWith('\r\n', index) ? 2 : 1) {
        if (left-- === 0) return byteOffset(this.#bytes, index);
      }
    }
    return this.#bytes.length;
  }

  #hasComment(): boolean {
    return this.#text.includes('<!--', this.#bodyStart);
  }

  #removedRanges(): Range[] {
    const offset = this.#bodyStart;
    this.#removed ??= mergeRanges([
      [0, offset],
      ...(this.#hasComment() ? findStripped(this.#text.slice(offset), this.#dialect.keepsLinkDefinitions) : []).map(
        ([start, end]): Range => [start + offset, end + offset],
      ),
    ]);
    return this.#removed;
  }

  /** Each step measures only the text since the last one, so a file of many comments stays linear. */
  #toBytes(ranges: readonly Range[]): Range[] {
    let index = 0;
    let offset = 0;
    const isValid = firstInvalidByte(this.#bytes) === null;
    const advance = (to: number) => {
      if (isValid) {
        offset += Buffer.byteLength(this.#text.slice(index, to));
        index = to;
      }
      while (index < to) {
        const length = sequenceLength(this.#bytes, offset);
        offset += Math.abs(length);
        index += length === 4 ? 2 : 1;
      }
      return offset;
    };
    return ranges.map(([start, end]) => [advance(start), advance(end)]);
  }

  /** Frontmatter after a blank line, or after a BOM that this version does not skip, is sent as text. */
  #unseenScope(): RuleScope {
    const meantAsScope = /^\s{1,8}---\r?\n(?:.*\r?\n){0,20}?paths:/.test(this.#text.slice(0, 2048));
    return meantAsScope ? { patterns: null, ignoredKey: 'paths' } : { patterns: null };
  }
}

const documentsOf = perObject((_: Uint8Array): MemoryFile[] => []);

export function documentOf(bytes: Uint8Array, dialect: Dialect): MemoryFile {
  const byDialect = documentsOf(bytes);
  const slot =
    (dialect.skipsBom ? 1 : 0) + (dialect.keepsLinkDefinitions ? 2 : 0) + (dialect.mendsCrlfFrontmatter ? 4 : 0);
  byDialect[slot] ??= new MemoryFile(bytes, dialect);
  return byDialect[slot];
}
