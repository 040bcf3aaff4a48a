// The text of one source, line by line, with what the client leaves out struck through.
import { groupBy } from '../../../memo.js';
import type { MapCell } from '../map-types.js';
import { findingsIn, type PageLaunch, texts } from './data.js';
import { type Child, h } from './dom.js';
import { size } from './parts.js';

export function countLines(cell: MapCell): number {
  return texts.get(cell.realPath)?.text.split('\n').length ?? 0;
}

/** `inserts` holds the imported parts that the client puts into the text. */
export function drawText(
  cell: MapCell,
  launch: PageLaunch,
  inserts: readonly { line: number; part: Child }[],
): Child[] {
  const file = texts.get(cell.realPath);
  if (!file) {
    const why = `Git does not track these ${size(cell.bytes)}, so only a page made with --show-private holds them.`;
    return [
      cell.cut && h('div.frontier', null, `${cell.cut} ${cell.remedy}`),
      h('p.soft.pad', null, cell.isPrivate ? why : 'Its text is not in this page.'),
      inserts.map((one) => one.part),
    ];
  }
  const findings = groupBy(findingsIn(cell, launch), ({ line }) => line);
  const insertsAt = groupBy(inserts, ({ line }) => line);
  const cutAt = cell.cut ? (cell.unsent.at(-1)?.[0] ?? 0) : -1;
  const drawn: Child[] = [];
  let start = 0;
  let isCode = false;
  for (const [at, line] of file.text.replace(/\n$/, '').split('\n').entries()) {
    const end = start + line.replace(/\r$/, '').length;
    const pieces: Child[] = [];
    let from = start;
    for (const [first, last] of cell.unsent.filter(([first, last]) => first < end && last > start)) {
      const [left, right] = [Math.max(first, start), Math.min(last, end)];
      const lost = file.text.slice(left, right);
      pieces.push(
        file.text.slice(from, left),
        first === cutAt ? h('del', null, lost) : h('del.stripped', { title: 'stripped by the client' }, lost),
      );
      from = right;
    }
    if (/^\s*(?:```|~~~)/.test(line)) isCode = !isCode;
    const name = !isCode && /^#{1,6} /.test(line) ? 'div.line.title' : 'div.line';
    const holdsCut = cutAt >= start && cutAt <= start + line.length;
    drawn.push(
      holdsCut &&
        h(
          'div.frontier',
          null,
          cell.cut,
          !findings.get(at + 1)?.some(({ remedy }) => remedy === cell.remedy) && `${cell.lost} ${cell.remedy}`,
        ),
      h(name, { 'data-line': at + 1 }, h('span', null, pieces, file.text.slice(from, end))),
      findings
        .get(at + 1)
        ?.map(({ tone, label, text, remedy }) =>
          h(`div.note.${tone}`, null, h('b', null, label), ` ${text} `, h('span.soft', null, remedy)),
        ),
      insertsAt.get(at + 1)?.map(({ part }) => part),
    );
    start += line.length + 1;
  }
  const rest = `The page holds only the start of this file of ${size(cell.bytes)}. ${cutAt >= start - 1 ? `${cell.cut} ${cell.remedy}` : ''}`;
  return [drawn, !file.whole && h('p.soft.pad', null, rest)];
}
