// The grid of files against clients. It is one stop for the Tab key, and the arrow keys move inside it.

import { count } from '../../../text/words.js';
import type { MapCell } from '../map-types.js';
import { data, directories, findingsIn, launchesIn, type PageLaunch, type PageSelection, type Select } from './data.js';
import { h } from './dom.js';
import { drawLegend } from './legend.js';
import { badge, number, place } from './parts.js';
import { drawFound } from './search.js';

const PAGE = 150;
const FAR = Number.POSITIVE_INFINITY;
const STEPS: Record<string, [down: number, across: number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  PageUp: [-10, 0],
  PageDown: [10, 0],
  Home: [-FAR, 0],
  End: [FAR, 0],
};

interface Row {
  path: string;
  cells: Map<PageLaunch, MapCell>;
  rank: number;
}

/** The files that are sent or lost come first, then those that wait for a touch. */
function listRows(cwd: string): Row[] {
  const rows = new Map<string, Row>();
  for (const launch of launchesIn(cwd)) {
    for (const cell of launch.cells.toReversed()) {
      const row = rows.get(cell.path) ?? { path: cell.path, cells: new Map(), rank: 3 };
      rows.set(cell.path, row);
      row.cells.set(launch, cell);
      const rank = cell.isSent || cell.cut ? 0 : cell.tone === 'warn' ? 1 : cell.tone === 'info' ? 2 : 3;
      row.rank = Math.min(row.rank, rank);
    }
  }
  const depth = ({ path }: Row) => path.split('/').length;
  return [...rows.values()].sort(
    (a, b) => a.rank - b.rank || (a.rank === 0 && depth(a) - depth(b)) || (a.path < b.path ? -1 : 1),
  );
}

const keyOf = ({ launch, path }: PageSelection) => `${data.clients.indexOf(launch.client)} ${path}`;

export function createGrid(choose: Select, first: PageSelection) {
  const changed = new Set(data.changed);
  let chosen = first;
  let limit = 0;

  const goTo = (cwd: string) => launchesIn(cwd).find(({ client }) => client === chosen.launch.client) ?? chosen.launch;
  const select = h(
    'select',
    { id: 'directory', onchange: () => choose({ launch: goTo(select.value), path: null }) },
    directories
      .toSorted((a, b) => Number(b === '.') - Number(a === '.') || (a < b ? -1 : 1))
      .map((cwd) => h('option', { value: cwd }, place(cwd), launchesIn(cwd).some((one) => one.lostBytes) && '  (cut)')),
  ) as HTMLSelectElement;
  const filter = h('input', {
    id: 'filter',
    type: 'search',
    placeholder: "a rule's words, or a path",
    oninput: () => draw(PAGE),
  });
  const grid = h('table.grid', { role: 'grid', 'aria-label': 'Instruction files by client', onkeydown: move });
  const foot = h('div.foot.soft');
  const element = h(
    'div.card.map',
    null,
    h('div.controls', null, h('label', null, 'Launched in', select), h('label', null, 'Search', filter)),
    h('div.rows', null, grid),
    foot,
    drawLegend(),
  );

  function drawCell(path: string, launch: PageLaunch, cell: MapCell | undefined) {
    const attributes = {
      type: 'button',
      tabindex: -1,
      'aria-label': `${path}, ${launch.client.title}: ${cell?.label ?? 'not read'}, ${cell?.measured ? 'measured' : 'predicted'}`,
      title: cell?.why,
      'data-cell': keyOf({ launch, path }),
      onclick: () => choose({ launch, path }),
    };
    const face = cell && (cell.tone !== 'mute' || cell.label === 'same') ? badge(cell) : h('span.none', null, '·');
    return h('td', null, h('button', attributes, face, cell?.disputed && h('b.ink.bad', null, ' ≠')));
  }

  function drawRow({ path, cells }: Row) {
    const slash = path.lastIndexOf('/') + 1;
    const findings = [...new Set([...cells].flatMap(([launch, cell]) => findingsIn(cell, launch)))];
    const tone = ['bad', 'warn', 'mute'].find((worst) => findings.some((finding) => finding.tone === worst));
    const heading = h(
      'th',
      { scope: 'row' },
      h('code', null, h('span.soft', null, path.slice(0, slash)), h('wbr'), path.slice(slash)),
      tone && h(`span.count.${tone}`, { title: 'findings' }, String(findings.length)),
      changed.has(path) && h('span.count.info', null, 'changed'),
    );
    const drawn = launchesIn(chosen.launch.cwd).map((launch) => drawCell(path, launch, cells.get(launch)));
    return h('tr', null, heading, drawn);
  }

  function draw(most: number): void {
    limit = most;
    const { cwd } = chosen.launch;
    const wanted = filter.value.trim().toLowerCase();
    const rows = listRows(cwd).filter(({ path }) => path.toLowerCase().includes(wanted));
    const shown = rows.filter(({ path }, at) => at < limit || path === chosen.path);
    const found = drawFound(wanted.length < 3 ? '' : wanted.slice(0, 1000), cwd, choose);
    const heading = launchesIn(cwd).map(({ client, measured }) => {
      const basis = measured ? h('small.ink.good', null, '● measured') : h('small', null, '◌ predicted');
      return h('th', { scope: 'col', title: client.version }, client.title, basis);
    });
    grid.replaceChildren(
      h('thead', null, h('tr', null, h('th', { scope: 'col' }, 'File'), heading)),
      h('tbody', null, shown.map(drawRow), found.rows),
    );
    const onclick = () => {
      draw(limit + 4 * PAGE);
      focus(grid.rows[shown.length + 1]?.querySelector('button'));
    };
    foot.replaceChildren(
      [
        rows.length > 0 && `${number(shown.length)} of ${number(rows.length)} files for this directory`,
        found.total > 0 &&
          `${found.rows.length < found.total ? `${found.rows.length} of ` : ''}${count(found.total, 'line')} with these words`,
      ]
        .filter(Boolean)
        .join(', and ') ||
        (wanted
          ? 'No path or line in this page has these words. briefed why also searches skills and other pages.'
          : 'No file here.'),
      shown.length < rows.length ? h('button.quiet', { type: 'button', onclick }, 'Show more') : '',
    );
    mark();
  }

  function mark(): HTMLButtonElement | undefined {
    const buttons = [...grid.querySelectorAll('button')];
    const marked = buttons.find(({ dataset }) => dataset.cell === keyOf(chosen));
    for (const button of buttons) {
      button.tabIndex = button === (marked ?? buttons[0]) ? 0 : -1;
      button.parentElement?.setAttribute('aria-selected', String(button === marked));
    }
    return marked;
  }

  function focus(button: HTMLButtonElement | null | undefined): void {
    if (!button) return;
    grid.querySelector('[tabindex="0"]')?.setAttribute('tabindex', '-1');
    button.tabIndex = 0;
    button.focus();
  }

  function move(event: KeyboardEvent): void {
    const cell = (event.target as Element).closest('td');
    const [down, across] = STEPS[event.key] ?? [];
    if (!cell || down === undefined || across === undefined) return;
    event.preventDefault();
    const within = <Item>(at: number, items: ArrayLike<Item>) => items[Math.max(1, Math.min(items.length - 1, at))];
    const row = within((cell.parentElement as HTMLTableRowElement).rowIndex + down, grid.rows);
    focus(row && within(cell.cellIndex + across, row.cells)?.querySelector('button'));
  }

  function show(next: PageSelection): void {
    const isElsewhere = limit === 0 || next.launch.cwd !== chosen.launch.cwd;
    chosen = next;
    select.value = next.launch.cwd;
    if (isElsewhere || (!mark() && filter.value === '')) draw(isElsewhere ? PAGE : limit);
  }

  return { element, show, focusChosen: () => focus(mark()) };
}
