import type { OverviewResult, OverviewRow } from '../../api/release.js';
import { printable } from '../../text/printable.js';
import { count } from '../../text/words.js';
import { escapeMarkdown, markdownTable } from '../markdown.js';
import { paragraphs, say, type Terminal, table } from '../terminal.js';
import { itemized, spellDrift, spellRelease } from './sections.js';

const HEADING = ['repository', 'state', 'last release', 'pins', 'drift', 'waivers'];

export function renderOverview(result: OverviewResult, terminal: Terminal): string {
  const rows = result.repositories.map((row) => cellsOf(row).map(printable));
  return paragraphs(
    table([HEADING, ...rows]),
    itemized(terminal, 'Why:', listCauses(result)),
    say(terminal, summarize(result)),
  );
}

export function renderOverviewMarkdown(result: OverviewResult): string {
  const causes = listCauses(result).map((cause) => `- ${escapeMarkdown(cause)}`);
  return paragraphs(`## ${summarize(result)}`, markdownTable(HEADING, result.repositories.map(cellsOf)), causes);
}

function cellsOf({ dir, state, last_release: last, pins, drift, problems, waivers }: OverviewRow): string[] {
  const differences = drift.filter(({ kind }) => kind !== 'graph').length || drift.length;
  const total =
    state === 'drifted' ? count(differences + problems.length, 'difference') : state === 'released' ? 'none' : '';
  const cells = [
    dir,
    state,
    last ? `${spellRelease(last)} ${last.at?.slice(0, 10) ?? ''}` : '',
    pins.join(' '),
    total,
    [...new Set(waivers.map(({ contract }) => contract))].join(' '),
  ];
  return cells.map((cell) => cell.trim() || '-');
}

function listCauses({ repositories }: OverviewResult): string[] {
  return repositories.flatMap(({ dir, drift, problems }) => {
    const [first] = [...problems, ...drift.map(spellDrift)];
    return first === undefined ? [] : `${dir}: ${first}`;
  });
}

function summarize({ repositories }: OverviewResult): string {
  const released = repositories.filter(({ state }) => state === 'released').length;
  return `${released} of ${count(repositories.length, 'repository', 'repositories')} match their lock files.`;
}
