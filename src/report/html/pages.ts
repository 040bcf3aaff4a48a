// One page for each command that has `--format html`.

import type { CheckResult } from '../../api/check.js';
import type { DiffResult } from '../../api/diff.js';
import type { MappedEvidence, RepositoryMap } from '../../api/map.js';
import type { ProbeResult } from '../../api/probe.js';
import type { ReleaseDiffResult, ReleaseDiffSection } from '../../api/release/diff.js';
import { saySituation, titleOf } from '../../diagnosis/situation.js';
import { isLoss } from '../../diff/loss.js';
import { sayFault } from '../../lab/fault-words.js';
import type { Probe } from '../../probe/verdict.js';
import { count, formatNumber, listOf } from '../../text/words.js';
import { sayGaps } from '../caveats.js';
import {
  type CheckView,
  describeCaveats,
  describeCounts,
  describeCoverage,
  visibleFindings,
} from '../check/summary.js';
import { listStatements, type Statement } from '../diff/effects.js';
import {
  LAUNCH_HEADING,
  listCaveats,
  listFigures,
  listLaunchRows,
  listSettingChanges,
  patchesToShow,
  sayComparison,
  sayOutcome,
} from '../diff/summary.js';
import { sayContextDisagreement, sayDisagreement } from '../probe.js';
import { conclusions, describeComparison, headline, SECTION_TITLES, sectionNote } from '../release/diff.js';
import { spellWaiver } from '../release/sections.js';
import { prepareMap } from './map-data.js';
import { badge, dataTable, escapeHtml, folded, html, Markup, type Tone } from './markup.js';
import { type Figure, renderPage, type Section } from './page.js';
import {
  contractsSection,
  evidenceSection,
  findingsSection,
  mapFigures,
  mapSections,
  placeOf,
  verdict,
} from './sections.js';

const MAX_EFFECTS_OPEN = 12;
/** A longer patch starts folded. */
const MAX_LINES_OPEN = 30;
const LINE_KINDS: Record<string, string> = { '+': 'plus', '-': 'minus', '@': 'hunk' };
const PROBE_VERDICTS: Record<Probe['status'], [Tone, string]> = {
  agree: ['good', 'as predicted'],
  disagree: ['bad', 'disagrees'],
  unknown: ['warn', 'unknown'],
};

const tally = (value: number, label: string, tone: Tone): Figure => ({
  value: formatNumber(value),
  label,
  tone: value > 0 ? tone : undefined,
});

/** `checked` is what `check` finds for the same clients, when it could be run. */
export function explainPage(map: RepositoryMap, checked: CheckResult | null): string {
  const findings = checked ? visibleFindings(checked, { notes: false }) : [];
  return renderPage({
    command: 'explain',
    root: map.root,
    headline: 'What each coding agent is told',
    lead: html`Predicted from the files, without running a client. <code>briefed probe</code> measures it.`,
    figures: [
      ...mapFigures(map),
      ...(checked ? [tally(findings.length, findings.length === 1 ? 'finding' : 'findings', 'warn')] : []),
    ],
    sections: [
      ...mapSections(map),
      checked &&
        findingsSection(
          findings,
          [
            `${describeCounts(checked, { notes: false })}, as briefed check reports them.`,
            ...sayGaps(checked.incomplete),
          ].join(' '),
        ),
      evidenceSection(map.evidence),
    ],
    map: prepareMap(map, findings),
  });
}

export function checkPage(result: CheckResult, map: RepositoryMap, view: CheckView): string {
  const findings = visibleFindings(result, view);
  const { errors, warnings } = result.summary;
  return renderPage({
    command: 'check',
    root: result.root,
    headline: describeCounts(result, view),
    lead: [...describeCaveats(result), ...describeCoverage(result, view)].join(' '),
    figures: [
      tally(errors, errors === 1 ? 'error' : 'errors', 'bad'),
      tally(warnings, warnings === 1 ? 'warning' : 'warnings', 'warn'),
      ...mapFigures(map).slice(2),
    ],
    sections: [
      findingsSection(findings, result.passed ? 'The check passes.' : 'The check fails.'),
      ...mapSections(map),
      evidenceSection(map.evidence),
    ],
    map: prepareMap(map, findings),
  });
}

export function probePage(result: ProbeResult, map: RepositoryMap): string {
  const { probes, not_installed: absent, sandbox } = result;
  const having = (status: Probe['status']) => probes.filter((probe) => probe.status === status).length;
  const rows = probes.map((probe) => {
    const judge = (...kinds: string[]) =>
      verdict(
        probe.status === 'unknown'
          ? 'unknown'
          : probe.differences.some(({ kind }) => kinds.includes(kind))
            ? 'fail'
            : 'pass',
      );
    return [
      `${probe.client}@${probe.version}`,
      judge('added', 'removed', 'changed', 'truncated'),
      judge('reordered', 'retimed'),
      verdict('not_measured'),
      verdict('not_exercised'),
    ];
  });
  const remarks = [
    probes[0] && `${saySituation(probes[0].predicted)}.`,
    !sandbox && 'There was no sandbox.',
    absent.length > 0 && `Not installed: ${listOf(absent)}.`,
  ];
  return renderPage({
    command: 'probe',
    root: result.root,
    headline: `${having('agree')} of ${count(probes.length, 'client')} sent what was predicted`,
    lead: remarks.filter(Boolean).join(' '),
    figures: [
      tally(having('agree'), 'agree', 'good'),
      tally(having('disagree'), 'disagree', 'bad'),
      tally(having('unknown'), 'unknown', 'warn'),
    ],
    sections: [
      {
        id: 'runs',
        title: 'Runs',
        lead: 'Each real client, run once against a local recorder.',
        body: html`<div class="cards">${probes.map(renderProbe)}</div>`,
      },
      ...mapSections(map),
      evidenceSection(map.evidence) ??
        contractsSection(
          'A probe settles the first two, for this one launch. The others need briefed contract run.',
          rows,
        ),
    ],
    map: prepareMap(map),
  });
}

function renderProbe(probe: Probe): Markup {
  const { client, version, fault, stderr, differences, requests, milliseconds, executable } = probe;
  const [tone, word] = PROBE_VERDICTS[probe.status];
  return html`<article class="card item ${tone}"><h3>${titleOf(client)} <span class="soft">${version}</span> ${badge(tone, word, !fault)}</h3>
${fault && html`<p>Nothing is proved: ${sayFault(fault)}.</p>`}${differences.map((difference) => html`<p>${sayDisagreement(difference, probe)}</p>`)}${(probe.context_differences ?? []).map((difference) => html`<p>${sayContextDisagreement(difference)}</p>`)}
${stderr && html`<details><summary>Its error output</summary><pre class="frame">${stderr}</pre></details>`}
<p class="soft">${count(requests.length, 'request')} in ${(milliseconds / 1000).toFixed(1)} s · program <code>${executable.sha256.slice(0, 12)}</code></p></article>`;
}

/** `map` is that of the side after the change. */
export function diffPage(result: DiffResult, map: RepositoryMap | null): string {
  const { launches } = result;
  const statements = listStatements(result, { text: escapeHtml, path: (text) => html`<code>${text}</code>`.source });
  const effects = statements.map(({ effect }) => effect);
  const changed = effects.map(({ path }) => path);
  const patches = patchesToShow(effects);
  const cards = statements.map((statement) => {
    const { kind, patch } = statement.effect;
    const whole = kind === 'added' || kind === 'removed' ? patch?.split('\n') : undefined;
    return renderEffect(statement, patches.get(statement.effect) ?? whole ?? []);
  });
  const rows = listLaunchRows(result);
  const gravest = effects[0]?.where[0]?.directories.find((dir) => map?.launches.some(({ cwd }) => cwd === dir));
  const settings = listSettingChanges(result).map((sentence) => html`<p class="card pad">${sentence}</p>`);
  return renderPage({
    command: 'diff',
    root: result.root,
    headline: sayComparison(result),
    lead: [sayOutcome(result), ...listCaveats(result)].join(' '),
    figures: [
      tally(effects.length, effects.length === 1 ? 'effect' : 'effects', 'info'),
      tally(effects.filter(isLoss).length, 'with lost text', 'bad'),
      tally(launches.length, 'launches differ', 'info'),
    ],
    sections: [
      cards.length + settings.length === 0
        ? null
        : {
            id: 'effects',
            title: 'Effects',
            lead: 'Losses come first. A patch is of the text that is sent, not of the file.',
            body: [folded(cards, MAX_EFFECTS_OPEN, (left) => count(left, 'more effect')), settings],
          },
      rows.length === 0
        ? null
        : {
            id: 'launches',
            title: 'Launches',
            lead: 'Which of the four hashes moved, and what it costs.',
            body: dataTable(LAUNCH_HEADING, rows),
          },
      ...(map ? [...mapSections(map, 'After the change. '), evidenceSection(map.evidence)] : []),
    ],
    map: map && prepareMap({ ...map, cwd: gravest ?? map.cwd }, [], changed),
  });
}

function renderEffect({ effect, sentence }: Statement, lines: readonly string[]): Markup {
  const { kind, path, where, after } = effect;
  const tone = isLoss(effect) ? 'bad' : kind === 'added' ? 'good' : 'info';
  const isOpen = lines.length <= MAX_LINES_OPEN && (kind === 'changed' || kind === 'truncated');
  const patch =
    lines.length > 1 &&
    html`<details${isOpen && html` open`}><summary>${count(lines.length, 'line')} of patch</summary><pre class="patch">${lines.map((line) => html`<span class="${LINE_KINDS[line[0] ?? '']}">${line.replace(/\r$/, '')}</span>`)}</pre></details>`;
  const place = placeOf(path, after?.cut?.line ?? null, { client: where[0]?.client, cwd: where[0]?.directories[0] });
  return html`<article class="card item ${tone}"><h3>${badge(tone, kind)} ${place} <span class="soft">${listFigures(effect).join(' · ')}</span></h3><p>${new Markup(sentence)}</p>${patch}</article>`;
}

/** `map` is that of the working tree, when that is the release compared. */
export function releaseDiffPage(
  result: ReleaseDiffResult,
  map: RepositoryMap | null,
  evidence: MappedEvidence | null,
): string {
  const { sections, waivers, points_to: causes } = result;
  const total = sections.reduce((sum, { differences }) => sum + differences.length, 0);
  const waived: Section = {
    id: 'waivers',
    title: 'Waivers',
    lead: 'What this release was not asked to prove.',
    body: waivers.map((waiver) => html`<p class="card item warn">${spellWaiver(waiver)}</p>`),
  };
  return renderPage({
    command: 'release diff',
    root: result.root,
    headline: describeComparison(result),
    lead: [...conclusions(result), ...sayGaps(result.incomplete)].join(' '),
    figures: [
      tally(total, total === 1 ? 'difference' : 'differences', 'info'),
      { value: listOf(causes) || 'nothing', label: 'points to' },
      tally(waivers.length, waivers.length === 1 ? 'waiver' : 'waivers', 'warn'),
    ],
    sections: [
      {
        id: 'differences',
        title: 'Differences',
        lead: 'In six sections, each difference with where it points.',
        body: sections.map(renderComparison),
      },
      waivers.length > 0 ? waived : null,
      evidenceSection(evidence),
      ...(map ? mapSections(map, 'Of the candidate. ') : []),
    ],
    map: map && prepareMap(map),
  });
}

function renderComparison(section: ReleaseDiffSection): Markup {
  const { id, differences, complete } = section;
  const entries = differences.map(
    (one) =>
      html`<p>${headline(one)} ${badge('info', one.points_to)}</p><pre class="patch">${one.before !== null && html`<span class="minus">- ${one.before}</span>`}${one.after !== null && html`<span class="plus">+ ${one.after}</span>`}</pre>`,
  );
  return html`<article class="card item ${differences.length > 0 ? 'info' : complete ? 'good' : 'warn'}"><h3>${SECTION_TITLES[id]} <span class="soft">${sectionNote(section)}</span></h3>${folded(entries, MAX_EFFECTS_OPEN, (left) => count(left, 'more difference'))}</article>`;
}
