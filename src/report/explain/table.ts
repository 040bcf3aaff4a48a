// Files against clients.

import { hasUnknown, totalSent } from '../../briefing/source.js';
import { type Briefing, isSent, NEAREST_FIRST, type Source } from '../../briefing/types.js';
import type { ExplainedBriefing, ExplainedSource } from '../../diagnosis/annotate.js';
import { titleOf } from '../../diagnosis/situation.js';
import { groupBy } from '../../memo.js';
import { printable } from '../../text/printable.js';
import { estimateTokens } from '../../text/tokens.js';
import { widthOf } from '../../text/width.js';
import { count, formatNumber } from '../../text/words.js';
import { basename, comparePaths, dirname } from '../../tree/paths.js';
import { MARKS, NOT_MEANT } from '../marks.js';
import { pad, paint, shorten, type Terminal, wrap } from '../terminal.js';
import { listContextRows, type TableCell } from './context.js';

/** How many files that no client is sent get a row, unless all are asked for. */
const MAX_OTHER_ROWS = 10;
/** Paths give way to columns down to this width. Then the clients are split over several tables. */
const LEAST_PATH_WIDTH = 24;
const GAP = '  ';

export function renderTable(briefings: readonly ExplainedBriefing[], terminal: Terminal, showsAll: boolean): string[] {
  const isShown = ({ is_left_alone }: ExplainedSource) => showsAll || !is_left_alone;
  const byPath = briefings.map(({ sources }) => groupBy(sources.filter(isShown), ({ real_path }) => real_path));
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
  const linksTo = (path: string) =>
    [...new Set(byPath.flatMap((groups) => groups.get(path) ?? []).map((one) => one.path))].filter(
      (name) => name !== path,
    );
  const labelOf = (path: string) =>
    [
      path,
      ...linksTo(path)
        .sort(comparePaths)
        .map((link) => (dirname(`/${link}`) === dirname(`/${path}`) ? basename(link) : link)),
    ].join(' = ');
  const added = listContextRows(briefings, showsAll);
  const labels = [
    ...shown.map(({ path }) => printable(labelOf(path)) + (isLocal(path) ? ' *' : '')),
    ...added.map(({ label }) => label),
  ];
  const grid = briefings.map((briefing, column): TableCell[] => [
    { text: headingOf(briefing.client, briefings), style: 'bold' },
    { text: sayVersion(briefing), style: 'dim' },
    ...[...shown, ...added].map(({ cells }) => cells[column] as TableCell),
    { text: sayTokens(briefing), style: 'dim' },
  ]);

  const used = new Set([...shown, ...added].flatMap(({ cells }) => cells.map(({ text }) => text.replace(/^\d+ /, ''))));
  const legend = [
    ...Object.entries(MARKS).flatMap(([text, meaning]) => (used.has(text) ? [`${text}: ${meaning}`] : [])),
    ...(shown.some(({ path }) => linksTo(path).length > 0) ? ['=: a file and its links'] : []),
    ...(briefings.some((briefing) => sayTokens(briefing).endsWith('+')) ? ['+: and whatever is not known'] : []),
    ...(shown.some(({ path }) => isLocal(path)) ? ['*: local (untracked, or above the root)'] : []),
    ...(briefings.some(({ basis }) => basis === 'extrapolated')
      ? ['~: by the rules of the nearest measured version']
      : []),
    ...(briefings.some(({ basis }) => basis === 'documented')
      ? ["docs: by the vendor's pages or source, never run"]
      : []),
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

function sayTokens(briefing: Briefing): string {
  const tokens = estimateTokens(totalSent(briefing));
  return !hasUnknown(briefing) ? formatNumber(tokens) : tokens === 0 ? '?' : `${formatNumber(tokens)}+`;
}

function sayVersion({ basis, version }: Briefing): string {
  return basis === 'documented' ? 'docs' : basis === 'extrapolated' ? `${version}~` : version;
}

function cellOf(sources: readonly Source[], sentFiles: ReadonlySet<string> | undefined): TableCell {
  const sent = sources.filter(isSent);
  const [source] = sources.toSorted((a, b) => rankOf(a) - rankOf(b));
  if (!source) return { text: '·', style: 'dim' };
  const { status, reason, phase } = source;
  if (status === 'truncated')
    return { text: `cut to ${Math.floor((source.included_bytes / source.bytes) * 100)}%`, style: 'red' };
  if (isSent(source))
    return {
      text: sent.length > 1 ? `sent ×${sent.length}` : phase === 'lazy' ? '+sent' : 'sent',
      style: 'green',
    };
  if (status === 'conditional') return { text: reason === 'manual' ? 'named' : 'later', style: 'cyan' };
  if (status === 'listed') return { text: 'listed', style: 'cyan' };
  if (status === 'unknown') return { text: '?', style: 'yellow' };
  if (reason === 'duplicate') return { text: 'same', style: null };
  if (reason === 'wrong-case') return { text: 'wrong case', style: 'red' };
  if (NOT_MEANT.has(reason)) return { text: '·', style: 'dim' };
  return sentFiles?.has(source.real_path) ? { text: 'same', style: null } : { text: 'lost', style: 'red' };
}

/** Of a file's several names, the one that comes nearest to being sent speaks for it. */
function rankOf({ status, reason }: Source): number {
  return 2 * NEAREST_FIRST.indexOf(status) + Number(NOT_MEANT.has(reason));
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

/** A title loses its last word, unless the rest could mean another column too. */
function headingOf(client: string, briefings: readonly Briefing[]): string {
  const short = titleOf(client).replace(/ CLI$| agent$/, '');
  const isShared = briefings.some((other) => other.client !== client && titleOf(other.client).includes(short));
  return isShared ? titleOf(client) : short;
}
