// One bar for each launch directory of a client, all to one scale.
import { data, launches, type PageLaunch, type Select } from './data.js';
import { h } from './dom.js';
import { badge, bar, extent, headroom, number, place, tokens } from './parts.js';

const FIRST_ROWS = 10;

export function createBudgets(open: Select): HTMLElement {
  const clientSelect = h(
    'select',
    { id: 'budget-client', onchange: () => draw(FIRST_ROWS) },
    data.clients.map(({ title, version }, at) => h('option', { value: at }, `${title} ${version}`)),
  );
  clientSelect.selectedIndex = data.launches.find(({ budget }) => budget)?.client ?? 0;
  const list = h('div.budgets');
  const foot = h('div.foot.soft');

  function drawRow(launch: PageLaunch, scale: number) {
    const onclick = () => open({ launch, path: launch.cells.find(({ cut }) => cut)?.path ?? null });
    const basis = launch.measured && [' ', badge({ tone: 'good', label: 'measured', measured: true })];
    return h(
      'button',
      { type: 'button', onclick },
      h('span', null, h('code', null, place(launch.cwd)), basis),
      bar(launch, scale),
      h('span.soft', null, tokens(launch)),
      headroom(launch),
    );
  }

  function draw(most: number): void {
    const excess = ({ sentBytes, lostBytes, budget }: PageLaunch) => sentBytes + lostBytes - (budget?.limit ?? 0);
    const rows = launches
      .filter(({ client }) => client === data.clients[clientSelect.selectedIndex])
      .sort((a, b) => excess(b) - excess(a));
    const scale = rows.reduce((widest, launch) => Math.max(widest, extent(launch)), 1);
    list.replaceChildren(...rows.slice(0, most).map((launch) => drawRow(launch, scale)));
    const onclick = () => {
      draw(rows.length);
      list.querySelectorAll('button')[most]?.focus();
    };
    const limit = rows[0]?.budget?.limit;
    foot.replaceChildren(
      `${limit === undefined ? '' : `The line marks the limit of ${number(limit)} bytes. `}Each segment is one file.`,
      rows.length > most ? h('button.quiet', { type: 'button', onclick }, `Show all ${number(rows.length)}`) : '',
    );
  }

  draw(FIRST_ROWS);
  return h('div.card', null, h('div.controls', null, h('label', null, 'Client', clientSelect)), list, foot);
}
