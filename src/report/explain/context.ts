// The skills, sub-agents, settings and programs of a briefing, as rows.
import { type ContextItem, contextId, isOffer, isProgram, isTold } from '../../briefing/context.js';
import type { Briefing } from '../../briefing/types.js';
import { countItems, NOUNS, sayItem, sayWhy } from '../../diagnosis/context.js';
import { groupBy } from '../../memo.js';
import { printable } from '../../text/printable.js';
import { estimateTokens } from '../../text/tokens.js';
import { count, formatNumber } from '../../text/words.js';
import { paint, type Style, type Terminal, wrap } from '../terminal.js';

export interface TableCell {
  text: string;
  style: Style | null;
}

const ABSENT: TableCell = { text: '·', style: 'dim' };

function labelOf(item: ContextItem): string {
  return isProgram(item) || item.key !== null ? sayItem(item).replace(/^the /, '') : item.path;
}

/** Unless all are asked for, each kind of list is one row. */
export function listContextRows(
  briefings: readonly Briefing[],
  showsAll: boolean,
): { label: string; cells: TableCell[] }[] {
  const keyOf = (item: ContextItem) => (isOffer(item) && !showsAll ? item.kind : contextId(item));
  const columns = briefings.map(({ context = [] }) => groupBy(context, keyOf));
  const all = groupBy(
    briefings.flatMap(({ context = [] }) => context),
    keyOf,
  );
  return [...all].map(([key, items]) => {
    const [first] = items;
    const distinct = new Set(items.map(contextId)).size;
    const isList = key === first.kind;
    return {
      label: printable(isList ? count(distinct, NOUNS[first.kind]) : labelOf(first)),
      cells: columns.map((column) =>
        isList ? summarize(column.get(key) ?? [], distinct) : cellOf(column.get(key)?.[0]),
      ),
    };
  });
}

function cellOf(item: ContextItem | undefined): TableCell {
  if (!item) return ABSENT;
  const { status, reason } = item;
  if (reason === 'description-omitted') return { text: 'name only', style: 'yellow' };
  if (status === 'truncated')
    return { text: `cut to ${Math.floor((item.included_bytes / item.bytes) * 100)}%`, style: 'red' };
  if (status === 'loaded') return { text: 'sent', style: 'green' };
  if (status === 'listed') return { text: 'offered', style: 'green' };
  if (status === 'conditional') return { text: isProgram(item) ? 'runs' : 'later', style: 'cyan' };
  if (status === 'unknown') return { text: '?', style: 'yellow' };
  return ['bad-definition', 'over-budget', 'shadowed', 'not-kept'].includes(reason)
    ? { text: 'lost', style: 'red' }
    : ABSENT;
}

function summarize(items: readonly ContextItem[], total: number): TableCell {
  const told = items.filter(isTold);
  const cut = told.filter(({ status }) => status === 'truncated');
  if (told.length === 0) return items.map(cellOf).find((cell) => cell !== ABSENT) ?? ABSENT;
  const some = told.length < total ? `${told.length} ` : '';
  if (cut.length === told.length && cut.every(({ reason }) => reason === 'description-omitted'))
    return { text: some ? `${some}by name` : 'names only', style: 'yellow' };
  return cut.length > 0
    ? { text: `${told.length}, ${cut.length} cut`, style: 'red' }
    : { text: `${some}offered`, style: 'green' };
}

/** One line for the entries that share a fate, and one for each other item. */
export function renderContext(items: readonly ContextItem[], terminal: Terminal, showsAll: boolean): string[] {
  const keyOf = (item: ContextItem) =>
    isOffer(item) && !showsAll ? `${item.kind} ${item.status} ${item.phase} ${sayWhy(item)}` : item;
  return [...groupBy(items, keyOf).values()].map((alike) => {
    const [first] = alike;
    const label = alike.length > 1 ? countItems(alike) : labelOf(first);
    const [sent, whole] = (['included_bytes', 'bytes'] as const).map((field) =>
      alike.reduce((sum, item) => sum + item[field], 0),
    ) as [number, number];
    const notes = [
      isTold(first) && `${formatNumber(sent)} B, ~${formatNumber(estimateTokens(sent))} tok`,
      first.status === 'truncated' && `cut${whole > sent ? ` from ${count(whole, 'byte')}` : ''}`,
      first.phase === 'lazy' && isTold(first) && 'added by the touch',
      first.reason !== 'observed' && sayWhy(first),
    ];
    const line = wrap(printable(`${label}: ${notes.filter(Boolean).join('; ')}`), terminal.width, '  ', '      ');
    return paint(terminal, first.status === 'truncated' ? 'red' : isTold(first) ? null : 'dim', line);
  });
}
