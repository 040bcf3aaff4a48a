import { type Assumption, describeAssumed } from '../../predict/assumptions.js';
import { listOf } from '../../text/words.js';
import type { Traced } from '../collect.js';
import { atKey } from '../manifest-faults.js';
import type { Fault, Rule, RuleContext } from '../rule.js';

export const assumedSettingRule: Rule<'assumed-setting'> = {
  id: 'assumed-setting',
  severity: 'warning',
  summary: 'An error that only a setting in the manifest clears',
  quotesNothing: true,
};

/** `cleared` is an error that the client has without its `assumptions`. */
export function describeCleared(
  context: RuleContext,
  assumptions: readonly [Assumption, ...Assumption[]],
  cleared: Traced,
): Fault<'assumed-setting'> {
  const { rule, path, line, message } = cleared.finding;
  const [{ client, setting }] = assumptions;
  const steps = assumptions.map(({ setting, shared }) =>
    shared
      ? `Set ${shared.key} in ${shared.path}, which the client reads.`
      : `No file in the repository can set ${setting}, so make sure that every user has, or mend the error.`,
  );
  return {
    ...atKey(context, 'clients', client, 'settings', setting),
    client,
    subject: `${client} ${rule} ${path} ${cleared.subject}`,
    extent: cleared.extent,
    message: (who) =>
      `Only the manifest sets ${listOf(assumptions.map(describeAssumed))} for ${who}. A user who has not set that gets ${rule} in ${path}:${line}: ${message}`,
    remedy: steps.join(' '),
  };
}
