import type { Difference } from '../../briefing/compare.js';
import type { ContextDifference } from '../../briefing/compare-context.js';
import type { ContextItem } from '../../briefing/context.js';
import type { Source } from '../../briefing/types.js';
import { sayFault } from '../../lab/fault-words.js';
import type { BisectChange, BisectResult, BisectStep } from '../../probe/bisect.js';
import { printable } from '../../text/printable.js';
import { count, formatNumber, listOf } from '../../text/words.js';
import { say, sentence, type Terminal, table } from '../terminal.js';

export function renderBisect(result: BisectResult, terminal: Terminal): string {
  const { client, from, to, steps, changes } = result;
  const touched = result.target === null ? '' : `, ${result.trigger} of ${result.target}`;
  const blocks = [
    say(
      terminal,
      `${client} ${from} to ${to}, launched in ${result.cwd}${touched}: tried ${steps.length} of ${count(result.releases, 'release')}.`,
    ),
  ];

  if (result.status === 'same')
    blocks.push(
      say(
        terminal,
        'Both ends give the same briefing, so there is nothing to bisect. A change that was undone in between would not show.',
      ),
    );
  for (const change of changes) {
    const rows = table(
      [...change.differences, ...change.context_differences].map((difference) => [
        difference.kind,
        printable(difference.path),
        describeDifference(difference),
      ]),
    );
    blocks.push([sentence(terminal, 'bold', headline(client, change)), ...rows.map((row) => `  ${row}`)].join('\n'));
  }
  if (result.changes_again)
    blocks.push(
      say(terminal, `The briefing changes again after ${changes.at(-1)?.to}. Pass --all to find every change.`),
    );

  const failed = steps.filter(({ fault }) => fault !== null);
  if (failed.length > 0) {
    const title = result.status === 'unknown' ? 'Unknown: an end of the range could not be observed.' : 'Stepped over:';
    blocks.push([title, ...failed.map((step) => say(terminal, describeStep(step), `  ${step.version}  `))].join('\n'));
  }
  return blocks.join('\n\n');
}

function headline(client: string, { from, to, untried }: BisectChange): string {
  if (untried.length === 0) return `The briefing changes in ${client}@${to}. Against ${from}:`;
  return `The briefing changes after ${client}@${from}, in ${listOf([...untried, to], Number.POSITIVE_INFINITY, 'or')}:`;
}

function describeDifference({ kind, before, after }: Difference | ContextDifference): string {
  const when = (source: Source | ContextItem | null) => (source?.phase === 'lazy' ? 'after the touch' : 'at launch');
  const amount = (source: Source | ContextItem | null) =>
    source?.status === 'listed' && !('kind' in source) ? 'its name' : count(source?.included_bytes ?? 0, 'byte');
  if (kind === 'added') return `${amount(after)}, sent ${when(after)}`;
  if (kind === 'removed') return `${amount(before)}, was sent ${when(before)}`;
  if (kind === 'retimed') return `sent ${when(after)}, was ${when(before)}`;
  if (kind === 'reordered') return 'sent in another place';
  return `${amount(after)} of ${formatNumber(after?.bytes ?? 0)} sent, was ${formatNumber(before?.included_bytes ?? 0)}`;
}

function describeStep({ fault }: BisectStep): string {
  if (fault === null) return '';
  const { kind, detail, stderr } = fault;
  return kind === 'install-failed'
    ? `it did not install: ${detail}`
    : sayFault({ kind, detail }) + (stderr && `: ${stderr}`);
}
