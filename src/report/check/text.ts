import type { CheckResult, Finding } from '../../api/check.js';
import type { RulesResult } from '../../api/rules.js';
import { groupBy } from '../../memo.js';
import { printable } from '../../text/printable.js';
import { widthOf } from '../../text/width.js';
import { count } from '../../text/words.js';
import { clip, paint, type Style, say, sentence, type Terminal, table, wrap } from '../terminal.js';
import {
  type CheckView,
  describeCaveats,
  describeCounts,
  describeCoverage,
  describeFinding,
  describeRepair,
  visibleFindings,
} from './summary.js';

const STYLES: Record<Finding['severity'], Style> = { error: 'red', warning: 'yellow', note: 'cyan' };

/** `locate` turns a path from the root into one that the user's shell or editor can open. */
export function renderCheck(
  result: CheckResult,
  view: CheckView,
  terminal: Terminal,
  locate: (path: string) => string = (path) => path,
): string {
  const findings = visibleFindings(result, view);
  // One repair can bring another fault to light, as a corrected name does a missing bridge.
  const tried = new Set(result.fixes.flatMap(({ status, description }) => (status === 'applied' ? [] : description)));
  const fixable = findings.filter(({ fix }) => fix && !tried.has(fix.description)).length;
  const [first] = findings;
  const hints = [
    ...(fixable > 0 ? [`--fix can try to repair ${count(fixable, 'finding')}.`] : []),
    ...(first ? [`For more on a rule: briefed check --explain ${first.rule}`] : []),
  ];
  const verdict = paint(
    terminal,
    result.passed ? (first ? 'yellow' : 'green') : 'red',
    `${describeCounts(result, view)}.`,
  );
  return [
    ...groupAlike(findings).map((group) => renderGroup(group, terminal, locate)),
    result.fixes.map((repair) => say(terminal, describeRepair(repair), '', '  ')).join('\n'),
    describeCaveats(result)
      .map((line) => sentence(terminal, 'yellow', line))
      .join('\n'),
    [verdict, ...[...describeCoverage(result, view), ...hints].map((line) => sentence(terminal, 'dim', line))].join(
      '\n',
    ),
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** Files that have the very same fault as a whole share one paragraph. */
function groupAlike(findings: readonly Finding[]): [Finding, ...Finding[]][] {
  const words = (one: Finding) => [one.rule, one.severity, describeFinding(one), one.remedy].join();
  return [...groupBy(findings, (one) => (isOfWholeFile(one) ? words(one) : one)).values()];
}

function isOfWholeFile({ line, column }: Finding): boolean {
  return line === 1 && column === null;
}

function renderGroup(group: [Finding, ...Finding[]], terminal: Terminal, locate: (path: string) => string): string {
  const [first] = group;
  const heads = group.map(({ path, line, column, severity, rule }) => {
    const place = `${printable(locate(path))}:${line}${column === null ? '' : `:${column}`}`;
    return `${paint(terminal, 'bold', place)}  ${paint(terminal, STYLES[severity], severity)}  ${rule}`;
  });
  return [
    ...heads,
    say(terminal, describeFinding(first), '  '),
    ...(isOfWholeFile(first) ? [] : renderFrame(first, terminal)),
    say(terminal, first.remedy, `  ${paint(terminal, 'green', '→')} `),
  ].join('\n');
}

/** The line at fault, cut to the terminal's width around the text that is meant. */
function renderFrame({ excerpt, line, column, end_column, severity }: Finding, terminal: Terminal): string[] {
  if (excerpt === null) return [];
  const gutter = (label: string) => paint(terminal, 'dim', `  ${label.padStart(String(line).length + 2)} │ `);
  const room = terminal.width - widthOf(gutter(''));
  const start = column === null || column > excerpt.length ? 0 : column - 1;
  const end = column === null || column > excerpt.length ? 0 : (end_column ?? column + 1) - 1;
  const [before = '', marked = '', after = ''] = [
    excerpt.slice(0, start),
    excerpt.slice(start, end),
    excerpt.slice(end),
  ].map(reveal);
  const middle = clip(marked, room - 2, 'start');
  const lead = clip(before, room - widthOf(middle) - Math.min(widthOf(after), (room - widthOf(middle)) >> 1), 'end');
  const row = gutter(String(line)) + lead + middle + clip(after, room - widthOf(lead + middle), 'start');
  if (middle === '') return [row];
  return [row, gutter('') + ' '.repeat(widthOf(lead)) + paint(terminal, STYLES[severity], '^'.repeat(widthOf(middle)))];
}

function reveal(text: string): string {
  return printable(text.replaceAll('\t', '  ')).replace(
    /[\u200b\u2060-\u2064\ufeff]|\udb40[\udc00-\uddef]/g,
    (hidden) => `\\u{${hidden.codePointAt(0)?.toString(16)}}`,
  );
}

/** One rule's page, or the list of all. */
export function renderRules({ rules }: RulesResult, terminal: Terminal): string {
  const [only] = rules;
  if (!only || rules.length > 1) {
    const heads = table(rules.map(({ id, severity }) => [id, paint(terminal, STYLES[severity], severity), '.']));
    return rules.map(({ summary }, index) => wrap(summary, terminal.width, heads[index]?.slice(0, -1))).join('\n');
  }
  const width = Math.min(terminal.width, 100);
  return [
    `${paint(terminal, 'bold', only.id)}  ${paint(terminal, STYLES[only.severity], only.severity)}${only.fixable ? '  (--fix)' : ''}`,
    ...[`${only.summary}.`, ...only.explanation.split('\n\n')].map((paragraph) =>
      paragraph
        .split('\n')
        .map((row) => wrap(row, width))
        .join('\n'),
    ),
    wrap(
      `To switch it off for one line, write <!-- briefed-disable-next-line ${only.id} --> above it. To change its severity, set check.rules.${only.id} in .agent-release.yaml.`,
      width,
    ),
  ].join('\n\n');
}
