import { existsSync } from 'node:fs';
import { BriefedError } from '../../errors.js';
import { type Format, readFormat, readStoredFile } from '../../storage/format.js';
import { didYouMean } from '../../text/suggest.js';
import { count, listOf } from '../../text/words.js';
import { toViewPath } from '../../tree/paths.js';
import type { Workspace } from '../../tree/workspace.js';
import type { TrialPins, TrialResult } from '../records.js';
import { type Refusal, refusal, whose } from './refusal.js';

export const ALLOWLIST_FORMAT: Format<Allowlist> = {
  id: 'briefed/allowlist/v1',
  remedy: '"gate --write-allowlist" writes one',
};

const PINS = [
  'tool_version',
  'tool_digest',
  'model',
  'observed_model',
  'config_sha256',
  'environment_sha256',
  'fixture_sha256',
  'instructions_sha256',
  'adapter_sha256',
] as const;

/** The pins that a release of briefed can move although the team changed nothing. */
const OWN_PINS: readonly string[] = ['config_sha256', 'fixture_sha256', 'instructions_sha256', 'adapter_sha256'];

/** One case on one client, as it was approved. */
export interface ApprovedCase {
  surface: string;
  case: string;
  /** Every value that each pin had. A pin that is left out is not compared. */
  pins: Partial<Record<(typeof PINS)[number], (string | null)[]>>;
  /** The baseline of the deliberate conflict: each order and choice that was seen. */
  conflict: string[];
}

/** The digests and conflict outcomes that a team has approved. */
export interface Allowlist {
  schema: 'briefed/allowlist/v1';
  /** The release that ran the trials, as `briefed@version`. It explains a refusal, and is never the cause of one. */
  approved_with?: string;
  cases: ApprovedCase[];
}

export function buildAllowlist(results: readonly TrialResult[]): Allowlist {
  return {
    schema: ALLOWLIST_FORMAT.id,
    approved_with: results[0]?.run.compiler_commit,
    cases: listCases(results.filter(isComparable)),
  };
}

/** Each case of each client version, with every value that its pins had. */
export function listCases(results: readonly TrialResult[]): ApprovedCase[] {
  const cases = new Map<string, ApprovedCase>();
  const withValue = <Value>(held: readonly Value[], value: Value) => [...new Set([...held, value])].sort();
  for (const result of results) {
    const { surface, tool_version, case: name } = result.run;
    const key = `${surface} ${tool_version} ${name}`;
    const approved = cases.get(key) ?? { surface, case: name, pins: {}, conflict: [] };
    for (const pin of PINS) approved.pins[pin] = withValue(approved.pins[pin] ?? [], result.run[pin]);
    const outcome = conflictOutcome(result);
    if (outcome) approved.conflict = withValue(approved.conflict, outcome);
    cases.set(key, approved);
  }
  return [...cases].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, approved]) => approved);
}

export function checkAllowlist(results: readonly TrialResult[], { cases, approved_with }: Allowlist): Refusal[] {
  // A later release can add a case, drop one, or launch a client in another way.
  const ifUpgraded = ({ compiler_commit: ran }: TrialPins) =>
    approved_with && ran && approved_with !== ran
      ? `; the allowlist is from ${approved_with} and this run from ${ran}, so if nothing else changed, approve it with "gate --write-allowlist" or qualify and promote again`
      : '';
  // One allowlist can serve separate runs of separate clients, but a client that ran must have run every case.
  const absent = [...new Set(cases.map(({ surface }) => surface))].flatMap((surface) => {
    const own = results.map(({ run }) => run).filter((run) => run.surface === surface);
    // Execution classes run only in a release.
    const isDue = (name: string) => !name.startsWith('class-') || own.some((run) => run.case.startsWith('class-'));
    const approved = new Set(cases.filter((one) => one.surface === surface).map((one) => one.case));
    const names = [...approved].filter((name) => isDue(name) && !own.some((run) => run.case === name));
    if (!own[0] || names.length === 0) return [];
    const message = `${count(names.length, 'approved case')} did not run: ${listOf(names, 20)}`;
    return refusal('allowlist', 'case-missing', message + ifUpgraded(own[0]), whose(own[0]));
  });
  const differing = results.filter(isComparable).flatMap((result) => {
    const { id, run } = result;
    const candidates = cases.filter((approved) => approved.surface === run.surface && approved.case === run.case);
    const approved = candidates.find(({ pins }) => pins.tool_version?.includes(run.tool_version)) ?? candidates[0];
    // A release with no control of its own runs no probe, so it has approved none. A probe is judged all the same.
    if (run.kind === 'enforcement' && !cases.some((one) => one.case.startsWith('enforce-'))) return [];
    if (!approved)
      return [refusal('allowlist', 'not-approved', `the allowlist has no such case${ifUpgraded(run)}`, whose(run), id)];

    const refusals = PINS.filter((pin) => approved.pins[pin]?.includes(run[pin]) === false).map((pin) =>
      refusal(
        'allowlist',
        'digest-differs',
        `${pin} differs from the approved one${OWN_PINS.includes(pin) ? ifUpgraded(run) : ''}`,
        whose(run),
        id,
      ),
    );
    const outcome = conflictOutcome(result);
    if (outcome === null ? approved.conflict.length > 0 : !approved.conflict.includes(outcome)) {
      const baseline = listOf(approved.conflict, 4, 'or') || 'none';
      const message = `the conflict's outcome is ${outcome ?? 'none'}, but the baseline is ${baseline}; review it`;
      refusals.push(refusal('allowlist', 'conflict-changed', message, whose(run), id));
    }
    return refusals;
  });
  return [...differing, ...absent];
}

/** `workspace` stands in for the disk, where a sparse checkout leaves the file out. */
export function readAllowlist(path: string, workspace?: Pick<Workspace, 'view'>): Allowlist {
  const leftOut = existsSync(path) ? null : workspace?.view.read(toViewPath(path));
  const allowlist = readFormat(
    ALLOWLIST_FORMAT,
    leftOut ?? readStoredFile(path),
    `the allowlist ${path}`,
    'bad-allowlist',
  );
  // To pass over a pin would approve whatever value it has.
  const stray = allowlist.cases
    .flatMap((one) => Object.keys(one.pins))
    .find((name) => !PINS.some((pin) => pin === name));
  if (stray === undefined) return allowlist;
  throw new BriefedError(
    'bad-allowlist',
    `the allowlist ${path} has the pin "${stray}", which this release cannot compare${didYouMean(stray, PINS) || '; upgrade briefed'}`,
  );
}

function isComparable({ run, validity }: TrialResult): boolean {
  return run.kind !== 'control' && validity.status === 'valid';
}

/**
 * Where the vendor documents a winner, the language model's choice is judged as a rule, and only the order is a
 * baseline.
 */
function conflictOutcome({ merge_scope: scope }: TrialResult): string | null {
  if (scope.conflict_order.length === 0 && scope.conflict_choice === null) return null;
  const choice = scope.conflict_assertion === 'observe_only' && scope.conflict_choice;
  return [scope.conflict_order.join(' then '), choice && `chose ${choice}`].filter(Boolean).join(', ');
}
