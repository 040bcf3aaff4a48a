import type { DiffResult } from '../../api/diff.js';
import { isLoss } from '../../diff/loss.js';
import { printable } from '../../text/printable.js';
import { widthOf } from '../../text/width.js';
import { count } from '../../text/words.js';
import { clip, paint, type Style, say, type Terminal, table, wrap } from '../terminal.js';
import { listStatements, type Statement } from './effects.js';
import { skipSharedStarts } from './patch-lines.js';
import {
  LAUNCH_HEADING,
  listCaveats,
  listFigures,
  listLaunchRows,
  listSettingChanges,
  patchesToShow,
  sayComparison,
  sayOutcome,
} from './summary.js';

const MOST = { effects: 20, lines: 16, rows: 12 };
const LINE_STYLES: Record<string, Style> = { '+': 'green', '-': 'red', '@': 'cyan' };
const PLAIN = { path: printable, text: printable };

/** With `all`, no effect, line or launch is left out. */
export function renderDiff(result: DiffResult, terminal: Terminal, all = false): string {
  const paragraph = (text: string) => say(terminal, text);
  const cap = <Item>(items: readonly Item[], most: number) => (all ? [...items] : items.slice(0, most));
  const more = (left: number, noun: string, first = '') =>
    left > 0 ? [paint(terminal, 'dim', `${first}${count(left, `more ${noun}`)}; --all shows everything`)] : [];

  const patches = patchesToShow(result.effects);
  const renderEffect = ({ effect, sentence }: Statement) => {
    const label = paint(
      terminal,
      isLoss(effect) ? 'red' : effect.kind === 'added' ? 'green' : 'yellow',
      effect.kind.padEnd(11),
    );
    const indent = ' '.repeat(11);
    const figures = listFigures(effect).join('; ');
    const room = terminal.width - indent.length;
    const lines = skipSharedStarts(patches.get(effect) ?? [], all ? Number.POSITIVE_INFINITY : room);
    const shown = cap(lines, MOST.lines).map((line) => {
      const text = printable(line.replaceAll('\t', '  '));
      return indent + paint(terminal, LINE_STYLES[line[0] ?? ''] ?? 'dim', all ? text : clip(text, room));
    });
    return [
      wrap(sentence, terminal.width, label),
      ...(figures ? [paint(terminal, 'dim', wrap(figures, terminal.width, indent))] : []),
      ...shown,
      ...more(lines.length - shown.length, 'line', indent),
    ];
  };
  const statements = listStatements(result, PLAIN);
  const effects = cap(statements, MOST.effects);
  const rows = listLaunchRows(result);
  const shownRows = cap(rows, MOST.rows);
  return [
    [paint(terminal, 'bold', paragraph(sayComparison(result)))],
    ...effects.map(renderEffect),
    more(statements.length - effects.length, 'effect'),
    listSettingChanges(result).map(paragraph),
    [...renderLaunches(shownRows, terminal), ...more(rows.length - shownRows.length, 'row')],
    [...listCaveats(result), sayOutcome(result)].map(paragraph),
  ]
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}

/** A table where it fits, else a sentence for each row. */
function renderLaunches(rows: readonly string[][], terminal: Terminal): string[] {
  if (rows.length === 0) return [];
  const [heading = '', ...lines] = table([LAUNCH_HEADING, ...rows.map((row) => row.map(printable))]);
  if (lines.every((line) => widthOf(line) <= terminal.width)) return [paint(terminal, 'dim', heading), ...lines];
  return rows.map(([client, places, tokens, left, moved]) => {
    const cost = tokens === '0' ? 'as many tokens as before' : `about ${tokens} tokens`;
    const text = `${client} in ${places}: ${cost}${left ? `; budget left ${left}` : ''}; what differs: ${moved}`;
    return say(terminal, text, '', '  ');
  });
}
