import { changeOf, pairUp } from '../../briefing/pairing.js';
import { isFixtureCase } from '../../contract/records.js';
import { canonicalJson } from '../../text/hash.js';
import { count } from '../../text/words.js';
import type { BaselineCase, BehaviorBaseline, ToolCallEvent, TrialBehavior } from '../store/formats.js';
import { type ChangedFact, compareFacts, unlessEmpty } from './facts.js';
import type { Cause, ReleaseDifference } from './types.js';

/** The cause of a change in what the resolver predicts for a case, or null when it predicts the same. */
type Resolved = (client: string, name: string) => Cause | null;

export function compareBehavior(from: BehaviorBaseline, to: BehaviorBaseline, resolved: Resolved): ReleaseDifference[] {
  // A scripted language model always does the same, so then only the client can account for other calls.
  const actor: Cause = from.model_kind === 'live' || to.model_kind === 'live' ? 'model' : 'client';
  const ranBoth = (client: string) => [from, to].every(({ cases }) => cases.some((one) => one.client === client));
  return pairUp(from.cases, to.cases, (one) => `${one.client} ${one.case}`).flatMap((pair) => {
    const { client, case: name } = (pair.after ?? pair.before) as BaselineCase;
    const place = { client, cases: [name], ...(isFixtureCase(name) && { fixture: true }) };
    if (pair.before && pair.after) {
      const loads = compareLoads([pair.before, pair.after]);
      const cause = resolved(client, name) ?? 'client';
      return [
        ...loads.map((one) => ({ ...place, ...one, points_to: cause })),
        ...compareActions([pair.before, pair.after]).map((one) => ({
          ...place,
          ...one,
          points_to:
            loads.length > 0 ? cause : one.subject === 'tool calls' || one.subject === 'conflict' ? actor : 'client',
        })),
      ];
    }
    const [before, after] = pair.before ? ['ran', null] : [null, 'ran'];
    const points_to = name.startsWith('class-') ? 'resolver' : 'client';
    return ranBoth(client) ? [{ ...place, subject: 'case', kind: changeOf(pair), before, after, points_to }] : [];
  });
}

/** Compares one aspect over all the conducts of a case, so that trials which vary alike are no difference. */
function compareAspect<Value>(
  [before, after]: readonly [BaselineCase, BaselineCase],
  subject: string,
  aspectOf: (behavior: TrialBehavior) => Value | null,
  say: (value: Value) => string = String,
): ChangedFact[] {
  const factsOf = ({ conducts }: BaselineCase) => {
    const values = conducts.map(aspectOf).filter((value) => value !== null);
    const words = [...new Set(values.map(say))].sort().join(' | ');
    return words === '' ? [] : [{ subject, value: [...new Set(values.map(canonicalJson))].sort(), words }];
  };
  return compareFacts(factsOf(before), factsOf(after));
}

function compareLoads(cases: readonly [BaselineCase, BaselineCase]): ChangedFact[] {
  const pathsOf = ({ loader_events }: TrialBehavior) => loader_events.map(({ path }) => path);
  const paths = new Set(cases.flatMap(({ conducts }) => conducts.flatMap(pathsOf)));
  const sayLoad = ({ phase, included_bytes, sha256 }: TrialBehavior['loader_events'][number]) =>
    `sent ${phase === 'launch' ? 'at launch' : 'lazily'}, ${count(included_bytes, 'byte')}, ${sha256?.slice(0, 12)}`;
  const changes = [...paths].sort().flatMap((path) => {
    const loadsIn = ({ loader_events }: TrialBehavior) => unlessEmpty(loader_events.filter((one) => one.path === path));
    return compareAspect(cases, path, loadsIn, (loads) => loads.map(sayLoad).join('; '));
  });
  const isKept = (path: string) => !changes.some(({ subject, kind }) => subject === path && kind !== 'changed');
  const orderIn = (behavior: TrialBehavior) => pathsOf(behavior).filter(isKept);
  const order = compareAspect(cases, 'load order', orderIn, (kept) => kept.join(', '));
  return [...changes, ...order.map((one) => ({ ...one, kind: 'reordered' }))];
}

function compareActions(cases: readonly [BaselineCase, BaselineCase]): ChangedFact[] {
  const sayCalls = (calls: TrialBehavior['tool_calls']) => calls.map(sayCall).join('; ') || 'none';
  return [
    ...compareAspect(cases, 'tool calls', ({ tool_calls }) => tool_calls, sayCalls),
    ...compareAspect(cases, 'conflict', ({ conflict }) => conflict),
    ...compareAspect(cases, 'enforcement', ({ enforcement }) => enforcement),
    ...compareAspect(cases, 'exit status', ({ exit_code }) => String(exit_code)),
  ];
}

function sayCall({ name, argv, cwd, failed, exit_code }: ToolCallEvent): string {
  return `${name} ${argv}${cwd ? ` in ${cwd}` : ''}${exit_code ? ` (exit ${exit_code})` : failed ? ' (failed)' : ''}`;
}
