// The small pieces that several views draw.

import { spellHidden } from '../../../text/hidden.js';
import type { MapCell } from '../map-types.js';
import type { PageLaunch } from './data.js';
import { h } from './dom.js';

export const number = (value: number) => value.toLocaleString('en');
export const size = (bytes: number) => (bytes < 1024 ? `${bytes} B` : `${(bytes / 1024).toFixed(1)} KiB`);
export const place = (cwd: string) => (cwd === '.' ? 'the root' : `${cwd}/`);
export const tokens = ({ sentBytes, hasUnknown }: PageLaunch) =>
  hasUnknown && sentBytes === 0
    ? 'tokens not known'
    : `${hasUnknown ? '≥' : '≈'} ${number(Math.ceil(sentBytes / 4))} tokens`;
export const extent = ({ budget, sentBytes, lostBytes }: PageLaunch) =>
  Math.max(1, budget?.limit ?? 0, sentBytes + lostBytes);

export function badge({ tone, label, measured }: Pick<MapCell, 'tone' | 'label'> & { measured?: boolean }) {
  return h(`span.badge.${tone}${measured ? '.solid' : ''}`, null, label);
}

/** One segment for each source, and what a limit keeps back past the line of that limit. */
export function bar({ cells, items, lostBytes, budget }: PageLaunch, scale: number) {
  const offered = items.reduce((sum, { sentBytes }) => sum + sentBytes, 0);
  const segment = (name: `i.${string}`, bytes: number, title: string) =>
    h(name, { style: `width:${(100 * bytes) / scale}%`, title: spellHidden(title) });
  return h(
    'span.bar',
    { 'aria-hidden': true },
    cells.map(({ path, sentBytes }) => sentBytes > 0 && segment('i.part', sentBytes, `${path}: ${size(sentBytes)}`)),
    lostBytes > 0 && segment('i.lost', lostBytes, `${size(lostBytes)} not sent`),
    offered > 0 && segment('i.part', offered, `skills, sub-agents and settings: ${size(offered)}`),
    budget && h('i.limit', { style: `left:${(100 * budget.limit) / scale}%` }),
  );
}

export function headroom({ lostBytes, budget }: PageLaunch) {
  if (lostBytes > 0) return h('span.ink.bad', null, `${size(lostBytes)} cut`);
  if (!budget) return h('span.soft', null, 'no shared limit');
  const left = Math.max(0, budget.limit - budget.used);
  return h(`span.ink.${left < budget.limit / 10 ? 'warn' : 'good'}`, null, `${size(left)} left`);
}
