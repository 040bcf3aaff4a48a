// Files against clients.

import { totalSent } from '../../briefing/source.js';
import { type Briefing, isSent, type Source } from '../../briefing/types.js';
import { titleOf } from '../../diagnosis/situation.js';
import { groupBy } from '../../memo.js';
import { printable } from '../../text/printable.js';
import { estimateTokens } from '../../text/tokens.js';
import { widthOf } from '../../text/width.js';
import { count, formatNumber } from '../../text/words.js';
import { comparePaths } from '../../tree/paths.js';
import { pad, paint, shorten, type Terminal, wrap } from '../terminal.js';
import { listContextRows, type TableCell } from './context.js';

/** How many files that no client is sent get a row, unless all are asked for. */
const MAX_OTHER_ROWS = 10;
/** Paths give way to columns down to this width. Then the clients are split over several tables. */
const LEAST_PATH_WIDTH = 24;
const GAP = '  ';

/** Reasons for which a client would not be expected to load a file in this situation. */
const NOT_MEANT = new Set([
  'name-not-read',
  'place-not-searched',
  'below-launch',
  'off-path',
  'above-root',
  'above-launch',
  'no-root',
  'worktree-owner',
  'empty',
  'excluded',
  'manual',
]);

const LEGEND: Record<string, string> = {
  '+sent': '+sent: added by the touch',
  later: 'later: loads when a file in its scope is touched',
  listed: 'listed: only its name is sent',
  offered: 'offered: listed by name and description',
  runs: 'runs: adds text that only probe can see',
  named: 'named: loads only when you name it',
  same: 'same: an identical file stands for it',
  'by link': 'by link: a link to it stands for it',
  lost: 'lost: dropped or hidden',
  'wrong case': 'wrong case: read only on a disk that ignores case',
  '?': '?: not known',
  '·': '·: not read',
};

export function renderTable(briefings: readonly Briefing[], terminal: Terminal, showsAll: boolean): string[] {
  const byPath = briefings.map(({ sources }) => groupBy(sources, ({ path }) => path));
  const sentFiles = briefings.map(({ sources }) => new Set(sources.filter(isSent).map(({ real_path }) => real_path)));
  const paths = [...new Set(byPath.flatMap((groups) => [...groups.keys()]))].sort(byPlace);
  const rows = paths.map((path) => ({
    path,
    cells: byPath.map((groups, column) => cellOf(groups.get(path) ?? [], sentFiles[column])),
  }));
  const matters = ({ cells }: (typeof rows)[number]) => cells.some(({ text }) => /sent|cut/.test(text));
  const weight = ({ cells }: (typeof rows)[number]) =>
    cells.some(({ text }) => text === 'lost' || text === 'wrong case')
      ? 0
      : cells.some(({ text }) => text !== '·')
        ? 1
        : 2;
  const others = rows.filter((row) => !matters(row));
  const hidden = new Set(
    showsAll || others.length <= MAX_OTHER_ROWS + 2
      ? []
      : others.toSorted((a, b) => weight(a) - weight(b)).slice(MAX_OTHER_ROWS),
  );
  const shown = [...rows.filter(matters), ...others.filter((row) => !hidden.has(row))];

  const isLocal = (path: string) => byPath.find((groups) => groups.has(path))?.get(path)?.[0]?.local;
  const added = listContextRows(briefings, showsAll);
  const labels = [
    ...shown.map(({ path }) => printable(path) + (isLocal(path) ? ' *' : '')),
    ...added.map(({ label }) => label),
  ];
  const grid = briefings.map((briefing, column): TableCell[] => [
    { text: titleOf(briefing.client).replace(/ CLI$| agent$/, ''), style: 'bold' },
    { text: sayVersion(briefing), style: 'dim' },
    ...[...shown, ...added].map(({ cells }) => cells[column] as TableCell),
    {
      text: briefing.sources.some(({ reason }) => reason === 'client-fails')
        ? '?'
        : formatNumber(estimateTokens(totalSent(briefing))),
      style: 'dim',
    },
  ]);

  const used = new Set([...shown, ...added].flatMap(({ cells }) => cells.map(({ text }) => text.replace(/^\d+ /, ''))));
  const legend = [
    ...Object.entries(LEGEND).flatMap(([text, meaning]) => (used.has(text) ? [meaning] : [])),
    ...(shown.some(({ path }) => isLocal(path)) ? ['*: local (untracked, or above the root)'] : []),
    ...(briefings.some(({ basis }) => basis === 'extrapolated')
      ? ['~: by the rules of the nearest measured version']
      : []),
    ...(briefings.some(({ basis }) => basis === 'documented') ? ["docs: by the vendor's pages, never run"] : []),
  ];
  return [
    ...layOut(['', '', ...labels, 'tokens (estimate)'], grid, terminal),
    ...(hidden.size > 0
      ? [paint(terminal, 'dim', `${count(hidden.size, 'more file')}, none of them sent; --all lists them.`)]
      : []),
    ...(legend.length > 0
      ? [
          paint(
            terminal,
            'dim',
            wrap(legend.map((item) => item.replaceAll(' ', '\u00A0')).join('   '), terminal.width)
              .replaceAll('\u00A0', ' ')
              .replace(/^ +| +$/gm, ''),
          ),
        ]
      : []),
  ];
}

function sayVersion({ basis, version }: Briefing): string {
  return basis === 'documented' ? 'docs' : basis === 'extrapolated' ? `${version}~` : version;
}

function cellOf(sources: readonly Source[], sentFiles: ReadonlySet<string> | undefined): TableCell {
  const [source] = sources;
  if (!source) return { text: '·', style: 'dim' };
  const { status, reason, phase } = source;
  if (status === 'truncated')
    return { text: `cut to ${Math.floor((source.included_bytes / source.bytes) * 100)}%`, style: 'red' };
  if (isSent(source))
    return {
      text: sources.length > 1 ? `sent ×${sources.length}` : phase === 'lazy' ? '+sent' : 'sent',
      style: 'green',
    };
  if (status === 'conditional') return { text: reason === 'manual' ? 'named' : 'later', style: 'cyan' };
  if (status === 'listed') return { text: 'listed', style: 'cyan' };
  if (status === 'unknown') return { text: '?', style: 'yellow' };
  if (reason === 'duplicate') return { text: 'same', style: null };
  if (reason === 'sent-through-link') return { text: 'by link', style: null };
  if (reason === 'wrong-case') return { text: 'wrong case', style: 'red' };
  if (NOT_MEANT.has(reason)) return { text: '·', style: 'dim' };
  return sentFiles?.has(source.real_path) ? { text: 'same', style: null } : { text: 'lost', style: 'red' };
}

/** From the top of the tree down, with a directory's own files before those below it. */
function byPlace(a: string, b: string): number {
  const height = (path: string) => path.split('../').length;
  const folder = (path: string) => path.slice(0, path.lastIndexOf('/') + 1);
  return height(b) - height(a) || comparePaths(folder(a), folder(b)) || comparePaths(a, b);
}

function layOut(labels: readonly string[], columns: readonly TableCell[][], terminal: Terminal): string[] {
  const widest = Math.max(...labels.map(widthOf));
  const sized = columns.map((cells) => ({ cells, width: Math.max(...cells.map(({ text }) => widthOf(text))) }));
  const bands: (typeof sized)[] = [];
  const span = (band: typeof sized) => band.reduce((sum, { width }) => sum + GAP.length + width, 0);
  for (const column of sized) {
    const band = bands.at(-1);
    if (band && Math.min(widest, LEAST_PATH_WIDTH) + span([...band, column]) <= terminal.width) band.push(column);
    else bands.push([column]);
  }
  return bands.flatMap((band) => {
    const room = Math.min(widest, terminal.width - span(band));
    const line = (label: string, row: number) => {
      const cells = band.map(({ cells: column, width }) =>
        pad(paint(terminal, column[row]?.style ?? null, column[row]?.text ?? ''), width),
      );
      return [pad(paint(terminal, row === labels.length - 1 ? 'dim' : null, shorten(label, room)), room), ...cells]
        .join(GAP)
        .trimEnd();
    };
    return [...labels.map(line), ''];
  });
}
