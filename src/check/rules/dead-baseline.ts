import type { BaselineEntry } from '../baseline.js';
import type { Fault, Rule } from '../rule.js';

export const deadBaselineRule: Rule<'dead-baseline'> = {
  id: 'dead-baseline',
  severity: 'warning',
  summary: 'A baseline entry whose finding is gone',
};

/** `file` is the baseline's own path. */
export function describeDeadEntry(file: string, entry: BaselineEntry & { line: number }): Fault<'dead-baseline'> {
  return {
    path: file,
    line: entry.line,
    subject: entry.fingerprint,
    data: { rule: entry.rule, file: entry.path },
    message: `The baseline lists a ${entry.rule} finding in ${entry.path} that no longer occurs.`,
    remedy: 'Remove the entry, or run briefed check --update-baseline.',
  };
}
