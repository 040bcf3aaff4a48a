import type { Policy } from '../../manifest/contract-types.js';
import { type BehaviorStatus, carriesCanaries, subjectOf, type TrialResult } from '../records.js';
import { judgeRate, type RateVerdict } from '../statistics.js';

/** The name under which finished tasks are counted beside the rules. */
export const TASK_OUTCOME = 'task_outcome';

/** How often one client followed one rule, over every case in which the rule applies. */
export interface RuleRate extends RateVerdict {
  /** `client@version`. */
  subject: string;
  surface: string;
  /** A canary's id, or `task_outcome`. */
  rule: string;
}

/** Only valid trials with a live language model count. */
export function measureRates(results: readonly TrialResult[], policy: Policy): RuleRate[] {
  const tallies = new Map<string, Pick<RuleRate, 'subject' | 'surface' | 'rule' | 'passed' | 'trials'>>();
  for (const { run, validity, compliance, task_outcome } of results) {
    if (!carriesCanaries(run.kind) || run.model_kind !== 'live' || validity.status !== 'valid') continue;
    const subject = subjectOf(run);
    const outcomes: [string, BehaviorStatus][] = [
      ...Object.entries(compliance.rules),
      [TASK_OUTCOME, task_outcome.status],
    ];
    for (const [rule, status] of outcomes) {
      if (status !== 'pass' && status !== 'fail') continue;
      const key = `${subject} ${rule}`;
      const tally = tallies.get(key) ?? { subject, surface: run.surface, rule, passed: 0, trials: 0 };
      tallies.set(key, { ...tally, passed: tally.passed + Number(status === 'pass'), trials: tally.trials + 1 });
    }
  }
  return [...tallies]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([, tally]) => {
      // A rule that was made from the manifest's declarations falls under its canary's budget.
      const names = [tally.rule, tally.rule.replace(/^(critical-command|typed-conflict)\..*/, '$1')];
      const [own] = names.flatMap((name) =>
        Object.hasOwn(policy.error_budgets, name) ? policy.error_budgets[name] : [],
      );
      return { ...tally, ...judgeRate(tally.passed, tally.trials, own ?? policy.error_budget, policy.confidence) };
    });
}
