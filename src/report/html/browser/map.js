/** The grid of files against clients. It is one stop for the Tab key, and the arrow keys move inside it. */
export function createMap(data, kit, choose) {
  const { h, launches, cellsOf } = kit;
  const PAGE = 150;
  const changed = new Set(data.changed);
  let state;
  let limit = PAGE;

  const directories = [...launches.keys()].sort((a, b) => (b === '.') - (a === '.') || (a < b ? -1 : 1));
  const losesText = (cwd) => launches.get(cwd).some((launch) => kit.total(launch, 'lostBytes') > 0);
  const select = h(
    'select',
    { id: 'directory', onchange: () => choose({ cwd: select.value, path: null }) },
    directories.map((cwd) => h('option', { value: cwd }, kit.place(cwd), losesText(cwd) && '  (cut)')),
  );
  const filter = h('input', { id: 'filter', type: 'search', placeholder: 'part of a path', oninput: () => draw(PAGE) });
  const grid = h('table.grid', { role: 'grid', 'aria-label': 'Instruction files by client', onkeydown: move });
  const foot = h('div.foot.soft');
  const sample = (tone, label, measured) => kit.badge({ tone, label, measured });
  const element = h(
    'div.card.map',
    null,
    h('div.controls', null, h('label', null, 'Launched in', select), h('label', null, 'Filter files', filter)),
    h('div.rows', null, grid),
    foot,
    h(
      'div.legend.soft',
      null,
      sample('good', 'dashed', false),
      'predicted',
      sample('good', 'solid', true),
      'measured from a real request',
    ),
  );

  /** The files that are sent or lost come first, then those that wait for a touch. */
  function listRows() {
    const rows = new Map();
    for (const launch of launches.get(state.cwd)) {
      for (const cell of cellsOf(launch).toReversed()) {
        const row = rows.get(cell.path) ?? { path: cell.path, cells: [], rank: 3 };
        rows.set(cell.path, row);
        row.cells[launch.client] = cell;
        row.rank = Math.min(row.rank, cell.isSent || cell.cut ? 0 : ({ warn: 1, info: 2 }[cell.tone] ?? 3));
      }
    }
    const depth = ({ path }) => path.split('/').length;
    return [...rows.values()].sort(
      (a, b) => a.rank - b.rank || (a.rank === 0 && depth(a) - depth(b)) || (a.path < b.path ? -1 : 1),
    );
  }

  function drawRow({ path, cells }) {
    const cut = path.lastIndexOf('/') + 1;
    const any = cells.find(Boolean);
    const findings = kit.findingsIn(any);
    const tone = ['bad', 'warn', 'mute'].find((worst) => findings.some((finding) => finding.tone === worst));
    const marks = [
      tone && h(`span.count.${tone}`, { title: 'findings' }, String(findings.length)),
      changed.has(path) && h('span.count.info', null, 'changed'),
    ];
    const drawCell = ({ title }, client) => {
      const cell = cells[client];
      const label = `${path}, ${title}: ${cell?.label ?? 'not read'}, ${cell?.measured ? 'measured' : 'predicted'}`;
      const attributes = {
        type: 'button',
        tabindex: -1,
        'aria-label': label,
        title: cell?.why,
        'data-cell': `${client} ${path}`,
      };
      const face =
        cell && (cell.tone !== 'mute' || cell.label === 'same text') ? kit.badge(cell) : h('span.none', null, '·');
      return h(
        'td',
        null,
        h(
          'button',
          { ...attributes, onclick: () => choose({ client, path }) },
          face,
          cell?.disputed && h('b.ink.bad', null, ' ≠'),
        ),
      );
    };
    const name = [h('span.soft', null, path.slice(0, cut)), h('wbr'), path.slice(cut)];
    return h('tr', null, h('th', { scope: 'row' }, h('code', null, name), marks), data.clients.map(drawCell));
  }

  function draw(most) {
    limit = most;
    const wanted = filter.value.trim().toLowerCase();
    const rows = listRows().filter(({ path }) => path.toLowerCase().includes(wanted));
    const shown = rows.filter(({ path }, at) => at < limit || path === state.path);
    const heading = launches.get(state.cwd).map((launch) => {
      const { title, version } = data.clients[launch.client];
      const basis = launch.measured ? h('small.ink.good', null, '● measured') : h('small', null, '◌ predicted');
      return h('th', { scope: 'col', title: version }, title, basis);
    });
    grid.replaceChildren(
      h('thead', null, h('tr', null, h('th', { scope: 'col' }, 'File'), heading)),
      h('tbody', null, shown.map(drawRow)),
    );
    const showMore = () => {
      draw(limit + 4 * PAGE);
      focus(grid.rows[shown.length + 1]?.querySelector('button'));
    };
    const counted =
      rows.length === 0
        ? 'No file here.'
        : `${kit.number(shown.length)} of ${kit.number(rows.length)} files for this directory`;
    foot.replaceChildren(
      counted,
      shown.length < rows.length ? h('button.quiet', { type: 'button', onclick: showMore }, 'Show more') : '',
    );
    mark();
  }

  function mark() {
    const buttons = [...grid.querySelectorAll('button')];
    const chosen = buttons.find(({ dataset }) => dataset.cell === `${state.client} ${state.path}`);
    for (const button of buttons) {
      button.tabIndex = button === (chosen ?? buttons[0]) ? 0 : -1;
      button.parentElement.setAttribute('aria-selected', button === chosen);
    }
    return chosen;
  }

  function focus(button) {
    if (!button) return;
    grid.querySelector('[tabindex="0"]')?.setAttribute('tabindex', -1);
    button.tabIndex = 0;
    button.focus();
  }

  function move(event) {
    const far = Number.POSITIVE_INFINITY;
    const steps = {
      ArrowUp: [-1, 0],
      ArrowDown: [1, 0],
      ArrowLeft: [0, -1],
      ArrowRight: [0, 1],
      PageUp: [-10, 0],
      PageDown: [10, 0],
      Home: [-far, 0],
      End: [far, 0],
    };
    const cell = event.target.closest('td');
    if (!cell || !steps[event.key]) return;
    event.preventDefault();
    const [down, across] = steps[event.key];
    const within = (at, items) => items[Math.max(1, Math.min(items.length - 1, at))];
    const row = within(cell.parentElement.rowIndex + down, grid.rows);
    focus(within(cell.cellIndex + across, row.cells).firstChild);
  }

  function show(next) {
    const isElsewhere = next.cwd !== state?.cwd;
    state = next;
    select.value = state.cwd;
    if (isElsewhere || !mark()) draw(isElsewhere ? PAGE : limit);
  }

  return { element, show, focusChosen: () => focus(mark()) };
}
