// Finds a phrase whatever its case, spacing, line breaks and marks. The HTML page uses this too, so it needs no Node.
import type { Range } from './ranges.js';

/** Scripts without spaces can be broken after any character. */
const WORD = /[\u3040-\u30FF\u3400-\u9FFF]|[0-9a-z\u00C0-\u1FFF\uAC00-\uD7FF]+/g;

/** White space, punctuation, Markdown's marks, the address of a link, or a line break as JSON writes it. */
const GAP = String.raw`(?:\\[nrt]|\]\([^()\s]{0,200}\)|[^0-9a-z\u00C0-\u1FFF\u3040-\uD7FF]){0,80}?`;

export function wordsOf(text: string): string[] {
  return text.normalize().toLowerCase().match(WORD) ?? [];
}

/** A function from a text to the places where it holds the phrase. The last word may be the start of a longer one. */
export function phraseFinder(phrase: string): (text: string) => Range[] {
  const words = wordsOf(phrase);
  const spell = (word: string) => (word === word.normalize('NFD') ? word : `(?:${word}|${word.normalize('NFD')})`);
  const start = /^[0-9a-z]/.test(words[0] ?? '') ? String.raw`(?<!(?<!\\)[0-9a-z])` : '';
  const source =
    words.length > 0 ? start + words.map(spell).join(GAP) : phrase.trim().replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  const pattern = new RegExp(source, 'gi');
  return (text) =>
    source === '' ? [] : [...text.matchAll(pattern)].map(({ 0: found, index }) => [index, index + found.length]);
}
