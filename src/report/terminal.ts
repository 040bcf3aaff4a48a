// Layout for a terminal. Text from a repository must pass through `printable` or `say`.

import { printable } from '../text/printable.js';
import { widthOf } from '../text/width.js';

export interface Terminal {
  width: number;
  color: boolean;
}

const STYLES = {
  bold: [1, 22],
  dim: [2, 22],
  red: [31, 39],
  green: [32, 39],
  yellow: [33, 39],
  cyan: [36, 39],
} as const;
export type Style = keyof typeof STYLES;

export function paint({ color }: Terminal, style: Style | null, text: string): string {
  return color && style && text ? `\x1b[${STYLES[style][0]}m${text}\x1b[${STYLES[style][1]}m` : text;
}

export function pad(text: string, width: number, align: 'left' | 'right' = 'left'): string {
  const filler = ' '.repeat(Math.max(0, width - widthOf(text)));
  return align === 'left' ? text + filler : filler + text;
}

/** Shortens a plain text by dropping its middle, since both ends of a path tell. */
export function shorten(text: string, width: number): string {
  if (widthOf(text) <= width) return text;
  const characters = [...text];
  const kept = { head: '', tail: '' };
  const used = { head: 0, tail: 0 };
  while (characters.length > 0) {
    const end = used.head * 2 < used.tail ? 'head' : 'tail';
    const next = (end === 'head' ? characters.shift() : characters.pop()) as string;
    used[end] += widthOf(next);
    if (used.head + used.tail >= width) break;
    kept[end] = end === 'head' ? kept.head + next : next + kept.tail;
  }
  return `${kept.head}…${kept.tail}`;
}

/** Breaks a text between words. The first line starts with `first`, and the others are indented as far. */
export function wrap(text: string, width: number, first = '', rest = ' '.repeat(widthOf(first))): string {
  const lines: string[] = [];
  let line = first;
  let used = widthOf(first);
  let isEmpty = true;
  for (const word of text.split(' ')) {
    const size = widthOf(word);
    if (!isEmpty && used + 1 + size > width) {
      lines.push(line);
      [line, used, isEmpty] = [rest, widthOf(rest), true];
    }
    line += isEmpty ? word : ` ${word}`;
    used += size + (isEmpty ? 0 : 1);
    isEmpty = false;
  }
  return [...lines, line].join('\n');
}

/** Any text, made printable and wrapped to the terminal. */
export function say({ width }: Terminal, text: string, first?: string, rest?: string): string {
  return wrap(printable(text), width, first, rest);
}

/** Lines up rows of cells, two spaces apart. The columns in `right` are aligned to the right. */
export function table(rows: readonly (readonly string[])[], right: readonly number[] = []): string[] {
  const widths: number[] = [];
  for (const row of rows)
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, widthOf(cell));
  return rows.map((row) =>
    row
      .map((cell, column) => pad(cell, widths[column] ?? 0, right.includes(column) ? 'right' : 'left'))
      .join('  ')
      .trimEnd(),
  );
}

/** Shortens a plain text by dropping one end. */
export function clip(text: string, width: number, keep: 'start' | 'end' = 'start'): string {
  // No more of a long line is measured than could be shown.
  const near = keep === 'start' ? text.slice(0, 4 * width) : text.slice(-4 * width);
  if (near === text && widthOf(text) <= width) return text;
  const kept: string[] = [];
  let used = 1;
  for (const character of keep === 'start' ? near : [...near].reverse()) {
    used += widthOf(character);
    if (used > width) break;
    kept.push(character);
  }
  return keep === 'start' ? `${kept.join('')}…` : `…${kept.reverse().join('')}`;
}

/** Paragraphs, with a blank line between those that hold anything. */
export function paragraphs(...parts: (string | readonly string[] | false | null)[]): string {
  return parts
    .map((part) => [part || []].flat().join('\n'))
    .filter(Boolean)
    .join('\n\n');
}

export function sentence(terminal: Terminal, style: Style | null, text: string): string {
  return paint(terminal, style, say(terminal, text));
}
