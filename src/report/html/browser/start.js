/** Joins the views, and keeps the choice in the page's address so that it can be shared. */
export function start({ createKit, createMap, createBriefingPane, createBudgets }) {
  const theme = document.getElementById('theme');
  const setTheme = (isDark) => {
    theme.textContent = isDark ? 'Light' : 'Dark';
    theme.onclick = () => {
      document.documentElement.dataset.theme = isDark ? 'light' : 'dark';
      setTheme(!isDark);
    };
  };
  setTheme(matchMedia('(prefers-color-scheme: dark)').matches);
  theme.hidden = false;

  const data = JSON.parse(document.getElementById('data').textContent);
  if (!data?.launches.length) return;
  const kit = createKit(data);
  const map = createMap(data, kit, choose);
  const pane = createBriefingPane(data, kit, choose);
  let state = {};

  /** Without a file, a launch opens at what it loses, or else at its first source. */
  function choose(next, isFirst) {
    state = { ...state, line: null, ...next };
    const cells = kit.cellsOf(kit.launches.get(state.cwd)[state.client]);
    state.path ??= (cells.find(({ cut }) => cut) ?? cells.find(({ isSent }) => isSent))?.path ?? null;
    map.show(state);
    pane.show(state);
    const address = new URLSearchParams({
      dir: state.cwd,
      client: data.clients[state.client].id,
      file: state.path ?? '',
    });
    if (!isFirst) location.replace(`#${address}`);
  }

  function open(next) {
    choose(next);
    document.getElementById('map').scrollIntoView();
    map.focusChosen();
  }

  document.getElementById('map-view').append(map.element, pane.element);
  document.getElementById('budget-view').append(createBudgets(data, kit, open));

  const sightings = kit.groupBy(
    data.launches.flatMap((launch) => kit.cellsOf(launch).map((cell) => ({ launch, cell }))),
    ({ cell }) => cell.realPath,
  );
  const realPaths = new Map(data.cells.map(({ path, realPath }) => [path, realPath]));
  for (const place of document.querySelectorAll('[data-path]')) {
    const { path, line, client, cwd } = place.dataset;
    const seen = sightings.get(realPaths.get(path) ?? path);
    if (!seen) continue;
    const score = ({ launch, cell }) =>
      4 * (launch.cwd === cwd) + 2 * (data.clients[launch.client].id === client) + cell.isSent;
    const onclick = () => {
      const { launch, cell } = seen.reduce((best, one) => (score(one) > score(best) ? one : best));
      open({ cwd: launch.cwd, client: launch.client, path: cell.path, line: Number(line) });
    };
    const button = kit.h('button.link', { type: 'button', title: 'Show it in the briefing', onclick });
    place.replaceWith(button);
    button.append(place);
  }

  const asked = new URLSearchParams(location.hash.slice(1));
  const cwd = kit.launches.has(asked.get('dir')) ? asked.get('dir') : data.cwd;
  const named = data.clients.findIndex(({ id }) => id === asked.get('client'));
  const losing = kit.launches.get(cwd).findIndex((launch) => kit.total(launch, 'lostBytes') > 0);
  choose({ cwd, client: named >= 0 ? named : Math.max(0, losing), path: asked.get('file') || null }, true);
}
