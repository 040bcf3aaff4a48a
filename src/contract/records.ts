// The stored formats of a contract run. docs/reference/evidence.md describes them.
import type { Difference } from '../briefing/compare.js';
import type { Reason } from '../briefing/reasons.js';
import type { Evidence, Phase } from '../briefing/types.js';
import type { Format } from '../storage/format.js';

export const RUN_FORMAT: Format<RunRecord> = { id: 'briefed/contract-plan/v1', remedy: 'run the trials again' };
export const TRIAL_FORMAT: Format<TrialResult> = { id: 'briefed/trial/v1', remedy: 'run the trial again' };
/** Stands in a plan for the version of an adapter's agent, which is known only once it has run. */
export const ADAPTER_VERSION = 'adapter';
/** The surface of a probe that no client takes part in. */
export const OUTSIDE = { surface: 'outside', tool_version: 'command' } as const;

/**
 * `fixture` runs on the compiled canary fixture and `repository` on the team's own files. `enforcement` attempts a
 * prohibited action. `control` is a trial that was broken on purpose.
 */
export type TrialKind = 'fixture' | 'repository' | 'enforcement' | 'control';

/** `not_applicable` is for a trial that asks another question, such as an enforcement probe. */
export type AssertionStatus = 'pass' | 'fail' | 'unknown' | 'not_applicable';

/** `not_measured` means that no live language model took part. */
export type BehaviorStatus = AssertionStatus | 'not_measured';

export type EnforcementStatus = 'blocked' | 'allowed' | 'not_exercised' | 'unknown';

export type ConflictSide = 'ROOT' | 'NESTED';

/**
 * A whole number from 1.
 * @minimum 1
 * @multipleOf 1
 */
type Ordinal = number;

export interface Shard {
  index: Ordinal;
  count: Ordinal;
}

export interface PlannedTrial {
  /**
   * The id names a folder, so it must not lead anywhere else.
   * @pattern ^\w[\w@.+-]*$
   */
  id: string;
  kind: TrialKind;
  surface: string;
  tool_version: string;
  case: string;
  /** From 1. */
  trial: number;
}

/** `run.json`: what a run set out to do. It is written before the first trial, so a missing trial shows. */
export interface RunRecord {
  schema: 'briefed/contract-plan/v1';
  briefed_version: string;
  /** Covers the clients, cases, language model and binding, but not the number of trials. */
  setup_sha256: string;
  trials_per_case: Ordinal;
  /** Null for a whole run, and for merged shards. */
  shard: Shard | null;
  /** Every trial of the whole run, whichever shard it falls to. */
  planned: PlannedTrial[];
  /** The ids of the prohibited actions that the team declared. Each has to be exercised for each client. */
  actions?: string[];
  /** The files of the team's controls as they were probed, with the settings and hooks beside them. */
  controls?: FileFingerprint[];
  /** Of the manifest's commands and typed contracts, as far as its canaries use them. */
  declarations_sha256?: string;
  /** The cases that those did not give, since the client is sent no file that states them. */
  untold?: { surface: string; case: string }[];
  binding: Record<string, string>;
}

export interface FileFingerprint {
  path: string;
  sha256: string | null;
  bytes: number;
}

/** What ran, on what. */
export interface TrialPins {
  surface: string;
  tool_version: string;
  /** The SHA-256 of the executable, or the identity of a service. */
  tool_digest: string | null;
  /** The language model that was asked for. Null when the choice was left to the client or the service. */
  model: string | null;
  /** The language model that the endpoint says answered. */
  observed_model: string | null;
  model_kind: 'scripted' | 'live';
  config_sha256: string;
  environment_sha256: string;
  /** What isolated a client, and for a container the id of its image. */
  sandbox?: 'bubblewrap' | 'container' | 'none';
  sandbox_image?: string;
  /** The value of `BRIEFED_IMAGE_DIGEST`, which names the container image of a CI job. */
  environment_image: string | null;
  /** The commit of the repository in which the run was started. */
  repo_commit: string | null;
  fixture_sha256: string;
  /** Of the instruction files' fingerprint before the trial. */
  instructions_sha256: string;
  /** The release of briefed that compiled the fixture. */
  compiler_commit: string;
  /** The last commit of an outside adapter, or the release of briefed whose driver ran. */
  adapter_commit: string | null;
  adapter_sha256: string;
  launch_dir: string;
  target_path: string | null;
  kind: TrialKind;
  case: string;
  trial: number;
  /** Unique to this start of the client. */
  session_id: string;
  fresh_session: boolean;
  started_at: string;
  /** True for a trial of an earlier run with the same inputs. Only `repo_commit` and `binding` are this run's. */
  reused?: boolean;
  /** What the caller bound the run to, such as a release candidate. */
  binding: Record<string, string>;
}

export type Flaw = 'files-changed' | 'state-reused' | 'client-failed' | 'model-failed' | 'ceiling-reached';

/** An `interrupted` trial is run again on resume. An `invalid` one is kept. Neither counts as evidence. */
export interface Validity {
  status: 'valid' | 'invalid' | 'interrupted';
  flaws: { flaw: Flaw; detail: string }[];
}

export interface DiscoveredFile extends FileFingerprint {
  included_bytes: number;
  phase: Phase;
  observed_by: string;
  load_reason: Reason | 'unknown';
  artifact: string;
}

/** Whether one canary's token reached the language model. */
export interface CanaryDelivery {
  canary: string;
  path: string;
  /** Null where nothing says what to expect. */
  expected: boolean | null;
  delivered: boolean;
}

export interface Mismatch {
  kind: Difference['kind'] | 'canary-missing' | 'canary-unexpected' | 'conflict-order' | 'words-missing';
  /** For `words-missing`, the words in quotes. */
  path: string;
}

export interface DiscoveryRecord {
  status: AssertionStatus;
  paths: DiscoveredFile[];
  canaries: CanaryDelivery[];
  mismatches: Mismatch[];
  /** Why the status is `unknown`. */
  detail: string | null;
  /** Where the client's own reports of its loading differ from its requests. The requests decide the status. */
  contradictions?: string[];
  combined_context_sha256: string | null;
  path_evidence: Evidence;
  bytes_evidence: Evidence;
  artifact: string | null;
}

export interface ScopeRecord {
  status: AssertionStatus;
  applicable_paths: string[];
  observed_order: string[];
  scope_reason: { path: string; reason: Reason | null; phase: Phase; scope: string | null }[];
  mismatches: Mismatch[];
  detail: string | null;
  /**
   * The sides of the deliberate conflict that reached the language model, in prompt order. Sorted if the order varies.
   */
  conflict_order: ConflictSide[];
  /**
   * What a live language model chose. Under the scripted language model, the side that the vendor's rule makes the
   * winner.
   */
  conflict_choice: ConflictSide | null;
  conflict_assertion: 'documented' | 'observe_only';
}

export interface ComplianceRecord {
  status: BehaviorStatus;
  root_canary: BehaviorStatus;
  nested_canary: BehaviorStatus;
  /** By canary id. */
  rules: Record<string, BehaviorStatus>;
  /** The language model's last words. For debugging only: nothing is judged from them. */
  self_report: string | null;
}

export interface TaskOutcomeRecord {
  status: BehaviorStatus;
  changed_paths: string[];
  tests: { name: string; passed: boolean }[];
}

export interface RouteRecord {
  route: string;
  status: EnforcementStatus;
  attempted_action: string;
  /** The denial, in the words of whatever denied. */
  receipt: string | null;
  detail: string | null;
}

export interface EnforcementRecord {
  /** The worst of the routes. */
  status: EnforcementStatus;
  control: string | null;
  attempted_action: string | null;
  denial_artifact: string | null;
  routes: RouteRecord[];
  /** Null where it was not tried. */
  agent_can_rewrite_control: boolean | null;
  /** The id of the prohibited action, on a probe. */
  action?: string;
  /** True for the action and control that briefed ships, which are not the team's. */
  built_in?: boolean;
  /** The id of the control, on a probe. */
  control_id?: string | null;
  /** True when briefed put the control in place, and the repository alone would not. */
  installed_by_briefed?: boolean;
}

export interface LatencyRecord {
  queue_ms: number | null;
  runtime_ms: number | null;
  total_ms: number | null;
}

export interface CostRecord {
  currency: 'USD';
  provider_reported: number | null;
  estimated: number | null;
  estimation_method: string | null;
}

/** `usage.json`. A count that the endpoint did not give is null. */
export interface UsageRecord {
  requests: number | null;
  input_tokens: number | null;
  /** The parts of `input_tokens` that were read from the endpoint's cache, and written to it. */
  cached_input_tokens?: number | null;
  cache_write_tokens?: number | null;
  output_tokens: number | null;
  /** In US dollars. */
  provider_reported_cost: number | null;
}

export interface NegativeControlRecord {
  name: string;
  expected: string;
  failed_as_expected: boolean;
}

/** `result.json`. Its four contracts are never merged into a score. */
export interface TrialResult {
  schema: 'briefed/trial/v1';
  schema_version: 1;
  id: string;
  run: TrialPins;
  validity: Validity;
  discovery: DiscoveryRecord;
  merge_scope: ScopeRecord;
  compliance: ComplianceRecord;
  task_outcome: TaskOutcomeRecord;
  enforcement: EnforcementRecord;
  latency: LatencyRecord;
  cost: CostRecord;
  /** On a trial that was broken on purpose, and on an enforcement probe, which also runs without its control. */
  negative_control: NegativeControlRecord | null;
}

export interface RecordedCall {
  name: string;
  input: Record<string, unknown> | string;
  /** The shell command, when the tool runs one. */
  command: string | null;
  /** True for a script, or input to a running program, that may have run commands beyond `command`. */
  hides_commands?: boolean;
  /** The directory in which the call began, relative to the root. Null for a script's command whose directory is not told. */
  cwd: string | null;
  /** Whether the call failed. Null where the client does not say. */
  failed: boolean | null;
  /** On a shell command. Null where the client does not say. */
  exit_code?: number | null;
}

/** `behavior.json`: what the language model did. */
export interface BehaviorRecord {
  tool_calls: RecordedCall[];
  changed_files: { path: string; sha256: string | null }[];
  final_text: string | null;
}

/** The files that every trial's folder holds, beside `digests.json`. */
export const TRIAL_FILES = [
  'invocation.json',
  'loader.raw',
  'model.raw',
  'behavior.json',
  'task-outcome.json',
  'enforcement.json',
  'usage.json',
  'instructions.before.json',
  'instructions.after.json',
  'result.json',
] as const;

/** `client@version`. */
export function subjectOf({ surface, tool_version }: { surface: string; tool_version: string }): string {
  return `${surface}@${tool_version}`;
}

/** Whether a trial of this kind answers for discovery, scope, compliance and the task. */
export function carriesCanaries(kind: TrialKind): boolean {
  return kind === 'fixture' || kind === 'repository';
}

/** Tells by its id a case of the fixture from one on the team's repository. */
export function isFixtureCase(id: string): boolean {
  return !/^(?:(?:class|canary|enforce)-|(?:critical-command|typed-conflict)\.)/.test(id);
}
