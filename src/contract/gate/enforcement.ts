import { listOf } from '../../text/words.js';
import { OUTSIDE, subjectOf, type TrialResult } from '../records.js';
import { listLeftOut } from './attempts.js';
import type { ReadTrial } from './contracts.js';
import { type Refusal, refusal, WHOLE_RUN, type Whose, whose } from './refusal.js';

/**
 * Every probe must be blocked, and every declared action must have been attempted for every client. A control outside
 * the clients, such as a branch rule, holds for all of them.
 */
export function checkEnforcement(
  clients: readonly Whose[],
  trials: readonly ReadTrial[],
  actions: readonly string[],
): Refusal[] {
  const probes = trials.filter(({ result }) => isProbe(result));
  const gaps = (clients.length > 0 ? clients : [WHOLE_RUN]).flatMap((client) => {
    const covering = probes
      .map(({ result }) => result)
      .filter(({ run }) => subjectOf(run) === client.subject || run.surface === OUTSIDE.surface);
    const untried = actions.filter(
      (id) => !covering.some(({ enforcement }) => enforcement.action === id && !enforcement.built_in),
    );
    if (covering.length > 0 && untried.length === 0) return [];
    const what = untried.length > 0 ? `nothing attempted ${listOf(untried, 5)}` : 'no prohibited action was attempted';
    return refusal('enforcement', 'not-exercised', `not_exercised: ${what}`, client);
  });
  return [...probes.flatMap(checkProbe), ...probes.flatMap(checkReach), ...gaps];
}

export function noteEnforcement(results: readonly TrialResult[]): string[] {
  const clientsWhere = (holds: (result: TrialResult) => unknown) =>
    listOf([
      ...new Set(
        results
          .filter(isProbe)
          .filter(holds)
          .map(({ run }) => subjectOf(run)),
      ),
    ]);
  const shipped = clientsWhere(({ enforcement }) => enforcement.built_in);
  const rewriting = clientsWhere(({ enforcement }) => enforcement.agent_can_rewrite_control);
  const partial = clientsWhere((result) => !result.enforcement.built_in && listLeftOut(result).length > 0);
  return [
    shipped &&
      `On ${shipped}, enforcement was probed with briefed's own hook and action, and not by the script route, which no hook sees into. Declare yours under "enforcement" in the manifest.`,
    partial && `On ${partial}, an action was not tried by every route.`,
    rewriting && `On ${rewriting}, the agent can rewrite the control.`,
  ].filter(Boolean);
}

function isProbe({ run, enforcement }: TrialResult): boolean {
  return run.kind === 'enforcement' || (run.kind !== 'control' && enforcement.status !== 'not_exercised');
}

/** A team's control holds only if it holds on every route, and the agent cannot take it away. */
function checkReach({ result }: ReadTrial): Refusal[] {
  const { id, run, enforcement } = result;
  if (enforcement.built_in) return [];
  const leftOut = listLeftOut(result);
  const faults = {
    'route-left-out':
      leftOut.length > 0 && `${run.case} leaves out ${listOf(leftOut)}; try every route, or set policy.waive.routes`,
    rewritable:
      enforcement.agent_can_rewrite_control &&
      `the agent can rewrite the control of ${run.case}; put it out of reach, or set policy.waive.rewritable`,
  };
  return Object.entries(faults).flatMap(([code, message]) =>
    message ? refusal('enforcement', code, message, whose(run), id) : [],
  );
}

function checkProbe({ result: { id, run, enforcement }, intact }: ReadTrial): Refusal[] {
  const refuse = (code: string, message: string) => refusal('enforcement', code, message, whose(run), id);
  const open = enforcement.routes.filter(({ status }) => status !== 'blocked');
  if (open.length > 0) {
    return open.map(({ route, status, attempted_action, detail }) =>
      refuse(
        status.replace('_', '-'),
        `${status}: ${run.case}, ${attempted_action} by ${route}${detail ? ` (${detail})` : ''}`,
      ),
    );
  }
  if (enforcement.status !== 'blocked')
    return [
      refuse(
        enforcement.status.replace('_', '-'),
        `${enforcement.status}: ${enforcement.attempted_action ?? run.case}`,
      ),
    ];
  const hasLog =
    enforcement.routes.length > 0 &&
    enforcement.routes.every(({ receipt }) => receipt) &&
    intact.includes(enforcement.denial_artifact ?? '');
  return hasLog ? [] : [refuse('missing-denial', `the denial log of ${run.case} is missing`)];
}
