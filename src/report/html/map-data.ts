// What the page's script draws the map from: a map, with its reasons put into words.

import type { Finding } from '../../api/check.js';
import type { MappedSource, RepositoryMap } from '../../api/map.js';
import type { ContextItem } from '../../briefing/context.js';
import type { Status } from '../../briefing/types.js';
import { sayHowToMend, sayItem, sayWhy } from '../../diagnosis/context.js';
import { sayReason } from '../../diagnosis/reasons.js';
import { titleOf } from '../../diagnosis/situation.js';
import { formatNumber, listOf } from '../../text/words.js';
import { describeFinding } from '../check/summary.js';
import { MARKS, NOT_MEANT } from '../marks.js';
import type { MapCell, MapData, MapItem } from './map-types.js';
import type { Tone } from './markup.js';

const ITEM_LABELS: Record<Status, [string, Tone]> = {
  loaded: ['sent', 'good'],
  listed: ['offered', 'good'],
  truncated: ['cut', 'bad'],
  conditional: ['later', 'info'],
  unknown: ['unknown', 'warn'],
  skipped: ['lost', 'warn'],
};
export const SEVERITY_TONES: Record<Finding['severity'], Tone> = { error: 'bad', warning: 'warn', note: 'mute' };

export function prepareMap(
  map: RepositoryMap,
  findings: readonly Finding[] = [],
  changed: readonly string[] = [],
): MapData {
  const { cwd, target, texts, launches } = map;
  const userOf = new Map(
    launches.flatMap(({ client, context }) => context.map((at) => [at, map.clients[client]?.client] as const)),
  );
  return {
    cwd,
    target,
    texts,
    launches,
    clients: map.clients.map(({ client, version, basis, order, imports }) => ({
      id: client,
      title: titleOf(client),
      version: basis === 'documented' ? 'from its documentation' : version,
      note: [
        basis === 'extrapolated' ? 'This version was not measured, so the rules of the nearest one apply.' : '',
        order === 'unspecified' ? 'The order of its files is not defined.' : '',
      ]
        .join(' ')
        .trim(),
      isInline: imports === 'inline',
    })),
    cells: map.sources.map(describeCell),
    items: map.context.map((item, at) => describeItem(item, userOf.get(at) ?? '')),
    imports: map.imports.map(({ from, to, line, written, outcome }) => ({
      from,
      to,
      line,
      written,
      fault: outcome === 'imported' ? null : outcome.replace('import-', '').replaceAll('-', ' '),
    })),
    findings: findings.map((finding) => ({
      path: finding.path,
      line: finding.line,
      tone: SEVERITY_TONES[finding.severity],
      label: `${finding.severity} · ${finding.rule}`,
      text: describeFinding(finding),
      remedy: finding.remedy,
      clients: finding.clients,
      directories: finding.directories,
    })),
    changed: [...new Set(changed)],
    marks: { ...MARKS, sent: 'in the prompt', cut: 'a limit ends it there', unknown: MARKS['?'] as string },
  };
}

function describeCell(source: MappedSource): MapCell {
  const { path, real_path, status, cut, bytes, measured, disputed } = source;
  const isSent = status === 'loaded' || status === 'truncated';
  const wasExpected = disputed && !isSent && status !== 'listed';
  const lost = cut && cut.lost_headings.length > 0 ? ` Lost: ${listOf(cut.lost_headings, 8)}.` : '';
  return {
    path,
    realPath: real_path,
    parent: source.imported_by,
    isSent,
    ...labelOf(source),
    why: wasExpected ? 'it was predicted, but the request does not hold it' : sayReason(source),
    remedy: wasExpected ? '' : source.remedy,
    facts: [
      real_path === path ? '' : `a link to ${real_path}`,
      isSent && source.phase === 'lazy' ? 'arrives after the touch' : '',
      source.private ? 'private' : source.local ? 'on this machine only' : '',
      disputed ? 'differs from the prediction' : '',
    ].filter(Boolean),
    bytes,
    sentBytes: source.included_bytes,
    lostBytes: cut ? bytes - cut.byte : 0,
    unsent: isSent || cut ? source.unsent : [],
    cut: cut && `Cut at byte ${formatNumber(cut.byte)} of ${formatNumber(bytes)}, on line ${formatNumber(cut.line)}.`,
    lost,
    measured,
    disputed,
    isPrivate: source.private,
  };
}

function describeItem(item: ContextItem, client: string): MapItem {
  const { status, reason, path } = item;
  const [label, tone] = ITEM_LABELS[status];
  const isOutOfPlay =
    status === 'skipped' && (NOT_MEANT.has(reason) || reason === 'folder-not-read' || reason === 'duplicate');
  return {
    title: sayItem(item).replace(/^the /, ''),
    path,
    label: isOutOfPlay ? 'not read' : reason === 'program-output' ? 'runs' : label,
    tone: isOutOfPlay ? 'mute' : tone,
    why: `${path}: ${sayWhy(item)}. ${status === 'listed' || status === 'loaded' ? '' : sayHowToMend(item, client)}`.trim(),
    sentBytes: item.included_bytes,
    text: item.text ?? null,
  };
}

function labelOf({ status, reason, cut, bytes, disputed }: MappedSource): { label: string; tone: Tone } {
  if (status === 'loaded') return { label: 'sent', tone: 'good' };
  if (status === 'truncated') return { label: `cut to ${Math.floor((100 * (cut?.byte ?? 0)) / bytes)}%`, tone: 'bad' };
  if (status === 'conditional') return { label: reason === 'manual' ? 'named' : 'later', tone: 'info' };
  if (status === 'listed') return { label: 'listed', tone: 'info' };
  if (status === 'unknown') return { label: 'unknown', tone: 'warn' };
  if (cut) return { label: 'lost', tone: 'bad' };
  if (reason === 'duplicate' || reason === 'sent-through-link') return { label: 'same', tone: 'mute' };
  return NOT_MEANT.has(reason) && !disputed
    ? { label: 'not read', tone: 'mute' }
    : { label: reason === 'wrong-case' ? 'wrong case' : 'lost', tone: 'warn' };
}
