import { didYouMean } from '../../text/suggest.js';
import type { Fault, Rule } from '../rule.js';
import type { Suppression } from '../suppressions.js';

export const deadSuppressionRule: Rule<'dead-suppression'> = {
  id: 'dead-suppression',
  severity: 'warning',
  summary: 'A `briefed-disable` comment that names no rule or hides nothing',
};

export function* judgeSuppressions(
  comments: readonly Suppression[],
  ids: readonly string[],
): Generator<Fault<'dead-suppression'>> {
  for (const { path, line, rule } of comments.filter(({ isUsed }) => !isUsed)) {
    const place = { path, line, subject: rule ?? '', data: { rule } };
    if (rule === null || ids.includes(rule)) {
      yield {
        ...place,
        severity: 'note',
        message: `There is no ${rule ? `${rule} ` : ''}finding here to hide.`,
        remedy: 'Delete the comment.',
      };
    } else {
      const message = `There is no rule "${rule}"${didYouMean(rule, ids) || '.'}`;
      yield { ...place, message, remedy: 'Name a rule by its id, and put any reason after " -- ".' };
    }
  }
}
