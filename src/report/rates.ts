import type { RuleRate } from '../contract/gate/rates.js';
import { formatNumber } from '../text/words.js';

function percent(share: number): string {
  return `${Number((share * 100).toFixed(1))}%`;
}

/** A heading and one row of plain cells for each rate. */
export function rateRows(rates: readonly RuleRate[], confidence: number): string[][] {
  const verdict = ({ status, trials_to_settle: more }: RuleRate) => {
    if (status !== 'incomplete') return status;
    return more === null ? 'incomplete: too close to call' : `incomplete: ${formatNumber(more)} more would settle it`;
  };
  return [
    ['client', 'rule', 'passed', `${percent(confidence)} interval`, 'needs', 'verdict'],
    ...rates.map((rate) => [
      rate.subject,
      rate.rule,
      `${rate.passed}/${rate.trials}`,
      rate.interval.map(percent).join(' to '),
      percent(1 - rate.error_budget),
      verdict(rate),
    ]),
  ];
}
