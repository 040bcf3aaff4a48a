// The lines that hold some words, and which clients get each.
import { phraseFinder } from '../../../text/phrase.js';
import type { Range } from '../../../text/ranges.js';
import type { MapCell } from '../map-types.js';
import { launchesIn, type PageLaunch, type Select, texts } from './data.js';
import { type Child, h } from './dom.js';
import { badge } from './parts.js';

const MAX_LINES = 40;

/** What becomes of those characters, which may be less than becomes of their file. */
function judge(cell: MapCell | undefined, [start, end]: Range): Pick<MapCell, 'tone' | 'label'> | null {
  if (!cell || cell.label === 'not read') return null;
  const left = cell.unsent.find(([from, to]) => from < end && to > start);
  if (!left) return cell.isSent ? { tone: 'good', label: 'sent' } : cell;
  return cell.cut && left === cell.unsent.at(-1) ? { tone: 'bad', label: 'cut' } : { tone: 'warn', label: 'stripped' };
}

/** Rows for the grid, at most forty. `total` counts all the lines. */
export function drawFound(words: string, cwd: string, choose: Select): { rows: Child[]; total: number } {
  const find = phraseFinder(words);
  const here = launchesIn(cwd);
  const row = (path: string, line: number | null, quote: string, drawCell: (launch: PageLaunch) => Child) => () =>
    h(
      'tr.found',
      null,
      h('th', { scope: 'row' }, h('code', null, path, line !== null && `:${line}`), h('small', null, quote)),
      here.map((launch) => h('td', null, drawCell(launch))),
    );
  const button = (launch: PageLaunch, verdict: ReturnType<typeof judge>, onclick: () => void) =>
    h(
      'button',
      {
        type: 'button',
        tabindex: -1,
        'aria-label': `${launch.client.title}: ${verdict?.label ?? 'not read'}`,
        onclick,
      },
      verdict ? badge(verdict) : h('span.none', null, '·'),
    );
  const inFiles = [...texts.values()].flatMap(({ path, text }) =>
    find(text).map((range) => () => {
      const start = text.lastIndexOf('\n', range[0]) + 1;
      const line = text.slice(0, start).split('\n').length;
      const quote =
        text.slice(Math.max(start, range[0] - 60), range[1]) + text.slice(range[1], range[1] + 80).split(/\r?\n/)[0];
      return row(path, line, quote.replace(/\s+/g, ' '), (launch) => {
        const cells = launch.cells.filter(({ realPath }) => realPath === path);
        const cell = cells.find(({ isSent }) => isSent) ?? cells.find(({ tone }) => tone !== 'mute') ?? cells[0];
        return button(launch, judge(cell, range), () => choose({ launch, path: cell?.path ?? path, line }));
      })();
    }),
  );
  const offered = new Map(
    here
      .flatMap(({ items }) => items.filter(({ text }) => find(text ?? '').length > 0))
      .map((item) => [item.path, item]),
  );
  const inItems = [...offered.values()].map(({ path, text }) =>
    row(path, null, (text ?? '').slice(0, 160), (launch) => {
      const item = launch.items.find((one) => one.path === path && one.label !== 'not read');
      const isLeftOut = item && item.sentBytes > 0 && find(item.text ?? '').length === 0;
      return button(launch, isLeftOut ? { tone: 'bad', label: 'cut' } : (item ?? null), () =>
        choose({ launch, path: null }),
      );
    }),
  );
  const all = [...inFiles, ...inItems];
  return { rows: all.slice(0, MAX_LINES).map((draw) => draw()), total: all.length };
}
