import { perObject } from '../../memo.js';
import { asBuffer, decodeUtf8 } from '../../text/decode.js';
import { frontmatterFields } from '../../text/frontmatter.js';
import { isTameGlob } from '../../text/globs.js';
import { findComments } from '../../text/markdown.js';
import { invertRanges, type Range } from '../../text/ranges.js';
import { picomatch } from '../../text/vendor.js';

export interface QwenRule {
  /** Null for a rule that is always on. */
  globs: string[] | null;
  /** A key that looks like a scope, and that the client takes no scope from. */
  ignoredKey?: string;
  /** Frontmatter and HTML comments, in bytes. */
  stripped: Range[];
}

/** Frontmatter must have a line between its markers, and nothing after them on their lines. */
const FRONTMATTER = /^(?:\xEF\xBB\xBF)?---(?:\r\n|\r(?!\n)|\n)([\s\S]*?)(?:\r\n?|\n)---(?:\r\n?|\n|$)/;
/** Taking a comment out can join two halves into a new one. This many rounds are followed. */
const MAX_COMMENT_ROUNDS = 50;

export const parseRule: (bytes: Uint8Array) => QwenRule = perObject((bytes) => {
  // In Latin-1 an index is a byte offset.
  const text = asBuffer(bytes).toString('latin1');
  const [frontmatter = '', source = ''] = FRONTMATTER.exec(text) ?? [];
  const yaml = decodeUtf8(Buffer.from(source, 'latin1')).replace(/\r\n?/g, '\n');
  const globs = yaml.includes('paths') ? toGlobs((frontmatterFields(yaml) ?? readLoosely(yaml)).paths) : null;
  const ignoredKey = globs ? undefined : /^\s*(paths?|globs?|applyTo)\s*:/im.exec(yaml)?.[1];
  return { globs, ignoredKey, stripped: invertRanges(withoutComments(text, frontmatter.length), bytes.length) };
});

/** A string is one pattern, whatever commas it holds. */
function toGlobs(paths: unknown): string[] | null {
  const listed = Array.isArray(paths) ? paths : typeof paths === 'string' ? [paths] : [];
  const globs = listed.flatMap((item) => (item === null || item === '' ? [] : String(item)));
  return globs.length > 0 ? globs : null;
}

/** What is not YAML is read line by line: items need an indent of exactly two, and only double quotes come off. */
function readLoosely(source: string): { paths?: unknown } {
  const scalar = (text: string) => {
    if (/^".*"$/.test(text)) return text.slice(1, -1).replace(/\\(["\\])/g, '$1');
    if (text === 'null') return null;
    return /^(?:true|false)$/.test(text) || (text !== '' && Number.isFinite(Number(text)))
      ? { toString: () => text }
      : text;
  };
  let paths: unknown;
  let open = '';
  let items: unknown[] | null = null;
  let isNested = false;
  for (const line of source.split('\n').filter((text) => !/^\s*(?:#|$)/.test(text))) {
    if (line.startsWith('  - ')) {
      items ??= [];
      items.push(scalar(line.slice(4).trim()));
      if (open === 'paths') paths = items;
      continue;
    }
    if (items) open = '';
    items = null;
    isNested = line.startsWith('  ') && (isNested || open !== '');
    const [, key = '', value] = /^([^:]*):(.*)$/.exec(line) ?? [];
    if (isNested) open = '';
    else if (value !== undefined) {
      open = value.trim() === '' ? key.trim() : '';
      if (key.trim() === 'paths' && open === '') paths = scalar(value.trim());
    }
  }
  return { paths };
}

/** The ranges from `start` on that outlast the removal of comments, in code too, and of each `<!--` left over. */
function withoutComments(text: string, start: number): Range[] {
  let kept: Range[] = [[start, text.length]];
  for (let round = 0; round < MAX_COMMENT_ROUNDS; round++) {
    const rest = kept.map((range) => text.slice(...range)).join('');
    const comments = findComments(rest);
    const cuts =
      comments.length > 0 ? comments : Array.from(rest.matchAll(/<!--/g), ({ index }): Range => [index, index + 4]);
    kept = project(kept, invertRanges(cuts, rest.length));
    if (comments.length === 0) break;
  }
  return kept;
}

/** Turns ranges of the text that `parts` make when joined into ranges of the original. */
function project(parts: readonly Range[], ranges: readonly Range[]): Range[] {
  const found: Range[] = [];
  let index = 0;
  let before = 0;
  for (let [from, to] of ranges) {
    for (let part = parts[index]; part && from < to; part = parts[index]) {
      const partEnd = before + part[1] - part[0];
      if (from < partEnd) {
        found.push([part[0] + from - before, part[0] + Math.min(to, partEnd) - before]);
        from = Math.min(to, partEnd);
      } else {
        before = partEnd;
        index++;
      }
    }
  }
  return found;
}

const matchersOf = perObject(({ globs }: QwenRule) =>
  (globs ?? []).filter(isTameGlob).map((glob) => picomatch()(glob, { dot: true })),
);

/** Each pattern is tried alone on the path from the root, so `*.ts` matches only there and `!a/**` all but `a`. */
export function matchesRule(rule: QwenRule, path: string): boolean {
  return matchersOf(rule).some((matches) => matches(path));
}
