// The index of an evidence bundle. docs/reference/release-formats.md lists the files around it.
import type { Waiver } from '../../manifest/contract-types.js';
import type { Format } from '../../storage/format.js';
import type { ReleaseRefusal } from '../refusal.js';
import type { Gate } from '../store/formats.js';

export const INDEX_FORMAT: Format<EvidenceIndex> = { id: 'evidence/repo-instructions-v1', remedy: 'qualify again' };

/** Paths inside a bundle. */
export const BUNDLE = {
  sums: 'SHA256SUMS',
  index: 'index.json',
  candidate: 'candidate.json',
  sources: 'integrity/sources.json',
  graph: 'integrity/graph.json',
  diagnostics: 'integrity/diagnostics.json',
  baseline: 'behavior/baseline.json',
  cases: 'behavior/cases.json',
  events: 'behavior/events.jsonl',
  raw: 'behavior/raw.jsonl',
  toolCalls: 'behavior/tool-calls.jsonl',
  gate: 'behavior/gate.json',
  trials: 'behavior/trials',
  processes: 'processes.json',
  provenance: 'provenance.json',
} as const;

/** `not_run`: gate one failed first, the tree was dirty, a binary was refused, or the client is only predicted. */
export type GateStatus = 'pass' | 'fail' | 'not_run';

/** One pinned client in one execution class. */
export interface Execution {
  client: string;
  client_version: string;
  binary_sha256: string | null;
  requested_model: string | null;
  /** `unknown` where no endpoint named one, as under the scripted language model. */
  observed_model: string;
  settings_sha256: string;
  /** The directory that the client takes for the project's root. */
  root: string | null;
  cwd_class: string;
  target_path: string | null;
  /** False when it did not run. */
  fresh_session: boolean;
}

export interface IntegrityEntry {
  status: GateStatus;
  /** `client@version` of each loader model concerned. */
  adapter: string;
  graph_sha256: string;
  effective_bytes_sha256: string;
  sources: string;
  graph: string;
  diagnostics: string;
}

export interface BehaviorEntry {
  status: GateStatus;
  baseline_sha256: string;
  cases: string;
  normalized_events: string;
  raw_events: string;
  tool_calls: string;
}

/** What the bundle still needs. An approval that is given is kept outside, since it names the bundle's digest. */
export interface ApprovalEntry {
  owner: string | null;
  gate: Gate;
  result: 'pending' | 'waived';
}

export interface IndexHead {
  $schema: 'evidence/repo-instructions-v1';
  release_id: string;
  label: string | null;
  candidate_sha256: string;
  created_at: string;
  repository: { commit: string | null; dirty: boolean };
  integrity: IntegrityEntry;
  behavior: BehaviorEntry;
  approvals: ApprovalEntry[];
  waivers: Waiver[];
}

/** `executions/<client>/<class>.json`. Its paths are relative to the bundle. */
export interface ExecutionIndex extends IndexHead {
  execution: Execution;
}

/** `index.json`. Its statuses and hashes cover every execution. */
export interface EvidenceIndex extends IndexHead {
  briefed_version: string;
  /** The run of GitHub Actions that made it, and keeps it as an artifact. */
  url?: string;
  /** Of the canaries and controls that gate two was asked to test. */
  plan_sha256: string;
  executions: (Execution & { index: string })[];
  /** Why it was not release evidence when it was written. */
  refusals: ReleaseRefusal[];
}
