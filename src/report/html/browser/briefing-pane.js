/** One launch as the model gets it: its sources in order, with their text. */
export function createBriefingPane(data, kit, choose) {
  const { h, size } = kit;
  const texts = new Map(data.texts.map((text) => [text.path, text]));
  const element = h('div.card.pane');
  /** Past this many lines, a part is drawn only when it is opened. */
  const LINES_AT_ONCE = 3000;

  /** The sent sources, each under the one that imports it, with the imports that fail. */
  function buildTree(launch) {
    const edges = kit.groupBy(
      launch.imports.map((at) => data.imports[at]),
      ({ from }) => from,
    );
    const nodes = kit
      .cellsOf(launch)
      .filter((cell) => cell.isSent || cell.cut)
      .map((cell) => ({ cell, children: [], edges: edges.get(cell.path) ?? [] }));
    const roots = [];
    for (const [at, node] of nodes.entries()) {
      const parent = nodes.slice(0, at).findLast(({ cell }) => cell.path === node.cell.parent);
      const taken = new Set(parent?.children.map(({ edge }) => edge));
      node.edge = parent?.edges.find(
        (edge) => !edge.fault && !taken.has(edge) && [node.cell.path, node.cell.realPath].includes(edge.to),
      );
      (parent?.children ?? roots).push(node);
    }
    return roots;
  }

  function drawOutline(nodes, faults = []) {
    const item = ({ cell, children, edges }) => {
      const button = h(
        'button',
        { type: 'button', 'data-part': cell.path, onclick: () => choose({ path: cell.path }) },
        h('code', null, cell.path),
        kit.badge(cell),
      );
      return h(
        'li',
        null,
        button,
        h('span.soft', null, size(cell.sentBytes)),
        drawOutline(
          children,
          edges.filter(({ fault }) => fault),
        ),
      );
    };
    const failed = ({ written, fault }) =>
      h('li', null, h('code.soft', null, `@${written}`), kit.badge({ tone: 'warn', label: `not imported: ${fault}` }));
    return nodes.length + faults.length > 0 && h('ul', null, nodes.map(item), faults.map(failed));
  }

  const drawFinding = ({ tone, label, text, remedy }) =>
    h(`div.note.${tone}`, null, h('b', null, label), ` ${text} `, h('span.soft', null, remedy));

  /** `inserts` holds, by line, the imported parts that the client puts there. */
  function drawText(cell, inserts) {
    const file = texts.get(cell.realPath);
    if (!file) {
      const why = `Git does not track these ${size(cell.bytes)}, so only a page made with --show-private holds them.`;
      const parts = [...inserts.values()].flat().map(({ part }) => part);
      return [h('p.soft.pad', null, cell.isPrivate ? why : 'Its text is not in this page.'), ...parts];
    }
    const findings = kit.groupBy(kit.findingsIn(cell), ({ line }) => line);
    const cutAt = cell.cut ? (cell.unsent.at(-1)?.[0] ?? 0) : -1;
    const drawn = [];
    let start = 0;
    let isCode = false;
    for (const [at, line] of file.text.replace(/\n$/, '').split('\n').entries()) {
      const end = start + line.replace(/\r$/, '').length;
      const pieces = [];
      let from = start;
      for (const [first, last] of cell.unsent.filter(([first, last]) => first < end && last > start)) {
        const [left, right] = [Math.max(first, start), Math.min(last, end)];
        const struck =
          first === cutAt
            ? h('del', null, file.text.slice(left, right))
            : h('del.stripped', { title: 'stripped by the client' }, file.text.slice(left, right));
        pieces.push(file.text.slice(from, left), struck);
        from = right;
      }
      if (/^\s*(?:```|~~~)/.test(line)) isCode = !isCode;
      const isHeading = !isCode && /^#{1,6} /.test(line);
      const row = h(
        isHeading ? 'div.line.title' : 'div.line',
        { 'data-line': at + 1 },
        h('span', null, pieces, file.text.slice(from, end)),
      );
      const holdsCut = cutAt >= start && cutAt <= start + line.length;
      if (holdsCut) drawn.push(h('div.frontier', null, cell.cut, !findings.has(at + 1) && cell.lost));
      drawn.push(
        row,
        ...(findings.get(at + 1) ?? []).map(drawFinding),
        ...(inserts.get(at + 1) ?? []).map(({ part }) => part),
      );
      start += line.length + 1;
    }
    return file.whole
      ? drawn
      : [
          ...drawn,
          h(
            'p.soft.pad',
            null,
            `The page holds only the start of this file of ${size(cell.bytes)}. ${cutAt >= start - 1 ? cell.cut : ''}`,
          ),
        ];
  }

  function drawParts(nodes, view) {
    return nodes.flatMap(({ cell, children }) => {
      const lines = texts.get(cell.realPath)?.text.split('\n').length ?? 0;
      const isOpen = view.room > 0 || cell.path === view.path;
      view.room -= lines;
      const inline = view.isInline && isOpen ? children.filter(({ edge }) => edge && edge.line <= lines) : [];
      const inserts = kit.groupBy(
        inline.map((child) => ({ line: child.edge.line, part: drawParts([child], view)[0] })),
        ({ line }) => line,
      );
      const summary = h(
        'summary',
        null,
        h('code', null, cell.path),
        kit.badge(cell),
        h('span.soft', null, [cell.why, ...cell.facts].join(' · ')),
      );
      const part = h('details.part', { open: isOpen && '', 'data-part': cell.path }, summary);
      const fill = () => part.childElementCount === 1 && part.append(h('div.text', null, drawText(cell, inserts)));
      part.addEventListener('toggle', fill);
      if (isOpen) fill();
      return [
        part,
        ...drawParts(
          children.filter((child) => !inline.includes(child)),
          view,
        ),
      ];
    });
  }

  function draw(launch, unsent, path) {
    const client = data.clients[launch.client];
    const tree = buildTree(launch);
    const touched = data.target && launch.cwd === data.cwd ? `, touching ${data.target}` : '';
    const basis = kit.badge({
      tone: launch.measured ? 'good' : 'mute',
      label: launch.measured ? 'measured' : 'predicted',
      measured: launch.measured,
    });
    const header = h(
      'header',
      null,
      h('h3', null, client.title, h('span.soft', null, client.version), basis),
      h('p.soft', null, `Launched in ${kit.place(launch.cwd)}${touched}. ${client.note}`),
      h(
        'div.meter',
        null,
        kit.bar(launch, kit.extent(launch)),
        h('span', null, kit.tokens(launch)),
        kit.headroom(launch),
      ),
      h('nav.outline', { 'aria-label': 'Sources in prompt order' }, drawOutline(tree)),
    );
    const view = { isInline: client.isInline, room: LINES_AT_ONCE, path };
    const parts = drawParts(tree, view);
    const aside = unsent && [
      h('p.divider', null, 'Not part of this briefing'),
      h(
        `div.note.${unsent.tone}`,
        null,
        h('b', null, unsent.path),
        `: ${unsent.why}. `,
        h('span.soft', null, unsent.remedy),
      ),
      unsent.realPath && h('div.unsent', null, drawParts([{ cell: unsent, children: [] }], view)),
    ];
    const empty = parts.length === 0 && h('p.soft.pad', null, 'No instruction file is sent.');
    element.replaceChildren(
      header,
      h('div.body', { tabindex: 0, role: 'region', 'aria-label': 'The text of the briefing' }, parts, empty, aside),
    );
  }

  let drawnFor;

  function show({ cwd, client, path, line }) {
    const launch = kit.launches.get(cwd)[client];
    const stranger = { path, tone: 'mute', why: 'this client does not read it', remedy: '' };
    const cell = kit.cellsOf(launch).find((one) => one.path === path) ?? (path && stranger);
    const unsent = cell && !cell.isSent && !cell.cut ? cell : null;
    const key = JSON.stringify([cwd, client, unsent?.path]);
    if (key !== drawnFor) draw(launch, unsent, path);
    drawnFor = key;

    const body = element.querySelector('.body');
    const part = [...body.querySelectorAll('.part')].find(({ dataset }) => dataset.part === path);
    if (part) {
      part.open = true;
      part.dispatchEvent(new Event('toggle'));
    }
    const own = (selector) => part?.querySelector(`:scope > .text > ${selector}`);
    const spot = line ? own(`[data-line="${line}"]`) : own('.frontier');
    const goal = spot ?? (unsent ? body.querySelector('.divider') : part);
    if (goal)
      body.scrollTop +=
        goal.getBoundingClientRect().top - body.getBoundingClientRect().top - (spot ? body.clientHeight / 3 : 0);
  }

  return { element, show };
}
