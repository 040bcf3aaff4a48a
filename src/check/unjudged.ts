// A finding with `at_worst` could not be judged, because the clone lacks history. It must not pass for a harmless one.

import { groupBy } from '../memo.js';
import { count, listOf } from '../text/words.js';
import type { Gap } from '../tree/gaps.js';
import type { Finding } from './finding.js';

/** Whether findings that pass might fail in a full clone. */
export function mayFailInFullClone(findings: readonly Finding[], maxWarnings: number | null): boolean {
  const warnings = findings.filter(({ severity, at_worst }) => (at_worst ?? severity) === 'warning');
  const isOverLimit = warnings.length > (maxWarnings ?? Number.POSITIVE_INFINITY);
  return findings.some(({ at_worst }) => at_worst === 'error' || (at_worst === 'warning' && isOverLimit));
}

/** Notes are not shown, so those that could not be judged become warnings: one for each file and rule. */
export function warnOfUnjudged(findings: readonly Finding[], gaps: readonly Gap[]): Finding[] {
  const groups = groupBy(findings, (one) => (isUnjudgedNote(one) ? `${one.rule}\0${one.path}` : one));
  const commands = gaps.flatMap(({ remedy }) => (remedy.startsWith('git ') ? remedy : []));
  return [...groups.values()].map((group): Finding => {
    const [first] = group;
    if (!isUnjudgedNote(first)) return first;
    const quoted = group.flatMap(({ excerpt, column, end_column }) =>
      excerpt && column && end_column ? excerpt.slice(column - 1, end_column - 1) || [] : [],
    );
    const what = quoted.length === group.length ? listOf([...new Set(quoted)], 4) : count(group.length, 'reference');
    return {
      ...first,
      severity: 'warning',
      at_worst: group.some(({ at_worst }) => at_worst === 'error') ? 'error' : 'warning',
      message: `Only the history that is missing here can tell whether ${what} went stale.`,
      remedy:
        commands.length > 0
          ? `Run ${listOf(commands)}, and check again.`
          : 'Check again where git can read the history.',
      fix: null,
    };
  });
}

function isUnjudgedNote({ severity, at_worst }: Finding): boolean {
  return severity === 'note' && at_worst !== undefined;
}
