// The page's script. It joins the views, and keeps the selection in the page's address so that it can be shared.
import { groupBy } from '../../../memo.js';
import { createBriefingPane } from './briefing-pane.js';
import { createBudgets } from './budgets.js';
import { data, launches, launchesIn, type PageSelection, type Select } from './data.js';
import { byId, h } from './dom.js';
import { createGrid } from './grid.js';

function offerTheme(isDark: boolean): void {
  Object.assign(byId('theme'), { hidden: false, textContent: isDark ? 'Light' : 'Dark' }).onclick = () => {
    document.documentElement.dataset.theme = isDark ? 'light' : 'dark';
    offerTheme(!isDark);
  };
}

function readAddress(): PageSelection | undefined {
  const asked = new URLSearchParams(location.hash.slice(1));
  const there = launchesIn(asked.get('dir') ?? '');
  const choices = there.length > 0 ? there : launchesIn(data.cwd);
  const launch =
    choices.find(({ client }) => client.id === asked.get('client')) ??
    choices.find((one) => one.lostBytes) ??
    choices[0];
  return launch && { launch, path: asked.get('file') || null };
}

/** Turns each place that the page names into a link to the launch that shows it best. */
function linkPlaces(open: Select): void {
  const cells = launches.flatMap((launch) => launch.cells.map((cell) => ({ launch, cell })));
  const byRealPath = groupBy(cells, ({ cell }) => cell.realPath);
  const realPaths = new Map(data.cells.map(({ path, realPath }) => [path, realPath]));
  for (const place of document.querySelectorAll<HTMLElement>('[data-path]')) {
    const { path = '', line, client, cwd } = place.dataset;
    const seen = byRealPath.get(realPaths.get(path) ?? path);
    if (!seen) continue;
    const score = ({ launch, cell }: (typeof cells)[number]) =>
      4 * Number(launch.cwd === cwd) + 2 * Number(launch.client.id === client) + Number(cell.isSent);
    const onclick = () => {
      const { launch, cell } = seen.reduce((best, one) => (score(one) > score(best) ? one : best));
      open({ launch, path: cell.path, line: Number(line) });
    };
    const button = h('button.link', { type: 'button', title: 'Show it in the briefing', onclick });
    place.replaceWith(button);
    button.append(place);
  }
}

function showMap(first: PageSelection): void {
  const show = ({ launch, path, line }: PageSelection): string | null => {
    const opening = launch.cells.find(({ cut }) => cut) ?? launch.cells.find(({ isSent }) => isSent);
    const selection = { launch, path: path ?? opening?.path ?? null, line };
    grid.show(selection);
    pane.show(selection);
    return selection.path;
  };
  const choose: Select = (next) => {
    const address = { dir: next.launch.cwd, client: next.launch.client.id, file: show(next) ?? '' };
    location.replace(`#${new URLSearchParams(address)}`);
  };
  const open: Select = (next) => {
    choose(next);
    byId('map').scrollIntoView();
    grid.focusChosen();
  };
  const grid = createGrid(choose, first);
  const pane = createBriefingPane(choose);
  byId('map-view').append(grid.element, pane.element);
  byId('budget-view').append(createBudgets(open));
  linkPlaces(open);
  show(first);
}

offerTheme(matchMedia('(prefers-color-scheme: dark)').matches);
const first = readAddress();
if (first) showMap(first);
