import { printable } from '../text/printable.js';

/** GitHub links mentions, issue numbers and addresses even when they are escaped, but never in code. */
const LINKED_BY_GITHUB = /[@`]|#\d|:\/\/|www\.|GH-\d|:\w+:/i;

/** Text that stays text in GitHub's Markdown, also at the start of a line. */
export function escapeMarkdown(text: string): string {
  const escapeWord = (word: string) => {
    if (!LINKED_BY_GITHUB.test(word)) return word.replace(/[\\*_[\]<>&|~$#!]/g, '\\$&');
    const end = /[.,;:]$/.test(word) ? -1 : word.length;
    return codeSpan(word.slice(0, end).replace(/^`([^`]+)`$/, '$1')) + word.slice(end);
  };
  return printable(text)
    .replace(/\S+/g, escapeWord)
    .replace(/^[-+=]|(?<=^\d+)[.)](?= |$)/, '\\$&');
}

export function codeSpan(text: string): string {
  const longest = longestBackticks(text);
  const [fence, gap] = ['`'.repeat(longest + 1), longest > 0 ? ' ' : ''];
  return fence + gap + printable(text) + gap + fence;
}

/** No line of the text can close the fence. */
export function codeBlock(language: string, text: string): string {
  const fence = '`'.repeat(Math.max(2, longestBackticks(text)) + 1);
  return `${fence}${language}\n${text}\n${fence}`;
}

function longestBackticks(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
}

/** The cells are plain text. */
export function markdownTable(heading: readonly string[], rows: readonly (readonly string[])[]): string {
  const line = (cells: readonly string[]) =>
    `| ${cells.map((cell) => escapeMarkdown(cell).replace(/(?<!\\)\|/g, '\\|')).join(' | ')} |`;
  return [line(heading), `|${' --- |'.repeat(heading.length)}`, ...rows.map(line)].join('\n');
}

/** The first few, as many as have room. */
export function keepWithin(texts: readonly string[], room: number): string[] {
  let used = 0;
  return texts.filter((text) => {
    used += text.length + 2;
    return used <= room;
  });
}
