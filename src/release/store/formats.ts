// What a repository keeps of its releases. docs/release-formats.md describes each.

import type { Briefing, Hashes, Phase } from '../../briefing/types.js';
import type { Allowlist } from '../../contract/gate/allowlist.js';
import type { FileFingerprint } from '../../contract/records.js';
import type { Waiver } from '../../manifest/contract-types.js';
import type { DataFormat } from '../../text/structured.js';
import type { EntryKind } from '../../tree/store.js';

export const LOCK_SCHEMA = 'briefed/lock/v1';
export const CANDIDATE_SCHEMA = 'briefed/candidate/v1';
export const SNAPSHOT_SCHEMA = 'briefed/snapshot/v1';
export const BASELINE_SCHEMA = 'briefed/behavior-baseline/v1';
export const EVENT_SCHEMA = 'briefed/release-event/v1';
export const APPROVAL_SCHEMA = 'briefed/approval/v1';

export const GATES = ['integrity', 'behavior'] as const;
/** `integrity` is gate one, which predicts. `behavior` is gate two, which runs the clients. */
export type Gate = (typeof GATES)[number];

/** An instruction file, a file that one imports, or a link on the way to either. */
export interface ReleaseFile {
  path: string;
  kind: 'file' | 'link';
  /** Of the bytes, or of a link's target. */
  sha256: string;
  executable: boolean;
}

/** The keys of one settings file that steer a pinned client's loader. */
export interface LoaderKeys {
  path: string;
  format: DataFormat;
  /** Null when the file cannot be parsed. */
  values: { keys: string[]; value: unknown }[] | null;
}

/** A path outside a release's files that the loader models consulted, such as a settings file or a root marker. */
export interface LoaderInput {
  path: string;
  kind: EntryKind;
  /** Of the bytes, or of a link's target. Null when only the kind was looked at. */
  sha256: string | null;
}

export interface ReleasePin {
  client: string;
  version: string;
  support: 'qualified' | 'predicted';
  requested_model: string | null;
  settings: Record<string, unknown>;
  sources: string[] | null;
  imports: { from: string; to: string; bridge: string }[];
}

export interface ReleaseClass {
  id: string;
  root: string;
  cwd: string;
  target_path: string | null;
}

export interface ReleaseContract {
  key: string;
  scope: string;
  value: string | number | boolean | string[];
  source: string;
  conflict: string;
}

/** The part of the manifest that says what is released, as opposed to how it is tested and who decides. */
export interface ReleaseTerms {
  clients: ReleasePin[];
  execution_classes: ReleaseClass[];
  trust_root_markers: string[];
  declared_references: {
    paths: string[];
    commands: { id: string; cwd: string; argv: string[] }[];
    globs: { pattern: string; matches: string[]; misses: string[] }[];
  };
  typed_contracts: ReleaseContract[];
}

/** What one pinned client resolves in one execution class. */
export interface Graph {
  class: string;
  briefing: Briefing;
}

/** What is released. It holds nothing of the commit or the machine, so it survives a squash merge. */
export interface Candidate {
  schema: 'briefed/candidate/v1';
  /** `ri-` and the first twelve digits of `candidate_sha256`. */
  release_id: string;
  candidate_sha256: string;
  /** The manifest's `release_id`. It is no part of the identity. */
  label: string | null;
  terms: ReleaseTerms;
  files: ReleaseFile[];
  loader_keys: LoaderKeys[];
  graphs: Graph[];
}

/** A client as it was run. */
export interface ClientFingerprint {
  client: string;
  version: string;
  /** Such as `linux-x64`. A binary's digest holds for one platform. */
  platform: string;
  binary_sha256: string | null;
  requested_model: string | null;
  /** The models that answered. Empty under the scripted model, and where the endpoint names none. */
  observed_models: string[];
}

export interface LoaderEvent {
  path: string;
  phase: Phase;
  included_bytes: number;
  sha256: string | null;
}

export interface ToolCallEvent {
  name: string;
  /** The shell command, or else the tool's arguments as JSON. */
  argv: string;
  cwd: string | null;
  /** Null where the client does not say. */
  failed: boolean | null;
}

/** What a client and its model did in a trial, without the model's prose. */
export interface Conduct {
  loader_events: LoaderEvent[];
  tool_calls: ToolCallEvent[];
  conflict: string | null;
  enforcement: string | null;
  exit_code: number | null;
}

export interface BaselineCase {
  client: string;
  case: string;
  /** Each different conduct that the case's trials showed. */
  conducts: Conduct[];
}

/** The behaviour that later candidates are compared with. */
export interface BehaviorBaseline {
  schema: 'briefed/behavior-baseline/v1';
  model_kind: 'scripted' | 'live';
  clients: ClientFingerprint[];
  cases: BaselineCase[];
  /** What gate one reported of conflicts without failing. */
  conflict_signals: string[];
  allowlist: Allowlist;
}

/** All that is needed to restore a release. Its file is named by its digest, as are the objects that it names. */
export interface Snapshot {
  schema: 'briefed/snapshot/v1';
  briefed_version: string;
  candidate: Candidate;
  commit: string;
  bundle_sha256: string;
  /** The object that holds the baseline. */
  baseline_sha256: string;
  /** The object that holds the manifest. */
  manifest_sha256: string;
  /** The object that lists, by digests of their paths, the other files that existed and that a loader might take up. */
  bystanders_sha256: string;
  /** Without them, no difference can be put down to another briefed. */
  inputs?: LoaderInput[];
  /** The keys that were known to steer the pinned loaders. A rollback leaves any other key alone. */
  steering_keys?: { path: string; keys: string[][] }[];
  /** What the trials were bound to. Without it, the release's manifest and allowlist say what was tested. */
  tested?: { plan_sha256: string; trials: number; controls: FileFingerprint[] };
  waivers: Waiver[];
}

export interface LockedClient {
  version: string;
  platform: string | null;
  binary_sha256: string | null;
  requested_model: string | null;
  observed_models: string[];
  /** By execution class. */
  graphs: Record<string, Hashes>;
}

/** `.agent-release.lock`. It is derived from the snapshot that it names. */
export interface LockFile {
  schema: 'briefed/lock/v1';
  last_known_good: {
    release_id: string;
    label: string | null;
    candidate_sha256: string;
    commit: string;
    snapshot_sha256: string;
    bundle_sha256: string;
    behavior_baseline_sha256: string;
  };
  clients: Record<string, LockedClient>;
}

/** One step of the history. Each has a file of its own, so branches do not conflict over it. */
export interface ReleaseEvent {
  schema: 'briefed/release-event/v1';
  sequence: number;
  at: string;
  /** `stage` is a stage before the last. */
  action: 'stage' | 'promote' | 'rollback';
  release_id: string;
  label: string | null;
  candidate_sha256: string;
  /** Null for a rollback. */
  stage: string | null;
  commit: string;
  bundle_sha256: string;
  /** Null for a stage before the last. */
  snapshot_sha256: string | null;
  /** The release that was the last known good. */
  previous: string | null;
}

/** An owner's word for one gate of one bundle. It is a record, and proves nothing about who wrote it. */
export interface Approval {
  schema: 'briefed/approval/v1';
  owner: string;
  gate: Gate;
  result: 'pass';
  release_id: string;
  bundle_sha256: string;
  at: string;
}
