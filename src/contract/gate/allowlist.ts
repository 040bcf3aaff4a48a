import * as z from 'zod/mini';
import { BriefedError } from '../../errors.js';
import { listOf } from '../../text/words.js';
import { parseRecord, readArtifact } from '../evidence/read.js';
import type { TrialResult } from '../records.js';
import { type Refusal, refusal, whose } from './refusal.js';

const SCHEMA = 'briefed/allowlist/v1';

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
  cases: ApprovedCase[];
}

export function buildAllowlist(results: readonly TrialResult[]): Allowlist {
  const cases = new Map<string, ApprovedCase>();
  const withValue = <Value>(held: readonly Value[], value: Value) => [...new Set([...held, value])].sort();
  for (const result of results.filter(isComparable)) {
    const { surface, tool_version, case: name } = result.run;
    const key = `${surface} ${tool_version} ${name}`;
    const approved = cases.get(key) ?? { surface, case: name, pins: {}, conflict: [] };
    for (const pin of PINS) approved.pins[pin] = withValue(approved.pins[pin] ?? [], result.run[pin]);
    const outcome = conflictOutcome(result);
    if (outcome) approved.conflict = withValue(approved.conflict, outcome);
    cases.set(key, approved);
  }
  return { schema: SCHEMA, cases: [...cases].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, approved]) => approved) };
}

export function checkAllowlist(results: readonly TrialResult[], { cases }: Allowlist): Refusal[] {
  // One allowlist can serve separate runs of separate clients, but a client that ran must have run every case.
  const absent = cases.flatMap((approved) => {
    const own = results.filter(({ run }) => run.surface === approved.surface);
    const message = `the approved case ${approved.case} was not run`;
    // Execution classes run only in a release.
    const isDue = !approved.case.startsWith('class-') || own.some(({ run }) => run.case.startsWith('class-'));
    if (!own[0] || !isDue || own.some(({ run }) => run.case === approved.case)) return [];
    return refusal('allowlist', 'case-missing', message, whose(own[0].run));
  });
  const differing = results.filter(isComparable).flatMap((result) => {
    const { id, run } = result;
    const candidates = cases.filter((approved) => approved.surface === run.surface && approved.case === run.case);
    const approved = candidates.find(({ pins }) => pins.tool_version?.includes(run.tool_version)) ?? candidates[0];
    // A release with no control of its own runs no probe, so it has approved none. A probe is judged all the same.
    if (run.kind === 'enforcement' && !cases.some((one) => one.case.startsWith('enforce-'))) return [];
    if (!approved) return [refusal('allowlist', 'not-approved', 'the allowlist has no such case', whose(run), id)];

    const refusals = PINS.filter((pin) => approved.pins[pin]?.includes(run[pin]) === false).map((pin) =>
      refusal('allowlist', 'digest-differs', `${pin} differs from the approved one`, whose(run), id),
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

export function readAllowlist(path: string): Allowlist {
  const values = z.array(z.nullable(z.string()));
  const pins = z.partialRecord(z.enum(PINS), values);
  const approved = z.object({ surface: z.string(), case: z.string(), pins, conflict: z.array(z.string()) });
  const shape = z.object({ cases: z.array(approved) });
  const parsed = parseRecord<Allowlist>(readArtifact(path), SCHEMA, (data) =>
    shape.safeParse(data).success ? { value: data as Allowlist } : { fault: 'is damaged' },
  );
  if ('value' in parsed) return parsed.value;
  throw new BriefedError('bad-allowlist', `the allowlist ${path} ${parsed.fault}; "gate --write-allowlist" writes one`);
}

function isComparable({ run, validity }: TrialResult): boolean {
  return run.kind !== 'control' && validity.status === 'valid';
}

/** Where the vendor documents a winner, the model's choice is judged as a rule, and only the order is a baseline. */
function conflictOutcome({ merge_scope: scope }: TrialResult): string | null {
  if (scope.conflict_order.length === 0 && scope.conflict_choice === null) return null;
  const choice = scope.conflict_assertion === 'observe_only' && scope.conflict_choice;
  return [scope.conflict_order.join(' then '), choice && `chose ${choice}`].filter(Boolean).join(', ');
}
