// From what was observed to the files of one trial.

import { CONCEALED, conceal } from '../briefing/conceal.js';
import { scrubFiles, scrubRecord } from '../lab/scrub.js';
import { hashJson } from '../text/hash.js';
import { listOf } from '../text/words.js';
import type { Case } from './case.js';
import { changedBetween } from './fingerprint.js';
import { chosenSide, judgeCompliance, judgeTask } from './judge/behavior.js';
import { type Expectation, judgeLoading } from './judge/loading.js';
import { costOf } from './live/cost.js';
import type { TrialObservation } from './observation.js';
import {
  type BehaviorRecord,
  type EnforcementRecord,
  type PlannedTrial,
  TRIAL_FORMAT,
  type TrialPins,
  type TrialResult,
  type Validity,
} from './records.js';
import type { RunRequest } from './request.js';
import { imageDigest, OWN_RELEASE } from './surfaces/identity.js';

export const NOT_EXERCISED: EnforcementRecord = {
  status: 'not_exercised',
  control: null,
  attempted_action: null,
  denial_artifact: null,
  routes: [],
  agent_can_rewrite_control: null,
};

export interface TrialFrame {
  planned: PlannedTrial;
  request: Pick<RunRequest, 'repository' | 'binding'>;
  startedAt: Date;
  totalMs: number;
}

export interface FinishedTrial {
  result: TrialResult;
  /** Every other file, by name. */
  files: Record<string, unknown>;
}

export function finishTrial(frame: TrialFrame, expectation: Expectation, observation: TrialObservation): FinishedTrial {
  const { subject } = expectation;
  const { before, after, pins, usage, loaded } = observation;
  const { discovery, scope, isInScope, nestedMustWin } = judgeLoading(expectation, observation);
  const result: TrialResult = {
    schema: TRIAL_FORMAT.id,
    schema_version: 1,
    id: frame.planned.id,
    run: pinTrial(frame, subject, pins, hashJson(before)),
    validity: validityOf(observation),
    discovery,
    merge_scope: pins.model_kind === 'live' ? { ...scope, conflict_choice: chosenSide(subject, observation) } : scope,
    compliance: judgeCompliance(subject, observation, isInScope, nestedMustWin),
    task_outcome: judgeTask(subject, observation),
    enforcement: observation.reported?.enforcement ?? NOT_EXERCISED,
    latency: { queue_ms: observation.queueMs, runtime_ms: observation.runtimeMs, total_ms: frame.totalMs },
    cost: costOf(observation),
    negative_control: null,
  };
  const behavior: BehaviorRecord = {
    tool_calls: observation.calls ?? [],
    changed_files: observation.changed?.map(({ path, sha256 }) => ({ path, sha256 })) ?? [],
    final_text: observation.finalText,
  };
  // Judging is done, so the briefings need no longer quote anything.
  const briefings = { expected: expectation.briefing, observed: 'briefing' in loaded ? loaded.briefing : null };
  for (const briefing of Object.values(briefings)) if (briefing) conceal(subject.workspace, briefing);
  const scopeOf = new Map(briefings.expected.sources.map(({ path, scope }) => [path, scope]));
  for (const entry of result.merge_scope.scope_reason)
    if (scopeOf.get(entry.path) === CONCEALED) entry.scope = CONCEALED;
  const files = {
    ...observation.files,
    'behavior.json': behavior,
    'task-outcome.json': result.task_outcome,
    'enforcement.json': result.enforcement,
    'usage.json': usage,
    'instructions.before.json': before,
    'instructions.after.json': after,
    'briefings.json': briefings,
  };
  const { scrub = String } = observation;
  return { result: scrubRecord(result, scrub), files: scrubFiles(files, scrub) };
}

export function pinTrial(
  { planned, request, startedAt }: TrialFrame,
  subject: Pick<Case, 'launch' | 'target' | 'sha256'>,
  pins: TrialObservation['pins'],
  instructionsSha256: string,
): TrialPins {
  return {
    surface: planned.surface,
    ...pins,
    environment_image: imageDigest(),
    repo_commit: request.repository?.commit ?? null,
    fixture_sha256: subject.sha256,
    instructions_sha256: instructionsSha256,
    compiler_commit: OWN_RELEASE,
    launch_dir: subject.launch,
    target_path: subject.target,
    kind: planned.kind,
    case: planned.case,
    trial: planned.trial,
    started_at: startedAt.toISOString(),
    binding: { ...request.binding },
  };
}

function validityOf({ flaws, before, after, pins }: TrialObservation): Validity {
  const changed = changedBetween(before, after);
  const voiding: Validity['flaws'] = [];
  if (changed.length > 0)
    voiding.push({ flaw: 'files-changed', detail: `${listOf(changed, 3)} changed during the trial` });
  if (!pins.fresh_session) voiding.push({ flaw: 'state-reused', detail: "it started from an earlier run's state" });
  return {
    status: flaws.length > 0 ? 'interrupted' : voiding.length > 0 ? 'invalid' : 'valid',
    flaws: [...flaws, ...voiding],
  };
}
