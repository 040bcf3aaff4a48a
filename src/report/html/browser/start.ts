// The page's script. It joins the views, and keeps the selection in the page's address so that it can be shared.
import { groupBy, remember } from '../../../memo.js';
import { readAddress, spellAddress } from './address.js';
import { createBriefingPane } from './briefing-pane.js';
import { createBudgets } from './budgets.js';
import { data, launches, type PageSelection, type Select } from './data.js';
import { byId, h } from './dom.js';
import { createGrid } from './grid.js';

function offerTheme(isDark: boolean): void {
  Object.assign(byId('theme'), { hidden: false, textContent: isDark ? 'Light' : 'Dark' }).onclick = () => {
    document.documentElement.dataset.theme = isDark ? 'light' : 'dark';
    offerTheme(!isDark);
  };
}

/** Turns each place that the page names into a link to the launch that shows it best. */
function linkPlaces(open: Select): void {
  const cells = launches.flatMap((launch) => launch.cells.map((cell) => ({ launch, cell })));
  const byRealPath = groupBy(cells, ({ cell }) => cell.realPath);
  const realPaths = new Map(data.cells.map(({ path, realPath }) => [path, realPath]));
  const bests = remember<(typeof cells)[number]>();
  for (const place of document.querySelectorAll<HTMLElement>('[data-path]')) {
    const { path = '', line, client, cwd } = place.dataset;
    const seen = byRealPath.get(realPaths.get(path) ?? path);
    if (!seen) continue;
    const score = ({ launch, cell }: (typeof cells)[number]) =>
      8 * Number(launch.cwd === cwd) +
      4 * Number(launch.client.id === client) +
      2 * Number(cell.isSent) +
      Number(cell.tone !== 'mute');
    const { launch, cell } = bests(`${client} ${cwd} ${path}`, () =>
      seen.reduce((best, one) => (score(one) > score(best) ? one : best)),
    );
    const selection = { launch, path: cell.path, line: Number(line) || undefined };
    const onclick = (event: MouseEvent) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      open(selection);
    };
    const link = h('a.link', { href: spellAddress(selection), title: 'Show it in the briefing', onclick });
    place.replaceWith(link);
    link.append(place);
  }
}

function showMap(first: PageSelection): void {
  const sections = [...document.querySelectorAll<HTMLAnchorElement>('.top nav a')].map((link) => ({
    link,
    id: link.hash.slice(1),
  }));
  const show = ({ launch, path, line }: PageSelection): PageSelection => {
    const opening = launch.cells.find(({ cut }) => cut) ?? launch.cells.find(({ isSent }) => isSent);
    const selection = { launch, path: path ?? opening?.path ?? null, line };
    grid.show(selection);
    pane.show(selection);
    for (const { link, id } of sections) link.href = spellAddress(selection, id);
    return selection;
  };
  // On a narrow screen the briefing lies below the map.
  const isStacked = () => pane.element.offsetTop > grid.element.offsetTop;
  const reveal = () => (isStacked() ? pane.element : byId('map')).scrollIntoView();
  const choose: Select = (next) => {
    const address = spellAddress(show(next));
    if (address !== location.hash) history.pushState(null, '', address);
    if (next.path !== null && isStacked()) reveal();
  };
  const open: Select = (next) => {
    choose(next);
    grid.focusChosen();
    reveal();
  };
  const follow = () => {
    const { selection = first, section, missing } = readAddress();
    show(selection);
    if (missing) pane.showMissing(missing);
    if (section === 'map' && !location.hash.includes('at=')) reveal();
    else if (section) document.getElementById(section)?.scrollIntoView();
  };
  const grid = createGrid(choose, first);
  const pane = createBriefingPane(choose);
  byId('map-view').append(grid.element, pane.element);
  byId('budget-view').append(createBudgets(open));
  linkPlaces(open);
  addEventListener('hashchange', follow);
  // A link to the section that the address already names changes no address.
  for (const { link, id } of sections) link.addEventListener('click', () => byId(id).scrollIntoView());
  follow();
}

offerTheme(matchMedia('(prefers-color-scheme: dark)').matches);
const { selection } = readAddress();
if (selection) showMap(selection);
