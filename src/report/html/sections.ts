// The sections that several reports share.

import type { Finding } from '../../api/check.js';
import type { MappedEvidence, RepositoryMap } from '../../api/map.js';
import { compareSeverities } from '../../check/finding.js';
import { RULES } from '../../check/rules.js';
import { spellHidden } from '../../text/hidden.js';
import { count, formatNumber } from '../../text/words.js';
import { sayAssumed } from '../caveats.js';
import { describeFinding } from '../check/summary.js';
import { rowOf } from '../contract.js';
import { SEVERITY_TONES } from './map-data.js';
import { badge, dataTable, folded, type HtmlContent, html, type Markup, type Tone } from './markup.js';
import type { Figure, Section } from './page.js';

const MAX_FINDINGS_OPEN = 12;
const VERDICT_TONES: Record<string, Tone> = {
  pass: 'good',
  blocked: 'good',
  fail: 'bad',
  allowed: 'bad',
  unknown: 'warn',
  incomplete: 'warn',
};

/** The script fills these two. */
export function mapSections(map: RepositoryMap, preface = ''): Section[] {
  const fallback = html`<noscript><p class="card pad">This part needs JavaScript. <code>--format json</code> has the same facts.</p></noscript>`;
  const trust = map.trusted ? 'in a trusted folder' : 'in a folder that is not trusted';
  return [
    {
      id: 'map',
      title: 'Map',
      lead: `${preface}Which client gets which file, ${trust}. Choose a cell to read the briefing. ${sayAssumed(map.assumptions).join(' ')}`.trimEnd(),
      body: html`${fallback}<div id="map-view" class="split"></div>`,
    },
    {
      id: 'budgets',
      title: 'Budgets',
      lead: 'What each launch directory sends, the tightest first.',
      body: html`<div id="budget-view"></div>`,
    },
  ];
}

export function mapFigures({ files, clients, launches, sources }: RepositoryMap): Figure[] {
  const isCut = launches.filter((launch) => launch.sources.some((at) => sources[at]?.cut));
  const cutIn = new Set(isCut.map(({ cwd }) => cwd)).size;
  return [
    { value: formatNumber(files), label: files === 1 ? 'instruction file' : 'instruction files' },
    { value: formatNumber(clients.length), label: clients.length === 1 ? 'client' : 'clients' },
    {
      value: `${formatNumber(cutIn)} of ${formatNumber(new Set(launches.map(({ cwd }) => cwd)).size)}`,
      label: 'directories lose text to a limit',
      tone: cutIn > 0 ? 'bad' : 'good',
    },
  ];
}

export function findingsSection(findings: readonly Finding[], lead: string): Section {
  const rank = (finding: Finding) => RULES.findIndex(({ id }) => id === finding.rule);
  const sorted = findings.toSorted((a, b) => compareSeverities(b.severity, a.severity) || rank(a) - rank(b));
  const body =
    sorted.length === 0
      ? html`<p class="card pad">No findings.</p>`
      : folded(sorted.map(renderFinding), MAX_FINDINGS_OPEN, (left) => count(left, 'more finding'));
  return { id: 'findings', title: 'Findings', lead, body };
}

function renderFinding(finding: Finding): Markup {
  const { severity, rule, path, line, column, end_column, excerpt, remedy, fix, clients } = finding;
  const from = Math.min((column ?? 1) - 1, excerpt?.length ?? 0);
  const to = column === null ? from : (end_column ?? column + 1) - 1;
  const lead = Math.max(0, from - 70);
  const spell = (start: number, end?: number) => spellHidden(excerpt?.slice(start, end) ?? '');
  const frame =
    spell(0).trim() &&
    html`<pre class="frame"><span class="number">${line}</span>${lead > 0 && '…'}${spell(lead, from)}<mark>${spell(from, to)}</mark>${spell(to)}</pre>`;
  return html`<article class="card item ${SEVERITY_TONES[severity]}">
<h3>${badge(SEVERITY_TONES[severity], severity)} ${placeOf(path, line, { client: clients[0], cwd: finding.directories[0] })} <span class="soft">${rule}</span></h3>
<p>${describeFinding(finding)}</p>${frame}<p class="soft">→ ${remedy}${fix && html` <code>briefed check --fix</code> does this.`}</p></article>`;
}

/** The script turns it into a link when the map has that file. */
export function placeOf(path: string, line: number | null, { client, cwd }: { client?: string; cwd?: string }): Markup {
  return html`<code data-path="${path}" data-line="${line}" data-client="${client}" data-cwd="${cwd}">${path}${line !== null && `:${line}`}</code>`;
}

const CONTRACT_HEADING: HtmlContent[] = [
  'Client',
  html`Discovery<small>Which bytes reached the language model?</small>`,
  html`Scope<small>Why there, and in what order?</small>`,
  html`Compliance<small>Did the language model follow them?</small>`,
  html`Enforcement<small>Was a forbidden act denied?</small>`,
];

/** Each row is a client, then its four verdicts. They are never merged into one. */
export function contractsSection(lead: string, rows: readonly (readonly HtmlContent[])[]): Section {
  return { id: 'contracts', title: 'Contracts', lead, body: dataTable(CONTRACT_HEADING, rows) };
}

/** A verdict such as `pass 3/3`. What a trial decided is drawn solid, like all that is measured. */
export function verdict(text: string): Markup {
  const tone = VERDICT_TONES[text.split(' ')[0] as string];
  return badge(tone ?? 'mute', text === '-' ? 'not measured' : text.replaceAll('_', ' '), tone !== undefined);
}

export function evidenceSection(evidence: MappedEvidence | null): Section | null {
  if (!evidence) return null;
  const { summary, origin } = evidence;
  const rows = [...new Set(summary.trials.map(({ subject }) => subject))].map((subject) => {
    const [, discovery = '-', scope = '-', compliance = '-', task = '-', enforcement = '-'] = rowOf(subject, summary, {
      width: 0,
      color: false,
    });
    const outcome = /^(?:pass|fail)/.test(task) && html`<small>task outcome: ${task}</small>`;
    return [subject, verdict(discovery), verdict(scope), html`${verdict(compliance)}${outcome}`, verdict(enforcement)];
  });
  const doubts = [
    summary.status === 'invalid' ? ' The run is invalid: a negative control did not fail.' : '',
    summary.missing.length > 0 ? ` Missing: ${count(summary.missing.length, 'trial')}.` : '',
  ];
  return contractsSection(`From ${count(summary.trials.length, 'trial')} of ${origin}.${doubts.join('')}`, rows);
}
