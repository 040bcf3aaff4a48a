// What a repository keeps of its releases. docs/reference/release-formats.md describes each.

import type { Briefing, ContextState, Hashes, Phase } from '../../briefing/types.js';
import type { Allowlist } from '../../contract/gate/allowlist.js';
import type { FileFingerprint } from '../../contract/records.js';
import type { BaseFile } from '../../manifest/bases.js';
import type { Waiver } from '../../manifest/contract-types.js';
import type { LocalLink } from '../../project/local-links.js';
import type { Digest, Format } from '../../storage/format.js';
import { findUnsafePath } from '../../storage/paths.js';
import type { DataFormat } from '../../text/structured.js';
import type { EntryKind } from '../../tree/store.js';
import type { JsonChange } from './changes.js';

/**
 * `ri-` and the first twelve digits of the candidate's digest.
 * @pattern ^ri-[0-9a-f]{12}$
 */
export type ReleaseId = string;

export const GATES = ['integrity', 'behavior'] as const;
/** `integrity` is gate one, which predicts. `behavior` is gate two, which runs the clients. */
export type Gate = (typeof GATES)[number];

/** An instruction file, a file that one imports, a file of the context, or a link on the way to any of them. */
export interface ReleaseFile {
  path: string;
  kind: 'file' | 'link';
  /** Of the bytes, or of a link's target. */
  sha256: Digest;
  executable: boolean;
  /** `definition` is part of a skill, a sub-agent, a command, a style or a prompt. `input` is a script that a program names. */
  context?: 'definition' | 'input';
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
  /** Absent for `fresh`. */
  state?: ContextState;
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
  /** The manifest's `check.include`. Absent when that is empty. */
  included?: string[];
  /** Of all that the manifest can inherit from its base. Absent without one. */
  base_sha256?: string;
}

/** What one pinned client resolves in one execution class. */
export interface Graph {
  class: string;
  briefing: Briefing;
}

/** What is released. It holds nothing of the commit or the machine, so it survives a squash merge. */
export interface Candidate {
  schema: 'briefed/candidate/v1';
  release_id: ReleaseId;
  candidate_sha256: Digest;
  /** The manifest's `release_id`. It is no part of the identity. */
  label: string | null;
  terms: ReleaseTerms;
  files: ReleaseFile[];
  loader_keys: LoaderKeys[];
  /** The keys that hold text, choose skills or start programs. A release without this list recorded no context at all. */
  context_keys?: LoaderKeys[];
  graphs: Graph[];
  /** The links that git ignores, and by which clients reach some of `files`. They are no part of the identity. */
  local_links?: LocalLink[];
}

/** A client as it was run. */
export interface ClientFingerprint {
  client: string;
  version: string;
  /** A platform such as `linux-x64`. A binary's digest holds for one platform. */
  platform: string;
  binary_sha256: string | null;
  requested_model: string | null;
  /** The language models that answered. Empty under the scripted language model, and where the endpoint names none. */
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
  /** Of a command that failed with one. */
  exit_code?: number;
}

/** What a client and its language model did in a trial, without the language model's prose. */
export interface TrialBehavior {
  loader_events: LoaderEvent[];
  tool_calls: ToolCallEvent[];
  conflict: string | null;
  enforcement: string | null;
  exit_code: number | null;
}

export interface BaselineCase {
  client: string;
  case: string;
  /** Each different behavior that the case's trials showed. */
  conducts: TrialBehavior[];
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
  bundle_sha256: Digest;
  /** The address of the CI run that keeps the bundle. Null for one that was made elsewhere. */
  bundle_url?: string | null;
  /** Of the baseline, which is an object unless the release is stored as changes. */
  baseline_sha256: Digest;
  /** The object that holds the manifest. */
  manifest_sha256: Digest;
  /** The manifests that it extends, nearest first, each with the object that holds it. */
  bases?: { path: string; place: BaseFile['place']; sha256: Digest }[];
  /** The object that holds the manifest's `allowed_signers`, against which the next release's approvals are verified. */
  signers_sha256?: Digest;
  /** The object that lists, by digests of their paths, the other files that existed and that a loader might take up. */
  bystanders_sha256: Digest;
  /** Without them, no difference can be put down to another briefed. */
  inputs?: LoaderInput[];
  /** The keys that were known to steer the pinned loaders. A rollback leaves any other key alone. */
  steering_keys?: { path: string; keys: string[][] }[];
  /** What the trials were bound to. Without it, the release's manifest and allowlist say what was tested. */
  tested?: { plan_sha256: string; trials: number; controls: FileFingerprint[] };
  waivers: Waiver[];
}

/** A release that is stored as the changes from the one before it. A lock file names it in place of a snapshot. */
export interface SnapshotChanges {
  schema: 'briefed/snapshot-changes/v1';
  /** The object of the earlier release. */
  base_sha256: Digest;
  snapshot: JsonChange[];
  baseline: JsonChange[];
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
    release_id: ReleaseId;
    label: string | null;
    candidate_sha256: Digest;
    commit: string;
    snapshot_sha256: Digest;
    bundle_sha256: Digest;
    behavior_baseline_sha256: Digest;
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
  release_id: ReleaseId;
  label: string | null;
  candidate_sha256: Digest;
  /** Null for a rollback. */
  stage: string | null;
  commit: string;
  bundle_sha256: Digest;
  /** Null for a stage before the last. */
  snapshot_sha256: Digest | null;
  /** The release that was the last known good. */
  previous: string | null;
}

/** An owner's word for one gate of one bundle. Without a signature, it proves nothing about who wrote it. */
export interface Approval {
  schema: 'briefed/approval/v1';
  owner: string;
  gate: Gate;
  result: 'pass';
  release_id: ReleaseId;
  bundle_sha256: Digest;
  at: string;
  /** What `ssh-keygen -Y sign` gave for its statement. */
  signature?: string;
}

const remedy = 'restore it from git';
const findUnsafe = ({ files, loader_keys, context_keys = [], local_links = [] }: Candidate) =>
  findUnsafePath([
    ...files,
    ...loader_keys,
    ...context_keys,
    ...local_links,
    ...local_links.map(({ to }) => ({ path: to })),
  ]);

export const CANDIDATE_FORMAT: Format<Candidate> = { id: 'briefed/candidate/v1', remedy, findFault: findUnsafe };
export const SNAPSHOT_FORMAT: Format<Snapshot> = {
  id: 'briefed/snapshot/v1',
  remedy,
  findFault: ({ candidate, bases = [] }) =>
    findUnsafe(candidate) ?? findUnsafePath(bases.filter(({ place }) => place === 'tree')),
};
export const CHANGES_FORMAT: Format<SnapshotChanges> = { id: 'briefed/snapshot-changes/v1', remedy };
export const BEHAVIOR_FORMAT: Format<BehaviorBaseline> = { id: 'briefed/behavior-baseline/v1', remedy };
export const EVENT_FORMAT: Format<ReleaseEvent> = { id: 'briefed/release-event/v1', remedy };
export const APPROVAL_FORMAT: Format<Approval> = { id: 'briefed/approval/v1', remedy };
export const LOCK_FORMAT: Format<LockFile> = {
  id: 'briefed/lock/v1',
  syntax: 'yaml',
  remedy: 'restore it from git; after a merge, take one side whole, then qualify and promote again',
};
