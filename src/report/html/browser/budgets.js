/** One bar for each launch directory of a client, all to one scale. */
export function createBudgets(data, kit, open) {
  const { h } = kit;
  const FIRST_ROWS = 10;
  const byClient = kit.groupBy(data.launches, ({ client }) => client);
  const clientSelect = h(
    'select',
    { id: 'budget-client', onchange: () => draw(FIRST_ROWS) },
    data.clients.map(({ title, version }, at) => h('option', { value: at }, `${title} ${version}`)),
  );
  clientSelect.value = data.launches.find(({ budget }) => budget)?.client ?? 0;
  const list = h('div.budgets');
  const foot = h('div.foot.soft');

  function draw(most) {
    const rows = byClient
      .get(Number(clientSelect.value))
      .map((launch) => ({ launch, wanted: kit.total(launch, 'sentBytes') + kit.total(launch, 'lostBytes') }))
      .sort((a, b) => b.wanted - (b.launch.budget?.limit ?? 0) - (a.wanted - (a.launch.budget?.limit ?? 0)));
    const scale = rows.reduce((widest, { launch }) => Math.max(widest, kit.extent(launch)), 1);
    const drawRow = ({ launch }) => {
      const worst = kit.cellsOf(launch).find(({ cut }) => cut);
      const onclick = () => open({ cwd: launch.cwd, client: launch.client, path: worst?.path ?? null });
      return h(
        'button',
        { type: 'button', onclick },
        h(
          'span',
          null,
          h('code', null, kit.place(launch.cwd)),
          launch.measured && [' ', kit.badge({ tone: 'good', label: 'measured', measured: true })],
        ),
        kit.bar(launch, scale),
        h('span.soft', null, kit.tokens(launch)),
        kit.headroom(launch),
      );
    };
    list.replaceChildren(...rows.slice(0, most).map(drawRow));
    const showAll = () => {
      draw(rows.length);
      list.children[most].focus();
    };
    const limit = rows[0].launch.budget
      ? `The line marks the limit of ${kit.number(rows[0].launch.budget.limit)} bytes. `
      : '';
    foot.replaceChildren(
      `${limit}Each segment is one file.`,
      rows.length > most
        ? h('button.quiet', { type: 'button', onclick: showAll }, `Show all ${kit.number(rows.length)}`)
        : '',
    );
  }

  draw(FIRST_ROWS);
  return h('div.card', null, h('div.controls', null, h('label', null, 'Client', clientSelect)), list, foot);
}
