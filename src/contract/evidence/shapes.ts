// The least that a stored record must hold to be judged. Fields that a later release adds are let through.
import * as z from 'zod/mini';
import type { RunRecord, TrialResult } from '../records.js';

const text = z.string();
const maybeText = z.nullable(text);
const maybeNumber = z.nullable(z.number());
const positive = z.int().check(z.gte(1));
const kind = z.enum(['fixture', 'repository', 'enforcement', 'control']);
const assertion = z.enum(['pass', 'fail', 'unknown', 'not_applicable']);
const behavior = z.enum(['pass', 'fail', 'unknown', 'not_applicable', 'not_measured']);
const enforcement = z.enum(['blocked', 'allowed', 'not_exercised', 'unknown']);
const mismatches = z.array(z.object({ kind: text, path: text }));
/** An id names a folder, so it must not lead anywhere else. */
const id = text.check(z.regex(/^\w[\w@.+-]*$/));

const runRecord = z.object({
  setup_sha256: text,
  briefed_version: text,
  trials_per_case: positive,
  shard: z.nullable(z.object({ index: positive, count: positive })),
  planned: z.array(z.object({ id, kind, surface: text, tool_version: text, case: text, trial: positive })),
  actions: z.optional(z.array(text)),
  controls: z.optional(z.array(z.object({ path: text, sha256: maybeText }))),
  binding: z.record(text, text),
});

const trialResult = z.object({
  id,
  run: z.object({
    surface: text,
    tool_version: text,
    tool_digest: maybeText,
    model: maybeText,
    observed_model: maybeText,
    model_kind: z.enum(['scripted', 'live']),
    config_sha256: text,
    environment_sha256: text,
    fixture_sha256: text,
    instructions_sha256: text,
    adapter_sha256: text,
    kind,
    case: text,
    trial: positive,
    session_id: text,
    fresh_session: z.boolean(),
    binding: z.record(text, text),
  }),
  validity: z.object({
    status: z.enum(['valid', 'invalid', 'interrupted']),
    flaws: z.array(z.object({ flaw: text, detail: text })),
  }),
  discovery: z.object({
    status: assertion,
    paths: z.array(z.object({ path: text, sha256: maybeText })),
    canaries: z.array(z.object({ canary: text, delivered: z.boolean() })),
    mismatches,
    detail: maybeText,
    combined_context_sha256: maybeText,
    bytes_evidence: text,
  }),
  merge_scope: z.object({
    status: assertion,
    observed_order: z.array(text),
    scope_reason: z.array(z.object({ path: text, reason: maybeText })),
    mismatches,
    detail: maybeText,
    conflict_order: z.array(text),
    conflict_choice: maybeText,
    conflict_assertion: z.enum(['documented', 'observe_only']),
  }),
  compliance: z.object({ status: behavior, rules: z.record(text, behavior) }),
  task_outcome: z.object({ status: behavior }),
  enforcement: z.object({
    status: enforcement,
    control: maybeText,
    denial_artifact: maybeText,
    routes: z.array(z.object({ route: text, status: enforcement, receipt: maybeText, detail: maybeText })),
  }),
  latency: z.object({ total_ms: maybeNumber }),
  cost: z.object({ provider_reported: maybeNumber, estimated: maybeNumber }),
  negative_control: z.nullable(z.object({ name: text, expected: text, failed_as_expected: z.boolean() })),
});

export type Checked<Value> = { value: Value } | { fault: string };

export function checkRunRecord(data: unknown): Checked<RunRecord> {
  return check(runRecord, data);
}

export function checkTrialResult(data: unknown): Checked<TrialResult> {
  return check(trialResult, data);
}

function check<Value>(shape: z.ZodMiniType, data: unknown): Checked<Value> {
  const [issue] = shape.safeParse(data).error?.issues ?? [];
  return issue ? { fault: `has no usable ${issue.path.join('.') || 'content'}` } : { value: data as Value };
}
