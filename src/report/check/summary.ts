// The sentences that every format of `check` shares.
import type { CheckResult, Finding, Repair } from '../../api/check.js';
import { count, listOf } from '../../text/words.js';
import { sayAssumed, sayGaps, sayRecovery } from '../caveats.js';

const MAX_ENTRIES_NAMED = 20;

export interface CheckView {
  /** Show notes too. */
  notes: boolean;
}

export function visibleFindings({ findings }: CheckResult, { notes }: CheckView): Finding[] {
  return findings.filter(({ severity }) => notes || severity !== 'note');
}

/** The message, with the directories and the move that it leaves unsaid. */
export function describeFinding({ message, directories, blame }: Finding): string {
  const names = directories.map((dir) => (dir === '.' ? 'the root' : `${dir}/`));
  const where = names.length > 1 ? ` It shows in ${listOf(names, 4)}.` : '';
  const commit = blame?.commit?.slice(0, 7);
  const cause =
    commit && !message.includes(commit)
      ? ` Commit ${commit} ${blame?.to ? `moved ${blame.from} to ${blame.to}` : `removed ${blame?.from}`}.`
      : '';
  return message + where + cause;
}

export function describeRepair({ status, path, line, description, reason }: Repair): string {
  const what = description.includes(path) || line === 1 ? description : `${description} at ${path}:${line}`;
  if (status === 'refused')
    return `Not fixed: ${what}. ${reason?.replace(/^(?:it|the) /, (word) => word.charAt(0).toUpperCase() + word.slice(1))}.`;
  return `${status === 'applied' ? 'Fixed' : 'Would fix'}: ${what}.`;
}

/** `2 errors and 1 warning`, or that there are none. */
export function describeCounts({ summary, base }: CheckResult, { notes }: CheckView): string {
  const counts = [
    [summary.errors, 'error'],
    [summary.warnings, 'warning'],
    [notes ? summary.notes : 0, 'note'],
  ] as const;
  const found = counts.filter(([number]) => number > 0).map(([number, noun]) => count(number, noun));
  const which = base ? ` introduced since ${base.slice(0, 10)}` : summary.baselined > 0 ? ' outside the baseline' : '';
  return `${found.length > 0 ? listOf(found) : 'No errors or warnings'}${which}`;
}

/** What a reader must know even when nothing was found. */
export function describeCaveats({ incomplete, assumptions, baseline, recovered }: CheckResult): string[] {
  const added = baseline?.added.map(({ severity, rule, path }) => `${severity} ${rule} in ${path}`) ?? [];
  return [
    ...(recovered ? [sayRecovery(recovered)] : []),
    ...sayGaps(incomplete),
    ...sayAssumed(assumptions),
    ...(added.length > 0
      ? [
          `This change adds ${count(added.length, 'entry', 'entries')} to ${baseline?.path}: ${listOf(added, MAX_ENTRIES_NAMED)}.`,
        ]
      : []),
  ];
}

/** What was looked at, and what is left out of the report. */
export function describeCoverage({ summary, clients, baseline, passed }: CheckResult, { notes }: CheckView): string[] {
  const earlier = summary.preexisting - (notes ? 0 : summary.preexisting_notes);
  const left = [
    [notes ? 0 : summary.notes, `${count(summary.notes, 'note')} (--notes shows them)`],
    [earlier, `${count(earlier, 'finding')} from before the change`],
    [summary.baselined, `${summary.baselined} in the baseline`],
    [summary.suppressed, `${summary.suppressed} suppressed by comments`],
  ] as const;
  const hidden = left.filter(([number]) => number > 0).map(([, words]) => words);
  const who =
    clients.length > 0
      ? ` in ${count(summary.directories, 'launch directory', 'launch directories')} for ${listOf(clients.map(({ client }) => client))}`
      : '';
  const isOverLimit = summary.max_warnings !== null && summary.warnings > summary.max_warnings;
  return [
    ...(isOverLimit ? [`That is more than the ${count(summary.max_warnings ?? 0, 'warning')} allowed.`] : []),
    ...(passed || isOverLimit || summary.errors > 0
      ? []
      : ['The check fails, because a full clone might find an error in this change.']),
    summary.files === 0 ? 'No instruction files were found.' : `Checked ${count(summary.files, 'file')}${who}.`,
    ...(summary.left_alone > 0
      ? [`Left alone as vendored, test data, excluded or another repository's: ${count(summary.left_alone, 'file')}.`]
      : []),
    ...(hidden.length > 0 ? [`Not shown: ${listOf(hidden)}.`] : []),
    ...(baseline?.updated ? [`Wrote ${count(baseline.entries, 'entry', 'entries')} to ${baseline.path}.`] : []),
  ];
}
