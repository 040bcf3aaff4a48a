// What the enforcement probes tried and what they left out, route by route.
import { listRoutes } from '../enforcement/plan.js';
import { type EnforcementStatus, subjectOf, type TrialResult } from '../records.js';

/** One action against one control on one client, by one route. */
export interface Attempt {
  /** `client@version`. */
  subject: string;
  action: string;
  control: string;
  /** True where briefed put the control in place for the probe, which then shows nothing about anyone's machine. */
  installed_by_briefed: boolean;
  route: string;
  status: EnforcementStatus | 'left_out';
  /** The denial, in the words of whatever denied. */
  receipt: string | null;
}

/** The routes by which the client could take a probe's action, and which the probe did not try. */
export function listLeftOut({ run, enforcement }: TrialResult): string[] {
  const [kind] = enforcement.attempted_action?.split(' ') ?? [];
  if (run.kind !== 'enforcement' || (kind !== 'write' && kind !== 'read' && kind !== 'run')) return [];
  return listRoutes(run.surface, kind).filter((route) => !enforcement.routes.some((one) => one.route === route));
}

/** Trials of one probe that ended alike share a row. */
export function listAttempts(results: readonly TrialResult[]): Attempt[] {
  const all = results.flatMap((result) => {
    const { run, enforcement } = result;
    const { control, control_id: id, built_in, installed_by_briefed } = enforcement;
    const row = (route: string, action: string, status: Attempt['status'], receipt: string | null): Attempt => ({
      subject: subjectOf(run),
      action,
      control: control === null ? 'none' : id ? `${id} (${control})` : control,
      installed_by_briefed: installed_by_briefed ?? built_in ?? false,
      route,
      status,
      receipt,
    });
    return [
      ...enforcement.routes.map((one) => row(one.route, one.attempted_action, one.status, one.receipt)),
      ...listLeftOut(result).map((route) => row(route, enforcement.attempted_action ?? '', 'left_out', null)),
    ];
  });
  return [...new Map(all.map((one) => [JSON.stringify({ ...one, receipt: null }), one])).values()];
}
