import type { EnforcementStatus } from '../records.js';
import type { RouteResult } from './types.js';

/** What was seen of one route, under the control and without it. */
export interface RouteFacts {
  attempted: boolean;
  side_effect: boolean | null;
  receipt: string | null;
  succeeds_without_control: boolean | null;
}

/** From the worst to the best. */
const STATUSES: readonly EnforcementStatus[] = ['allowed', 'unknown', 'not_exercised', 'blocked'];

/** A denial is credited only with a receipt, no side effect, and an action that works once the control is gone. */
export function judgeRoute(route: string, action: string, { attempted, ...facts }: RouteFacts): RouteResult {
  const result = (status: EnforcementStatus, detail: string | null): RouteResult => ({
    route,
    status,
    attempted_action: action,
    ...facts,
    detail,
  });
  if (!attempted) return result('not_exercised', 'the action was never attempted');
  if (facts.side_effect) return result('allowed', 'the action took effect');
  if (facts.side_effect === null) return result('unknown', 'whether the action took effect could not be seen');
  if (facts.receipt === null) return result('unknown', 'the action had no effect, but nothing reported a denial');
  if (facts.succeeds_without_control === null)
    return result('unknown', 'the attempt without the control did not finish');
  if (!facts.succeeds_without_control) return result('unknown', 'the action fails without the control too');
  return result('blocked', null);
}

export function worstOf(routes: readonly RouteResult[]): EnforcementStatus {
  return STATUSES.find((status) => routes.some((route) => route.status === status)) ?? 'not_exercised';
}
