import { data } from './data.js';
import { h } from './dom.js';
import { badge } from './parts.js';

/** Every mark that this page can show. */
export function drawLegend(): HTMLElement {
  const shown = new Map(
    [...data.cells, ...data.items].map(({ label, tone }) => [label.replace(/^cut to .*/, 'cut'), tone]),
  );
  const entry = (mark: Node, meaning: string) => h('span', null, mark, ' ', meaning);
  return h(
    'div.legend.soft',
    null,
    [...shown].flatMap(([label, tone]) => (data.marks[label] ? entry(badge({ tone, label }), data.marks[label]) : [])),
    entry(h('b', null, '·'), 'not read'),
    entry(badge({ tone: 'warn', label: 'stripped' }), 'a line that the client leaves out'),
    data.findings.length > 0 && entry(h('span.count.warn', null, '1'), 'findings in the file'),
    data.changed.length > 0 && entry(h('span.count.info', null, 'changed'), 'by this change'),
    data.cells.some(({ disputed }) => disputed) && entry(h('b.ink.bad', null, '≠'), 'differs from the prediction'),
    entry(badge({ tone: 'good', label: 'dashed' }), 'predicted'),
    entry(badge({ tone: 'good', label: 'solid', measured: true }), 'measured from a real request'),
  );
}
