// One client's briefing: what is sent, in order, and why each other file is not.

import { hasUnknown, totalSent } from '../../briefing/source.js';
import { type Briefing, isSent, type Source } from '../../briefing/types.js';
import { findLoader } from '../../clients/select.js';
import type { ExplainedBriefing } from '../../diagnosis/annotate.js';
import { sayReason } from '../../diagnosis/reasons.js';
import { titleOf } from '../../diagnosis/situation.js';
import { groupBy } from '../../memo.js';
import { printable } from '../../text/printable.js';
import { estimateTokens } from '../../text/tokens.js';
import { nearestVersion } from '../../text/versions.js';
import { widthOf } from '../../text/width.js';
import { count, formatNumber } from '../../text/words.js';
import { pad, paint, say, shorten, type Terminal, wrap } from '../terminal.js';
import { renderContext } from './context.js';

/** The columns that the figures after a path take. */
const FIGURES_WIDTH = 22;
/** Of the terminal's width, what the paths beside reasons may take. */
const MAX_PATH_SHARE = 0.5;

export function sayClient({ client, version, basis }: Briefing): string {
  if (basis === 'documented') return `${titleOf(client)} (from its documentation; never run)`;
  const nearest = nearestVersion(version, findLoader(client)?.versions ?? []);
  return `${titleOf(client)} ${version} (${basis === 'measured' ? basis : `extrapolated from ${nearest}`})`;
}

export function renderList(briefing: ExplainedBriefing, terminal: Terminal, showsAll = false): string[] {
  const { sources, context = [], order } = briefing;
  const section = (title: string, lines: string[]) =>
    lines.length > 0 ? [paint(terminal, 'bold', title), ...lines, ''] : [];
  const having = (statuses: string[]) =>
    sources.filter(({ status, is_left_alone }) => statuses.includes(status) && (showsAll || !is_left_alone));
  const hidden = showsAll ? 0 : sources.filter(({ is_left_alone }) => is_left_alone).length;
  const unsent = (...statuses: string[]) => renderUnsent(having(statuses), terminal);
  const sent = sources.filter(isSent);
  const rows = renderSent(sent, terminal);
  const inPhase = (phase: string) => rows.filter((_, index) => sent[index]?.phase === phase);
  const isKnown = !sources.some(({ status }) => status === 'unknown');
  return [
    ...section(
      `Sent at launch${order === 'defined' ? ', in order' : ', in no fixed order'}`,
      inPhase('launch').length > 0 || !isKnown ? inPhase('launch') : ['  nothing'],
    ),
    ...section('Added by the touch', inPhase('lazy')),
    ...section(
      'Skills, sub-agents and settings',
      renderContext(
        context.filter((item) => item.status !== 'skipped'),
        terminal,
        showsAll,
      ),
    ),
    ...(totalSent(briefing) > 0 ? [say(terminal, sayTotal(briefing) + saySubagents(briefing)), ''] : []),
    ...section('Not sent yet', unsent('conditional', 'listed')),
    ...section('Not known', unsent('unknown')),
    ...section('Not sent', [
      ...unsent('skipped'),
      ...renderContext(
        context.filter((item) => item.status === 'skipped'),
        terminal,
        showsAll,
      ),
      ...(hidden > 0
        ? [paint(terminal, 'dim', `  ${count(hidden, 'more file')} of no concern to this launch; --all lists them`)]
        : []),
    ]),
  ];
}

/** One entry for each source, with imports indented under the file that imports them. */
export function renderSent(sent: readonly Source[], terminal: Terminal): string[] {
  const depths = new Map<string, number>();
  const labels = sent.map((source) => {
    // A scoped rule may wait while its import is sent.
    const depth = (depths.get(source.imported_by ?? '') ?? -1) + 1;
    depths.set(source.path, depth);
    const link = source.real_path === source.path ? '' : ` → ${source.real_path}`;
    return `${'  '.repeat(Math.min(depth, 8) || 1)}${depth > 0 ? '└ ' : ''}${printable(source.path + link)}`;
  });
  const room = Math.min(
    labels.reduce((most, label) => Math.max(most, widthOf(label)), 0),
    terminal.width - FIGURES_WIDTH - 2,
  );
  return sent.map((source, index) => {
    const figures = `${pad(formatNumber(source.included_bytes), 8, 'right')} B ${pad(`~${formatNumber(estimateTokens(source.included_bytes))}`, 7, 'right')} tok`;
    const row = `${pad(shorten(labels[index] ?? '', room), room)} ${paint(terminal, source.status === 'truncated' ? 'red' : null, figures)}`;
    const isOrphan = source.imported_by !== null && !labels[index]?.includes('└');
    const note = printable(
      [isOrphan && sayReason({ ...source, reason: 'imported' }), noteOn(source)].filter(Boolean).join('; '),
    );
    if (note === '') return row;
    const fits = widthOf(row) + 2 + widthOf(note) <= terminal.width;
    return fits
      ? `${row}  ${paint(terminal, 'dim', note)}`
      : `${row}\n${paint(terminal, 'dim', wrap(note, terminal.width, '      '))}`;
  });
}

function noteOn(source: Source): string {
  const { status, reason, bytes, included_bytes, local, candidates } = source;
  const notes = [
    status === 'truncated' && `cut from ${count(bytes, 'byte')}`,
    status === 'loaded' &&
      included_bytes < bytes &&
      `${count(bytes - included_bytes, 'byte')} of frontmatter or comments stripped`,
    status === 'loaded' && !['discovered', 'imported', 'observed'].includes(reason) && sayReason(source),
    candidates && `or an identical file: ${candidates.filter((path) => path !== source.path).join(', ')}`,
    local && 'local',
  ];
  return notes.filter(Boolean).join('; ');
}

function sayTotal(briefing: Briefing): string {
  const total = totalSent(briefing);
  const { budget, model } = briefing;
  const headroom = budget
    ? `Headroom: ${formatNumber(budget.limit - budget.used)} of ${count(budget.limit, 'byte')}.`
    : 'No limit on the total is known.';
  return `${hasUnknown(briefing) ? 'At least' : 'In all'} ${count(total, 'byte')}, about ${count(estimateTokens(total), 'token')}. ${headroom}${model ? ` The skills and sub-agents are those that the language model ${model} gets.` : ''}`;
}

function saySubagents({ client, version, state }: Briefing): string {
  if (state) return '';
  const loader = findLoader(client);
  const kinds = version === loader?.versions.at(-1) ? Object.entries(loader.subagents ?? {}) : [];
  return kinds
    .map(([kind, isTold]) => ` The ${kind} sub-agent ${isTold ? 'gets' : 'does not get'} the launch files.`)
    .join('');
}

/** Paths beside their reasons, those that share one together. A path that is too long for its column gets a line. */
function renderUnsent(sources: readonly Source[], terminal: Terminal): string[] {
  const labelOf = ({ path, local }: Source) => `  ${printable(path)}${local ? ' (local)' : ''}`;
  const widths = sources.map((source) => widthOf(labelOf(source)) + 2);
  const room = widths.reduce(
    (most, width) => (width > terminal.width * MAX_PATH_SHARE ? most : Math.max(most, width)),
    0,
  );
  const indent = ' '.repeat(room || 6);
  return [...groupBy(sources, (source) => printable(sayReason(source)))].flatMap(([reason, alike]) => {
    const full = wrap(reason, terminal.width, indent).slice(indent.length);
    return alike.map(labelOf).map((label, index) => {
      const lead = widthOf(label) + 2 <= room ? pad(label, room) : `${label}\n${indent}`;
      return lead + paint(terminal, 'dim', index > 0 && full.includes('\n') ? 'likewise' : full);
    });
  });
}
