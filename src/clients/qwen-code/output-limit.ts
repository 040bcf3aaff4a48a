// The result of a write, with the rules that it brings, loses its middle once it passes a limit. That of a read has
// no limit. The client also keeps a part of the line on each side of the gap, which is counted as lost.
import { asBuffer, decodeUtf8 } from '../../text/decode.js';
import { invertRanges, type Range } from '../../text/ranges.js';

/** In UTF-16 code units. */
export const OUTPUT_LIMIT = 50_000;
const MAX_LINES = 2000;
/** The notice that stands in the gap. */
const SEPARATOR_LENGTH = 39;
/** The notice before a shortened result. The client shortens none that would not get shorter with it. */
const NOTICE_LENGTH = 472;

export interface FramedRule {
  label: string;
  bytes: Uint8Array;
  stripped: readonly Range[];
}

interface Line {
  length: number;
  rule?: FramedRule;
  range?: Range;
}

/** The bytes that each rule loses from the result of writing a new file at `path`. */
export function findElided(path: string, rules: readonly FramedRule[]): Map<FramedRule, Range> {
  const lost = new Map<FramedRule, Range>();
  const words = (...texts: string[]) => texts.map(({ length }): Line => ({ length }));
  const most = rules.reduce((sum, { bytes, label }) => sum + bytes.length + 2 * label.length + 50, path.length + 100);
  if (most <= OUTPUT_LIMIT) return lost;

  const lines = [
    ...words(`Successfully created and wrote to new file: ${path}.`, '', '<system-reminder>'),
    ...rules.flatMap((rule, index) => [
      ...words(...(index === 0 ? [] : ['']), `--- Rule from: ${rule.label} ---`),
      ...linesOf(rule),
      ...words(`--- End of Rule from: ${rule.label} ---`),
    ]),
    ...words('</system-reminder>'),
  ];
  const total = lines.reduce((sum, { length }) => sum + length + 1, -1);
  if (total <= OUTPUT_LIMIT) return lost;

  const room = OUTPUT_LIMIT - SEPARATOR_LENGTH;
  const shown = Math.min(MAX_LINES, lines.length);
  const headLines = Math.floor(shown / 5);
  const head = take(lines.slice(0, Math.max(headLines, 1)), Math.floor(room / 5));
  const rest = lines.slice(Math.max(lines.length - shown + Math.max(headLines, 1), head.count + Number(head.isSplit)));
  const tail = take(rest.reverse(), room - head.used);
  if (head.used + tail.used + SEPARATOR_LENGTH + NOTICE_LENGTH >= total) return lost;

  for (const { rule, range } of lines.slice(head.count, lines.length - tail.count)) {
    if (rule && range) lost.set(rule, [lost.get(rule)?.[0] ?? range[0], range[1]]);
  }
  return lost;
}

/** How many of the lines fit whole. One that does not fit uses up the room. */
function take(lines: readonly Line[], room: number): { count: number; used: number; isSplit: boolean } {
  let used = 0;
  for (const [count, { length }] of lines.entries()) {
    if (used + length + 1 > room) return { count, used: room, isSplit: room - used >= 3 };
    used += length + 1;
  }
  return { count: lines.length, used, isSplit: false };
}

/** The lines that are sent of a rule, each with the bytes that it spans. */
function linesOf(rule: FramedRule): Line[] {
  const buffer = asBuffer(rule.bytes);
  const lines: { text: string; range: Range }[] = [];
  let isOpen = false;
  for (const [start, end] of invertRanges(rule.stripped, buffer.length)) {
    for (let from = start, to = start; from < end; from = to) {
      to = Math.min(buffer.indexOf(10, from) + 1 || end, end);
      const before: (typeof lines)[number] | undefined = isOpen ? lines.pop() : undefined;
      const text: string = (before?.text ?? '') + decodeUtf8(buffer.subarray(from, to));
      lines.push({ text: text.replace(/\r?\n$/, ''), range: [before?.range[0] ?? from, to] });
      isOpen = !text.endsWith('\n');
    }
  }
  const holdsText = ({ text }: { text: string }) => text.trim() !== '';
  return lines
    .slice(lines.findIndex(holdsText), lines.findLastIndex(holdsText) + 1)
    .map(({ text, range }) => ({ length: text.length, rule, range }));
}
