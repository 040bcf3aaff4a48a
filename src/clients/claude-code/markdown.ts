// The comments that the client strips from a file, and the imports that it finds there.
import type { Token } from 'marked-15';
import { findCode, findComments } from '../../text/markdown.js';
import { covers, invertRanges, type Range } from '../../text/ranges.js';
import { lex } from './lexer.js';

export interface ImportMention {
  /** The path as it is written, with `\ ` still escaped and any `#fragment` still on it. */
  word: string;
  index: number;
}

const MENTION = /(?<!\S)@((?:\\ |[^\s\\])+)/g;
/** Markup can start a new run of text anywhere but after a letter or digit. */
const POSSIBLE_MENTION = /(?<![A-Za-z0-9])@(?=([\w./~-](?:\\ |[^\s\\]){0,1024}))/g;
const MARKUP = /[`*_<>[\]\\\t]|~~~| {4}/;

/**
 * Every `@word` that the client looks at, in its order. `matters` says whether a word could name a file. It spares
 * the lexer for the many files whose only `@` is a package name in code.
 */
export function findMentions(text: string, matters: (word: string) => boolean): ImportMention[] {
  const possible = [...text.matchAll(POSSIBLE_MENTION)];
  if (possible.length === 0) return [];
  if (!MARKUP.test(text)) return [...text.matchAll(MENTION)].map(({ 1: word = '', index }) => ({ word, index }));

  const code = findCode(text).ranges;
  const inProse = possible.filter(({ index }) => !covers(code, index));
  if (inProse.length === 0 && !possible.some(({ 1: word = '' }) => matters(word))) return [];

  const positions = new Map<string, number>();
  for (const { 1: word = '', index } of [...inProse, ...possible]) if (!positions.has(word)) positions.set(word, index);
  const words = new Set(
    textRuns(lex(text.replace(/\r\n?/g, '\n'), '@').tokens).flatMap((run) =>
      [...run.matchAll(MENTION)].map(({ 1: word = '' }) => word),
    ),
  );
  return [...words].map((word) => ({ word, index: positions.get(word) ?? Math.max(0, text.indexOf(`@${word}`)) }));
}

/** What the client removes from a text that holds `<!--`: the comments in each top-level block that starts with one. */
export function findStripped(text: string, keepsLinkDefinitions: boolean): Range[] {
  const unixText = text.replace(/\r\n?/g, '\n');
  const stripped = findPlainComments(unixText) ?? lexStripped(unixText, keepsLinkDefinitions);
  return unixText.length === text.length ? stripped : restoreLineEnds(text, stripped);
}

/**
 * The usual comments, each alone on its line, found without loading the lexer. Null for a text in which anything
 * could change their meaning: other HTML, a link definition, a fence that is not plain, or an underlined heading.
 */
export function findPlainComments(text: string): Range[] | null {
  if (/\]:|[\u2028\u2029]/.test(text)) return null;
  const comments: Range[] = [];
  const last = text.lastIndexOf('<!--');
  let isFenced = false;
  for (const { 0: line, index } of text.matchAll(/.+/g)) {
    if (index > last) break;
    if (isFenced ? line === '```' : /^```\w*$/.test(line)) isFenced = !isFenced;
    else if (/```|~~~/.test(line)) return null;
    else if (isFenced) continue;
    else if (/^<!--[^<>]{2,}-->$/.test(line)) comments.push([index, index + line.length]);
    else if (/^[\s>*+.)\d-]*</.test(line)) return null;
  }
  const isUnderlined = (block: string) => /^(?:<!--|```)/m.test(block) && /\n {0,3}(?:=+|-+) *$/m.test(block);
  return text.split('\n\n').some(isUnderlined)
    ? null
    : comments.map(([start, end]) => [start, skipLineEnds(text, end)]);
}

function skipLineEnds(text: string, from: number): number {
  let end = from;
  while (text[end] === '\n') end++;
  return end;
}

export function lexStripped(unixText: string, keepsLinkDefinitions: boolean): Range[] {
  const { html, definitions } = lex(unixText, null);
  const comments = html.flatMap(([start, end]): Range[] => {
    const block = unixText.slice(start, end);
    if (!startsWithComment(block)) return [];
    if (withoutComments(block).trim() === '') return [[start, skipLineEnds(unixText, end)]];
    return findComments(block).map(([from, to]) => [start + from, start + to]);
  });
  return keepsLinkDefinitions ? comments : [...comments, ...definitions].sort((a, b) => a[0] - b[0]);
}

/** The text of a list item is also one run as a whole, so there an import counts even in a code span or a comment. */
function textRuns(tokens: readonly Token[]): string[] {
  return tokens.flatMap((token) => {
    if (token.type === 'html') return startsWithComment(token.raw) ? [withoutComments(token.raw)] : [];
    const inner = textRuns(('items' in token ? token.items : 'tokens' in token ? token.tokens : undefined) ?? []);
    return token.type === 'text' ? [token.text, ...inner] : token.type === 'image' ? [] : inner;
  });
}

function startsWithComment(html: string): boolean {
  return html.trimStart().startsWith('<!--') && html.includes('-->');
}

function withoutComments(html: string): string {
  return invertRanges(findComments(html), html.length)
    .map((range) => html.slice(...range))
    .join('');
}

/** Moves sorted ranges from the text with LF line ends to the text as it is. */
function restoreLineEnds(text: string, ranges: readonly Range[]): Range[] {
  let index = 0;
  let unixIndex = 0;
  const advance = (to: number) => {
    for (; unixIndex < to; unixIndex++) index += text.startsWith('\r\n', index) ? 2 : 1;
    return index;
  };
  return ranges.map(([start, end]) => [advance(start), advance(end)]);
}
