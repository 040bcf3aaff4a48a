import type { ProbeResult } from '../api/probe.js';
import type { Difference } from '../briefing/compare.js';
import type { ContextDifference } from '../briefing/compare-context.js';
import { type ContextItem, isProgram } from '../briefing/context.js';
import { isSent, type Source } from '../briefing/types.js';
import { sayHowToMend, sayItem, sayWhy } from '../diagnosis/context.js';
import { sayReason } from '../diagnosis/reasons.js';
import { sayAssumptions, sayRoot, saySituation, titleOf } from '../diagnosis/situation.js';
import { sayFault } from '../lab/fault-words.js';
import { describeReport } from '../observe/reports.js';
import type { Probe } from '../probe/verdict.js';
import { printable, printableBlock } from '../text/printable.js';
import { count, formatNumber, listOf } from '../text/words.js';
import { sayAssumed } from './caveats.js';
import { renderContext } from './explain/context.js';
import { renderSent } from './explain/list.js';
import { paint, say, type Terminal } from './terminal.js';

const STDERR_LINES = 8;
const NOTABLE_COPYING_MS = 1000;
const VERDICTS = {
  agree: ['green', 'agrees with the prediction'],
  disagree: ['red', 'disagrees with the prediction'],
  unknown: ['yellow', 'unknown'],
} as const;

export function renderProbes(result: ProbeResult, terminal: Terminal): string {
  const { probes, copying, not_installed } = result;
  const { predicted } = probes[0] as Probe;
  const line = (text: string) => say(terminal, text);
  const copied = `Copying the repository (${count(copying.copies, 'copy', 'copies')}) took ${seconds(copying.milliseconds)}.`;
  const agreeing = probes.filter(({ status }) => status === 'agree').length;
  return [
    paint(terminal, 'bold', line(saySituation(predicted))),
    ...sayRoot(result).map(line),
    paint(
      terminal,
      'dim',
      line(`${sayAssumptions(predicted, false)}.${result.sandbox ? '' : ' There was no sandbox.'}`),
    ),
    ...probes
      .flatMap((probe) => sayAssumed(probe.predicted.assumptions))
      .map((text) => paint(terminal, 'yellow', line(text))),
    ...probes.flatMap((probe) => ['', ...renderProbe(probe, terminal)]),
    '',
    line(`${agreeing} of ${count(probes.length, 'client')} sent what was predicted.`),
    ...(not_installed.length > 0
      ? [line(`Not probed, since not installed: ${listOf(not_installed)}. Pass --install to fetch.`)]
      : []),
    ...(copying.milliseconds >= NOTABLE_COPYING_MS ? [paint(terminal, 'dim', line(copied))] : []),
  ].join('\n');
}

function renderProbe(probe: Probe, terminal: Terminal): string[] {
  const { status, observed, fault, reports } = probe;
  const [style, verdict] = VERDICTS[status];
  const item = (text: string, mark = ' ') => say(terminal, text, `  ${mark} `);
  const heading = `${paint(terminal, 'bold', `${titleOf(probe.client)} ${printable(probe.version)}`)}: ${paint(terminal, style, verdict)} ${paint(terminal, 'dim', `(${seconds(probe.milliseconds)})`)}`;
  const doubts = new Set(probe.predicted.sources.filter((source) => source.status === 'unknown').map(sayReason));
  for (const item of probe.predicted.context ?? []) if (item.status === 'unknown') doubts.add(sayWhy(item));
  const predictedDoubts = [...doubts].map((doubt) => item(`The prediction: ${doubt}.`, '?'));
  if (fault) {
    const stderr = printableBlock(probe.stderr ?? '')
      .split('\n')
      .filter(Boolean)
      .slice(-STDERR_LINES);
    return [
      heading,
      item(`Nothing is proved: ${sayFault(fault)}.`, '?'),
      ...predictedDoubts,
      ...stderr.map((text) => paint(terminal, 'dim', `    | ${text.slice(0, 500)}`)),
    ];
  }
  const sent = observed.sources.filter(isSent).map((source) => nameAsPredicted(source, probe));
  const listed = observed.sources.filter((source) => source.status === 'listed').map(({ path }) => path);
  return [
    heading,
    ...(sent.length > 0 ? renderSent(sent, terminal) : ['  no instruction file was sent']),
    ...(listed.length > 0 ? [paint(terminal, 'dim', say(terminal, `named only: ${listOf(listed, 3)}`, '  '))] : []),
    ...renderContext(observed.context ?? [], terminal, false),
    ...(observed.model
      ? [paint(terminal, 'dim', say(terminal, `language model asked for: ${observed.model}`, '  '))]
      : []),
    ...predictedDoubts,
    ...(observed.context ?? [])
      .filter((one) => isProgram(one) && one.status === 'truncated')
      .map((one) => item(sayCutOutput(one, probe.client), paint(terminal, 'yellow', '!'))),
    ...(probe.complaints ?? []).map((text) => item(`The client says: ${text}`, 'i')),
    ...(status === 'disagree' ? (probe.context_differences ?? []) : []).map((difference) =>
      item(sayContextDisagreement(difference), paint(terminal, 'red', '!')),
    ),
    ...probe.differences.map((difference) => item(sayDisagreement(difference, probe), paint(terminal, 'red', '!'))),
    ...reports.filter(({ agrees }) => !agrees).map((report) => item(describeReport(report), 'i')),
  ];
}

/** Of identical files, or links to one, the name that the prediction has is the least confusing to show. */
export function nameAsPredicted(source: Source, { predicted }: Probe): Source {
  const sent = predicted.sources.filter(isSent);
  const twin = sent.some(({ path }) => path === source.path)
    ? undefined
    : sent.find(
        ({ path, real_path }) =>
          source.candidates?.includes(path) || (source.path_evidence === 'inferred' && real_path === source.real_path),
      );
  return twin ? { ...source, path: twin.path, real_path: twin.real_path } : source;
}

export function sayDisagreement({ kind, path, before, after }: Difference, { predicted }: Probe): string {
  if (kind === 'removed') return `${path} was predicted, and not ${before?.status === 'listed' ? 'named' : 'sent'}.`;
  if (kind === 'reordered') return `${path} came in another place than predicted.`;
  if (kind === 'retimed')
    return `${path} came ${after?.phase === 'lazy' ? 'after the touch, not at launch' : 'at launch, not after the touch'}.`;
  if (kind !== 'added')
    return `${formatNumber(after?.included_bytes ?? 0)} bytes of ${path} were sent, where ${formatNumber(before?.included_bytes ?? 0)} were predicted.`;
  const expected = predicted.sources.find((source) => source.path === path && !isSent(source));
  return `${path} was ${after?.status === 'listed' ? 'named' : 'sent'}, and not predicted${expected ? ` (the model: ${sayReason(expected)})` : ''}.`;
}

export function sayContextDisagreement({ kind, before, after }: ContextDifference): string {
  const item = (after ?? before) as ContextItem;
  const what = sayItem(item).replace(/^the/, 'The') + (sayItem(item).includes(item.path) ? '' : ` (${item.path})`);
  if (kind === 'added' || kind === 'removed')
    return `${what} was ${after ? 'sent, and not predicted' : 'predicted, and not sent'}.`;
  if (kind === 'retimed')
    return `${what} came ${item.phase === 'lazy' ? 'after the touch, not at launch' : 'at launch, not after the touch'}.`;
  return `${what} was sent as ${count(item.included_bytes, 'byte')} of other text than the ${formatNumber(before?.included_bytes ?? 0)} predicted.`;
}

function sayCutOutput(item: ContextItem, client: string): string {
  const { kind, included_bytes: sent, bytes, inputs } = item;
  const what = `${kind === 'hook' ? 'The output' : 'The instructions'} of ${sayItem(item)}${inputs ? ` (${listOf(inputs)})` : ''}`;
  return `${what} ${kind === 'hook' ? 'is' : 'are'} cut at ${formatNumber(sent)}${bytes > sent ? ` of ${formatNumber(bytes)}` : ''} bytes, since the client limits ${kind === 'hook' ? 'it' : 'them'}. ${sayHowToMend(item, client)}`;
}

function seconds(milliseconds: number): string {
  return `${(milliseconds / 1000).toFixed(1)} s`;
}
