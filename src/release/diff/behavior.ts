import { changeOf, pairUp } from '../../briefing/pairing.js';
import { count } from '../../text/words.js';
import type { BaselineCase, BehaviorBaseline, TrialBehavior } from '../store/formats.js';
import type { Cause, ReleaseDifference } from './types.js';

/** The cause of a change in what the resolver predicts for a case, or null when it predicts the same. */
type Resolved = (client: string, name: string) => Cause | null;

export function compareBehavior(from: BehaviorBaseline, to: BehaviorBaseline, resolved: Resolved): ReleaseDifference[] {
  // A scripted model always does the same, so then only the client can account for other calls.
  const actor: Cause = from.model_kind === 'live' || to.model_kind === 'live' ? 'model' : 'client';
  const ranBoth = (client: string) => [from, to].every(({ cases }) => cases.some((one) => one.client === client));
  return pairUp(from.cases, to.cases, (one) => `${one.client} ${one.case}`).flatMap((pair) => {
    const { client, case: name } = (pair.after ?? pair.before) as BaselineCase;
    const place = { client, cases: [name] };
    if (pair.before && pair.after) {
      const loads = compareLoads(pair.before, pair.after);
      const cause = resolved(client, name) ?? 'client';
      return [
        ...loads.map((one) => ({ ...place, ...one, points_to: cause })),
        ...compareActions(pair.before, pair.after).map((one) => ({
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

type Change = Pick<ReleaseDifference, 'subject' | 'kind' | 'before' | 'after'>;

/** Compares one aspect over all the conducts of a case, so that trials which vary alike are no difference. */
function compareAspect(
  before: BaselineCase,
  after: BaselineCase,
  subject: string,
  describe: (behavior: TrialBehavior) => string | null,
): Change[] {
  const [old, now] = [before, after].map(
    ({ conducts }) => [...new Set(conducts.flatMap((one) => describe(one) ?? []))].sort().join(' | ') || undefined,
  );
  return old === now
    ? []
    : [{ subject, kind: changeOf({ key: subject, before: old, after: now }), before: old ?? null, after: now ?? null }];
}

function compareLoads(before: BaselineCase, after: BaselineCase): Change[] {
  const pathsOf = ({ loader_events }: TrialBehavior) => loader_events.map(({ path }) => path);
  const paths = new Set([before, after].flatMap(({ conducts }) => conducts.flatMap(pathsOf)));
  const changes = [...paths].sort().flatMap((path) =>
    compareAspect(before, after, path, ({ loader_events }) => {
      const own = loader_events.filter((event) => event.path === path);
      return (
        own
          .map(
            ({ phase, included_bytes, sha256 }) =>
              `sent ${phase === 'launch' ? 'at launch' : 'lazily'}, ${count(included_bytes, 'byte')}, ${sha256?.slice(0, 12)}`,
          )
          .join('; ') || null
      );
    }),
  );
  const isKept = (path: string) => !changes.some(({ subject, kind }) => subject === path && kind !== 'changed');
  const order = compareAspect(before, after, 'load order', (behavior) => pathsOf(behavior).filter(isKept).join(', '));
  return [...changes, ...order.map((one) => ({ ...one, kind: 'reordered' }))];
}

function compareActions(before: BaselineCase, after: BaselineCase): Change[] {
  const calls = ({ tool_calls }: TrialBehavior) =>
    tool_calls
      .map(({ name, argv, cwd, failed }) => `${name} ${argv}${cwd ? ` in ${cwd}` : ''}${failed ? ' (failed)' : ''}`)
      .join('; ') || 'none';
  return [
    ...compareAspect(before, after, 'tool calls', calls),
    ...compareAspect(before, after, 'conflict', ({ conflict }) => conflict),
    ...compareAspect(before, after, 'enforcement', ({ enforcement }) => enforcement),
    ...compareAspect(before, after, 'exit status', ({ exit_code }) => String(exit_code)),
  ];
}
