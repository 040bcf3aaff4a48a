// One launch as the language model gets it: its sources in order, with their text.
import { groupBy } from '../../../memo.js';
import type { MapCell, MapImport, MapItem } from '../map-types.js';
import { data, launchesIn, type PageLaunch, type PageSelection, type Select } from './data.js';
import { type Child, h } from './dom.js';
import { badge, bar, extent, headroom, place, size, tokens } from './parts.js';
import { countLines, drawText } from './source-text.js';

/** Past this many lines, a part is drawn only when it is opened. */
const LINES_AT_ONCE = 3000;

interface SourceNode {
  cell: MapCell;
  children: SourceNode[];
  /** The imports that its text holds, and the one that brought it in. */
  edges: MapImport[];
  edge?: MapImport;
}

/** The sent sources, each under the one that imports it. */
function buildTree({ cells, imports }: PageLaunch): SourceNode[] {
  const edges = groupBy(imports, ({ from }) => from);
  const nodes = cells
    .filter((cell) => cell.isSent || cell.cut)
    .map((cell): SourceNode => ({ cell, children: [], edges: edges.get(cell.path) ?? [] }));
  const roots: SourceNode[] = [];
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

function drawOutline(nodes: readonly SourceNode[], edges: readonly MapImport[], open: (path: string) => void): Child {
  const items = nodes.map(({ cell, children, edges: own }) => {
    const attributes = { type: 'button', 'data-part': cell.path, onclick: () => open(cell.path) };
    const button = h('button', attributes, h('code', null, cell.path), badge(cell));
    return h('li', null, button, h('span.soft', null, size(cell.sentBytes)), drawOutline(children, own, open));
  });
  for (const { written, fault } of edges.filter((edge) => edge.fault))
    items.push(
      h('li', null, h('code.soft', null, `@${written}`), badge({ tone: 'warn', label: `not imported: ${fault}` })),
    );
  return items.length > 0 && h('ul', null, items);
}

/** `view.room` counts down the lines that may still be drawn at once. */
function drawParts(
  nodes: readonly SourceNode[],
  view: { launch: PageLaunch; room: number; path: string | null },
): Child[] {
  return nodes.flatMap(({ cell, children }) => {
    const lines = countLines(cell);
    const isOpen = view.room > 0 || cell.path === view.path;
    view.room -= lines;
    const inline =
      view.launch.client.isInline && isOpen ? children.filter(({ edge }) => edge && edge.line <= lines) : [];
    const inserts = inline.map((child) => ({ line: child.edge?.line ?? 0, part: drawParts([child], view)[0] }));
    const facts = h('span.soft', null, [cell.why, ...cell.facts].join(' · '));
    const summary = h('summary', null, h('code', null, cell.path), badge(cell), facts);
    const part = h('details.part', { open: isOpen && '', 'data-part': cell.path }, summary);
    const fill = () =>
      part.childElementCount === 1 && part.append(h('div.text', null, drawText(cell, view.launch, inserts)));
    part.addEventListener('toggle', fill);
    if (isOpen) fill();
    const following = children.filter((child) => !inline.includes(child));
    return [part, ...drawParts(following, view)];
  });
}

function drawItem(item: MapItem): Child {
  const summary = h('summary', null, h('code', null, item.title), badge(item), h('span.soft', null, item.why));
  return h('details.part', null, summary, h('p.pad.entry', null, item.text ?? 'No text of it is shown here.'));
}

/** `aside` is the chosen file when it is not part of the briefing. */
function drawLaunch(launch: PageLaunch, path: string | null, aside: string | null, choose: Select): HTMLElement[] {
  const { client, cwd, measured } = launch;
  const tree = buildTree(launch);
  const touched = data.target && cwd === data.cwd ? `, touching ${data.target}` : '';
  const basis = badge({ tone: measured ? 'good' : 'mute', label: measured ? 'measured' : 'predicted', measured });
  const outline = drawOutline(tree, [], (next) => choose({ launch, path: next }));
  const header = h(
    'header',
    null,
    h('h3', null, client.title, h('span.soft', null, client.version), basis),
    h('p.soft', null, `Launched in ${place(cwd)}${touched}. ${client.note}`),
    h('div.meter', null, bar(launch, extent(launch)), h('span', null, tokens(launch)), headroom(launch)),
    h('nav.outline', { 'aria-label': 'Sources in prompt order' }, outline),
  );
  const view = { launch, room: LINES_AT_ONCE, path };
  const parts = drawParts(tree, view);
  const cell = launch.cells.find((one) => one.path === aside);
  const isKnown = launchesIn(cwd).some(({ cells }) => cells.some((one) => one.path === aside));
  const why = [
    `: ${cell?.why ?? (isKnown ? 'this client does not read it' : 'the page has no such file for this directory')}. `,
    h('span.soft', null, cell?.remedy),
  ];
  const body = h(
    'div.body',
    { tabindex: 0, role: 'region', 'aria-label': 'The text of the briefing' },
    parts.length > 0
      ? parts
      : h('p.soft.pad', null, launch.hasUnknown ? 'What is sent is not known.' : 'No instruction file is sent.'),
    launch.items.length > 0 && [
      h('p.divider.context', null, 'Skills, sub-agents and settings'),
      launch.items.map(drawItem),
    ],
    aside && [
      h('p.divider', null, isKnown ? 'Not part of this briefing' : 'Not in this report'),
      h(`div.note.${cell?.tone ?? 'mute'}`, null, h('b', null, aside), why),
      cell && h('div.unsent', null, drawParts([{ cell, children: [], edges: [] }], view)),
    ],
  );
  return [header, body];
}

export function createBriefingPane(choose: Select) {
  const element = h('div.card.pane');
  let drawn: { launch: PageLaunch; aside: string | null } | undefined;

  function show({ launch, path, line }: PageSelection): void {
    const cell = launch.cells.find((one) => one.path === path);
    const aside = cell?.isSent || cell?.cut ? null : path;
    if (drawn?.launch !== launch || drawn.aside !== aside)
      element.replaceChildren(...drawLaunch(launch, path, aside, choose));
    drawn = { launch, aside };

    const body = element.querySelector('.body') as HTMLElement;
    const part = [...body.querySelectorAll('details')].find(({ dataset }) => dataset.part === path);
    if (part) {
      part.open = true;
      part.dispatchEvent(new Event('toggle'));
    }
    const spot = part?.querySelector(`:scope > .text > ${line ? `[data-line="${line}"]` : '.frontier'}`);
    body.querySelector('.sought')?.classList.remove('sought');
    if (line) spot?.classList.add('sought');
    const goal = spot ?? (aside ? body.querySelector('.divider:not(.context)') : part);
    if (goal)
      body.scrollTop +=
        goal.getBoundingClientRect().top - body.getBoundingClientRect().top - (spot ? body.clientHeight / 3 : 0);
  }

  /** For an address that names a directory or a client which the page does not have. */
  function showMissing(what: string): void {
    drawn = undefined;
    element.replaceChildren(
      h(
        'header',
        null,
        h('h3', null, 'Not in this report'),
        h('p.soft', null, `The page has no ${what}. Choose a cell.`),
      ),
    );
  }

  return { element, show, showMissing };
}
