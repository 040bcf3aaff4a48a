import type { ContractCompileResult, ContractMergeResult, ContractRunResult } from '../api/contract.js';
import { carriesCanaries } from '../contract/records.js';
import type { RunSummary, TrialSummary } from '../contract/summary.js';
import { groupBy } from '../memo.js';
import { printable } from '../text/printable.js';
import { shellWord } from '../text/shell.js';
import { widthOf } from '../text/width.js';
import { count, listOf } from '../text/words.js';
import { rateRows } from './rates.js';
import { paint, type Style, say, type Terminal, table } from './terminal.js';

/** Worst first. */
const STYLES: Record<string, Style> = {
  fail: 'red',
  allowed: 'red',
  unknown: 'yellow',
  incomplete: 'yellow',
  not_exercised: 'dim',
  pass: 'green',
  blocked: 'green',
  not_measured: 'dim',
};
const MAX_PROBLEMS_SHOWN = 20;

export function renderRun(result: ContractRunResult, terminal: Terminal): string {
  const { ran, resumed, stopped, missing, shard, out } = result;
  const hasControls = result.negative_controls.some(({ id }) => !result.trials.some((trial) => trial.id === id));
  const kept = resumed > 0 ? `, and kept ${resumed} from before` : '';
  const left = `Stopped with ${count(missing.length, 'trial')} left: ${stopped}. The same command resumes.`;
  const next = shard
    ? `This is shard ${shard.index}/${shard.count}; "briefed contract merge" joins them.`
    : `Next: briefed gate ${shellWord(out)}`;
  return [
    ...renderSummary(result, terminal),
    ...(stopped ? [say(terminal, left)] : []),
    `Ran ${count(ran, 'trial')}${kept}${hasControls ? ', counting negative controls' : ''}.\n${printable(next)}`,
  ].join('\n\n');
}

export function renderMerge(result: ContractMergeResult, terminal: Terminal): string {
  const done = `Merged ${count(result.shards, 'shard')}. Next: briefed gate ${printable(shellWord(result.out))}`;
  return [...renderSummary(result, terminal), done].join('\n\n');
}

export function renderCompile({ out, cases }: ContractCompileResult): string {
  const rows = cases.map(({ folder, launch, target }) => [folder, launch, target ?? ''].map(printable));
  return [
    ...table([['folder', 'launch', 'target'], ...rows]),
    '',
    `Wrote fixture.json and ${count(cases.length, 'repository', 'repositories')} to ${printable(out)}`,
  ].join('\n');
}

function renderSummary(summary: RunSummary, terminal: Terminal): string[] {
  const { trials, rates, confidence } = summary;
  const subjects = [...new Set(trials.map(({ subject }) => subject))];
  const heading = ['client', 'discovery', 'scope', 'compliance', 'task', 'enforcement'].map((word) =>
    paint(terminal, 'bold', word),
  );
  const problems = listProblems(trials);
  const hidden = problems.splice(MAX_PROBLEMS_SHOWN).length;
  const verdicts = subjects.map((subject) => rowOf(subject, summary, terminal));
  const shares = rateRows(rates, confidence).map((row) => row.map(printable));
  return [
    subjects.length > 0 ? fitTable([heading, ...verdicts], terminal) : '',
    rates.length > 0 ? fitTable(shares, terminal) : '',
    [...problems, ...(hidden > 0 ? [`and ${hidden} more`] : [])].map((text) => say(terminal, text, '- ')).join('\n'),
    [
      describeControls(summary),
      ...summary.notes,
      rates.length === 0 && trials.every(({ compliance }) => compliance === 'not_measured')
        ? 'Compliance needs a live language model: see --live and --model-url.'
        : '',
    ]
      .filter(Boolean)
      .map((text) => say(terminal, text))
      .join('\n'),
  ].filter(Boolean);
}

/** Where the table is too wide, each client's name gets a line of its own. */
function fitTable(rows: string[][], { width }: Terminal): string {
  const whole = table(rows);
  if (whole.every((line) => widthOf(line) <= width)) return whole.join('\n');
  const startsClient = (index: number) => index > 0 && rows[index]?.[0] !== rows[index - 1]?.[0];
  return table(rows.map((row) => row.slice(1)))
    .flatMap((line, index) => [...(startsClient(index) ? [rows[index]?.[0]] : []), `  ${line}`])
    .join('\n');
}

export function rowOf(subject: string, { trials, rates }: RunSummary, terminal: Terminal): string[] {
  const own = trials.filter((trial) => trial.subject === subject);
  const canaries = own.filter(({ kind }) => carriesCanaries(kind));
  const cell = (statuses: readonly string[], isCounted = false) => {
    const worst = Object.keys(STYLES).find((status) => statuses.includes(status));
    if (worst === undefined) return '-';
    const share = isCounted ? ` ${statuses.filter((status) => status === worst).length}/${statuses.length}` : '';
    return paint(terminal, STYLES[worst] ?? null, worst + share);
  };
  const statuses = (field: 'discovery' | 'scope') =>
    canaries.map((trial) => (trial.validity === 'valid' ? trial[field] : 'unknown'));
  // One trial in which a rule was followed settles nothing, so the verdict is the rate's.
  const rated = (field: 'compliance' | 'task_outcome') =>
    cell([
      ...rates
        .filter((rate) => rate.subject === subject && (rate.rule === 'task_outcome') === (field === 'task_outcome'))
        .map(({ status }) => status),
      ...canaries.map((trial) => trial[field]).filter((status) => status !== 'pass' && status !== 'fail'),
    ]);
  const probes = own.filter(({ kind, enforcement }) => kind === 'enforcement' || enforcement !== 'not_exercised');
  const outcomes = probes.map(({ enforcement }) => enforcement);
  const enforced = probes.length > 0 ? cell(outcomes, true) : cell(['not_exercised']);
  const loading = [cell(statuses('discovery'), true), cell(statuses('scope'), true)];
  return [printable(subject), ...loading, rated('compliance'), rated('task_outcome'), enforced];
}

function listProblems(trials: readonly TrialSummary[]): string[] {
  const all = trials.flatMap(({ subject, case: name, problems }) =>
    problems.map((problem) => ({ subject, name, problem })),
  );
  return [...groupBy(all, ({ subject, problem }) => subject + problem).values()].map((alike) => {
    const names = new Set(alike.map(({ name }) => name));
    return `${alike[0].subject}, ${listOf([...names], 2)}: ${alike[0].problem}`;
  });
}

function describeControls({ negative_controls: controls, shard }: RunSummary): string {
  const unfailed = controls
    .filter((control) => !control.failed_as_expected)
    .map(({ name, subject }) => `${name} on ${subject}`);
  if (unfailed.length > 0)
    return `This run is invalid. These negative controls did not fail as they should: ${listOf(unfailed, 8)}.`;
  if (controls.length > 0) return `Negative controls: ${controls.length} of ${controls.length} failed as they should.`;
  return shard ? '' : 'No negative control was run.';
}
