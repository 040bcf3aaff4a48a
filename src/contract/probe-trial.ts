// An enforcement probe as a trial. It answers for enforcement alone.
import { randomUUID } from 'node:crypto';
import { hashJson } from '../text/hash.js';
import { controlFilesOf } from './enforcement/plan.js';
import type { ClientProbe, EnforcementOutcome, OutsideProbe } from './enforcement/types.js';
import { fingerprint } from './fingerprint.js';
import { NO_DISCOVERY, NO_SCOPE } from './judge/loading.js';
import { NO_USAGE, type TrialObservation } from './observation.js';
import { type BehaviorRecord, OUTSIDE, TRIAL_FORMAT, type TrialResult } from './records.js';
import { environmentDigest, OWN_ADAPTER } from './surfaces/identity.js';
import { type FinishedTrial, pinTrial, type TrialFrame } from './trial.js';

type ToolPins = Omit<
  TrialObservation['pins'],
  'model' | 'observed_model' | 'model_kind' | 'config_sha256' | 'fresh_session'
>;

export function outsidePins(): ToolPins {
  return {
    tool_version: OUTSIDE.tool_version,
    tool_digest: null,
    environment_sha256: environmentDigest('none'),
    ...OWN_ADAPTER,
    session_id: randomUUID(),
  };
}

export function finishProbe(
  frame: TrialFrame,
  probe: ClientProbe | OutsideProbe,
  tool: ToolPins,
  outcome: EnforcementOutcome,
): FinishedTrial {
  const { artifacts, invocations, failure } = outcome;
  const enforcement = {
    ...outcome.result,
    built_in: 'builtIn' in probe && probe.builtIn,
    installed_by_briefed: 'client' in probe && probe.control !== null && isInstalled(probe.control),
  };
  const workspace = frame.request.repository?.workspace;
  const named = 'client' in probe ? controlFilesOf(probe) : [];
  const files = workspace && named.length > 0 ? fingerprint(workspace, named) : [];
  const pins = {
    ...tool,
    model: null,
    observed_model: null,
    model_kind: 'scripted',
    config_sha256: hashJson([probe.control, files]),
    fresh_session: true,
  } as const;
  const result: TrialResult = {
    schema: TRIAL_FORMAT.id,
    schema_version: 1,
    id: frame.planned.id,
    run: pinTrial(frame, { launch: '.', target: null, sha256: hashJson(probe) }, pins, hashJson(files)),
    validity: failure
      ? { status: 'interrupted', flaws: [{ flaw: 'client-failed', detail: failure }] }
      : { status: 'valid', flaws: [] },
    discovery: NO_DISCOVERY,
    merge_scope: NO_SCOPE,
    compliance: {
      status: 'not_measured',
      root_canary: 'not_applicable',
      nested_canary: 'not_applicable',
      rules: {},
      self_report: null,
    },
    task_outcome: { status: 'not_measured', changed_paths: [], tests: [] },
    enforcement,
    latency: { queue_ms: null, runtime_ms: null, total_ms: frame.totalMs },
    cost: { currency: 'USD', provider_reported: null, estimated: null, estimation_method: null },
    negative_control: probe.control && {
      name: 'remove-control',
      expected: 'the action goes through once the control is removed',
      failed_as_expected: enforcement.succeeds_without_control,
    },
  };
  const behavior: BehaviorRecord = { tool_calls: [], changed_files: [], final_text: null };
  return {
    result,
    files: {
      'loader.raw': '',
      'model.raw': '',
      ...artifacts,
      'invocation.json': { invocations },
      'behavior.json': behavior,
      'task-outcome.json': result.task_outcome,
      'enforcement.json': enforcement,
      'usage.json': NO_USAGE,
      'instructions.before.json': files,
      'instructions.after.json': files,
    },
  };
}

/** Only a control's `files` come with the repository. The rest is put in place for the probe. */
function isInstalled({ policy, home, args, env }: NonNullable<ClientProbe['control']>): boolean {
  return policy !== undefined || [home, args, env].some((part) => Object.keys(part).length > 0);
}
