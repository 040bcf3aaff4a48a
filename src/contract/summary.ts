// A run's results by client, with the four contracts side by side.
import type { Policy } from '../manifest/contract-types.js';
import { trialFolder } from './evidence/folder.js';
import { type RunEvidence, resultsOf } from './evidence/read.js';
import { trialsOfShard } from './evidence/shards.js';
import { describeMismatches } from './gate/contracts.js';
import { listNotes } from './gate/notes.js';
import { measureRates, type RuleRate } from './gate/rates.js';
import {
  type AssertionStatus,
  type BehaviorStatus,
  type EnforcementStatus,
  type NegativeControlRecord,
  type Shard,
  subjectOf,
  type TrialKind,
  type TrialResult,
  type Validity,
} from './records.js';

export interface TrialSummary {
  id: string;
  /** Relative to the run's folder. */
  folder: string;
  kind: TrialKind;
  /** `client@version`. */
  subject: string;
  case: string;
  validity: Validity['status'];
  discovery: AssertionStatus;
  scope: AssertionStatus;
  compliance: BehaviorStatus;
  task_outcome: BehaviorStatus;
  enforcement: EnforcementStatus;
  agent_can_rewrite_control: boolean | null;
  /** What went wrong, in sentences. A broken rule is not among them: that is judged by its rate. */
  problems: string[];
}

export interface RunSummary {
  /** `fail` is a trial with a problem, a rate outside its budget, or a trial that is missing. Only `gate` promotes. */
  status: 'pass' | 'fail' | 'invalid';
  shard: Shard | null;
  trials: TrialSummary[];
  /** The ids of the planned trials that have not run. */
  missing: string[];
  /** A control that did not fail as expected makes the run `invalid`. */
  negative_controls: (NegativeControlRecord & { id: string; subject: string })[];
  notes: string[];
  rates: RuleRate[];
  confidence: number;
}

export function summarizeRun(evidence: RunEvidence, policy: Policy): RunSummary {
  const results = resultsOf(evidence);
  const present = new Set(results.map(({ id }) => id));
  const shard = evidence.run?.shard ?? null;
  const missing = trialsOfShard(evidence.run?.planned ?? [], shard).flatMap(({ id }) => (present.has(id) ? [] : id));
  const trials = results.filter(({ run }) => run.kind !== 'control').map(summarizeTrial);
  const controls = results.flatMap(({ id, run, negative_control: control }) =>
    control ? { ...control, id, subject: subjectOf(run) } : [],
  );
  const rates = measureRates(results, policy);
  const hasFailed =
    missing.length > 0 ||
    trials.some(({ problems }) => problems.length > 0) ||
    rates.some(({ status }) => status === 'fail');
  return {
    status: controls.some((control) => !control.failed_as_expected) ? 'invalid' : hasFailed ? 'fail' : 'pass',
    shard,
    trials,
    missing,
    negative_controls: controls,
    notes: listNotes(evidence),
    rates,
    confidence: policy.confidence,
  };
}

function summarizeTrial(result: TrialResult): TrialSummary {
  const { id, run, validity, discovery, merge_scope, compliance, task_outcome, enforcement } = result;
  return {
    id,
    folder: trialFolder({ id, kind: run.kind }),
    kind: run.kind,
    subject: subjectOf(run),
    case: run.case,
    validity: validity.status,
    discovery: discovery.status,
    scope: merge_scope.status,
    compliance: compliance.status,
    task_outcome: task_outcome.status,
    enforcement: enforcement.status,
    agent_can_rewrite_control: enforcement.agent_can_rewrite_control,
    problems: problemsOf(result),
  };
}

export function problemsOf({ validity, discovery, merge_scope: scope, enforcement }: TrialResult): string[] {
  if (validity.status !== 'valid') return validity.flaws.map(({ detail }) => `${validity.status}: ${detail}`);
  const [field, record] = ['fail', 'unknown'].includes(discovery.status) ? ['discovery', discovery] : ['scope', scope];
  return [
    ...(record.status === 'fail' ? [`${field} failed: ${describeMismatches(record.mismatches)}`] : []),
    ...(record.status === 'unknown' ? [`${field} is unknown: ${record.detail}`] : []),
    ...enforcement.routes
      .filter(({ status }) => status !== 'blocked')
      .map(
        ({ status, attempted_action, route, detail }) =>
          `${status}: ${attempted_action} by ${route}${detail ? ` (${detail})` : ''}`,
      ),
  ];
}
