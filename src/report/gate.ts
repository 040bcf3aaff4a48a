import type { Attempt } from '../contract/gate/attempts.js';
import { fieldOf } from '../contract/gate/evaluate.js';
import { GATE_FIELDS, type GateField } from '../contract/gate/refusal.js';
import type { AppliedWaiver, GateVerdict } from '../contract/gate/verdict.js';
import { groupBy } from '../memo.js';
import { printable } from '../text/printable.js';
import { count, listOf } from '../text/words.js';
import { escapeMarkdown, markdownTable } from './markdown.js';
import { rateRows } from './rates.js';
import { pad, paint, type Style, say, type Terminal, table } from './terminal.js';

type FieldStatus = GateVerdict['fields'][GateField];

const STYLES: Record<FieldStatus, Style> = { pass: 'green', refused: 'red', waived: 'yellow', not_required: 'dim' };
const MAX_REASONS_SHOWN = 40;
const MAX_RECEIPT_SHOWN = 200;
const ATTEMPT_COLUMNS = ['client', 'action', 'control', 'route', 'status', 'receipt'];

export function renderGate(verdict: GateVerdict, terminal: Terminal): string {
  const item = (text: string) => say(terminal, text, '  - ');
  const fields = GATE_FIELDS.flatMap((field) => {
    const status = verdict.fields[field];
    return [
      `${pad(field, 18)} ${paint(terminal, STYLES[status], status.replace('_', ' '))}`,
      ...reasonsFor(verdict, field).map(item),
    ];
  });
  const rates = table(rateRows(verdict.rates, verdict.confidence).map((row) => row.map(printable)));
  return [
    ...fields,
    ...(verdict.attempts.length > 0
      ? [
          '',
          say(terminal, `Enforcement, ${sayWhen(verdict)}:`),
          ...verdict.attempts.map((one) => item(describeAttempt(one))),
        ]
      : []),
    ...(verdict.rates.length > 0 ? ['', ...rates] : []),
    ...(verdict.waivers.length > 0
      ? ['', 'Waived by the policy:', ...verdict.waivers.map(describeWaiver).map(item)]
      : []),
    ...(verdict.notes.length > 0 ? ['', 'Notes:', ...verdict.notes.map(item)] : []),
    '',
    paint(terminal, verdict.status === 'pass' ? 'green' : 'red', summarize(verdict)),
  ].join('\n');
}

export function renderGateMarkdown(verdict: GateVerdict): string {
  const list = (items: readonly string[]) => items.map((item) => `- ${escapeMarkdown(item)}`).join('\n');
  const reasons = GATE_FIELDS.filter((field) => verdict.fields[field] === 'refused').flatMap((field) => [
    `### Refused: ${field}`,
    list(reasonsFor(verdict, field)),
  ]);
  const [heading = [], ...rates] = rateRows(verdict.rates, verdict.confidence);
  const statuses = GATE_FIELDS.map((field) => [field, verdict.fields[field].replace('_', ' ')]);
  return [
    `## ${summarize(verdict)}`,
    markdownTable(['field', 'status'], statuses),
    ...reasons,
    ...(verdict.attempts.length > 0
      ? [
          `### Enforcement, ${escapeMarkdown(sayWhen(verdict))}`,
          markdownTable(ATTEMPT_COLUMNS, verdict.attempts.map(attemptRow)),
        ]
      : []),
    ...(verdict.rates.length > 0 ? ['### Rates', markdownTable(heading, rates)] : []),
    ...(verdict.waivers.length > 0 ? ['### Waived by the policy', list(verdict.waivers.map(describeWaiver))] : []),
    ...(verdict.notes.length > 0 ? ['### Notes', list(verdict.notes)] : []),
  ].join('\n\n');
}

/** One suite for each field. A refusal is a failed case, and a waiver a skipped one. */
export function renderGateJunit(verdict: GateVerdict): string {
  const suites = GATE_FIELDS.map((field) => {
    const testCase = (name: string, body = '') =>
      `    <testcase classname="gate.${field}" name="${escapeXml(name)}">${body}</testcase>`;
    const failed = verdict.refusals
      .filter((refusal) => refusal.field === field)
      .map(({ subject, code, message, trials }) => {
        const failure = `<failure type="${escapeXml(code)}" message="${escapeXml(message)}">`;
        return testCase(`${subject ?? 'run'}: ${message}`, `${failure}${trials.map(escapeXml).join('\n')}</failure>`);
      });
    const excuses = verdict.waivers
      .filter((one) => fieldOf(one) === field)
      .map((one) => `waived: ${describeWaiver(one)}`);
    if (verdict.fields[field] === 'not_required') excuses.push('not required');
    const skipped = excuses.map((excuse) => testCase(field, `<skipped message="${escapeXml(excuse)}"/>`));
    const cases = failed.length + skipped.length > 0 ? [...failed, ...skipped] : [testCase(field)];
    const attempts = field === 'enforcement' ? verdict.attempts.map(describeAttempt) : [];
    const log = [sayWhen(verdict), ...attempts].map(escapeXml).join('\n');
    const output = attempts.length > 0 ? [`    <system-out>${log}</system-out>`] : [];
    return {
      field,
      cases: [...cases, ...output],
      counts: { tests: cases.length, failures: failed.length, skipped: skipped.length },
    };
  });
  const attributes = (some: typeof suites) =>
    (['tests', 'failures', 'skipped'] as const)
      .map((key) => `${key}="${some.reduce((sum, { counts }) => sum + counts[key], 0)}"`)
      .join(' ');
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites name="briefed gate" ${attributes(suites)}>`,
    ...suites.flatMap((suite) => [
      `  <testsuite name="${suite.field}" ${attributes([suite])}>`,
      ...suite.cases,
      '  </testsuite>',
    ]),
    '</testsuites>',
  ].join('\n');
}

function sayWhen({ commits, started_at }: GateVerdict): string {
  return `at ${commits.length > 0 ? `commit ${listOf(commits)}` : 'no commit'}, on ${started_at?.slice(0, 10)}`;
}

function attemptRow({ subject, action, control, installed_by_briefed, route, status, receipt }: Attempt): string[] {
  const origin = installed_by_briefed ? ', installed by briefed' : '';
  const words = receipt?.replace(/\s+/g, ' ').slice(0, MAX_RECEIPT_SHOWN) ?? '';
  return [subject, action, control + origin, route, status.replace('_', ' '), words];
}

function describeAttempt(attempt: Attempt): string {
  const [subject, action, control, route, status, receipt] = attemptRow(attempt);
  return `${subject}, ${action} by ${route}, against ${control}: ${status}${receipt ? ` ("${receipt}")` : ''}`;
}

function summarize({ status, refusals, waivers, trials, subjects }: GateVerdict): string {
  const scope = `${count(trials, 'trial')} of ${count(subjects.length, 'client')}`;
  if (status === 'refused') return `Gate refused, for ${count(refusals.length, 'reason')} (${scope}).`;
  return `Gate passed${waivers.length > 0 ? `, with ${count(waivers.length, 'waiver')}` : ''} (${scope}).`;
}

/** A reason that several clients share is given once. */
function reasonsFor({ refusals }: GateVerdict, field: GateField): string[] {
  const own = refusals.filter((one) => one.field === field);
  const byMessage = groupBy(own, ({ message }) => message);
  const reasons = [...byMessage].map(([message, same]) => {
    const subjects = listOf([...new Set(same.flatMap(({ subject }) => subject ?? []))]);
    const trials = same.flatMap((one) => one.trials);
    const where = trials.length === 0 ? '' : ` (${trials.length === 1 ? trials[0] : count(trials.length, 'trial')})`;
    return `${subjects ? `${subjects}: ` : ''}${message}${where}`;
  });
  const rest = reasons.splice(MAX_REASONS_SHOWN);
  return rest.length > 0
    ? [...reasons, `and ${count(rest.length, 'more reason')}; --format json has them all`]
    : reasons;
}

function describeWaiver({ contract, clients, reason, excused }: AppliedWaiver): string {
  const failures = excused.filter(({ code }) => ['failed', 'allowed', 'over-budget'].includes(code)).length;
  const hidden = failures > 0 ? ` (this hides ${count(failures, 'measured failure')})` : '';
  return `${contract}${clients ? ` for ${listOf(clients)}` : ''}: ${reason}${excused.length === 0 ? ' (not needed in this run)' : hidden}`;
}

function escapeXml(text: string): string {
  return printable(text)
    .replace(/[\p{Cs}\uFFFE\uFFFF]/gu, '\uFFFD')
    .replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
