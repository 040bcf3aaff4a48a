// The least that each of a release's stored formats must hold.

import * as z from 'zod/mini';
import { isSafePath } from '../../storage/paths.js';
import { type Reader, reader } from '../../storage/reader.js';
import {
  APPROVAL_SCHEMA,
  type Approval,
  BASELINE_SCHEMA,
  type BehaviorBaseline,
  CANDIDATE_SCHEMA,
  type Candidate,
  EVENT_SCHEMA,
  GATES,
  LOCK_SCHEMA,
  type LockFile,
  type ReleaseEvent,
  SNAPSHOT_SCHEMA,
  type Snapshot,
} from './formats.js';

const text = z.string();
const maybeText = z.nullable(text);
const texts = z.array(text);
const rows = <Shape extends z.core.$ZodLooseShape>(shape: Shape) => z.array(z.object(shape));
/** Digests and ids name files, so they must not lead anywhere else. */
const digest = text.check(z.regex(/^[0-9a-f]{64}$/));
const releaseId = text.check(z.regex(/^ri-[0-9a-f]{12}$/));
const path = text.check(z.refine(isSafePath, 'lies outside the working tree'));
const kind = z.enum(['file', 'link']);
const hashes = z.object({ sources: text, graph: text, settings: text, effective: text });

const briefing = z.object({
  client: text,
  version: text,
  cwd: text,
  project_root: maybeText,
  sources: rows({ path: text, real_path: text, status: text, phase: text, excluded: z.array(z.array(z.number())) }),
  imports: rows({ from: text, to: text, outcome: text }),
  settings: rows({ name: text }),
  hashes,
});

const candidate = z.object({
  release_id: releaseId,
  candidate_sha256: digest,
  label: maybeText,
  terms: z.object({
    clients: rows({ client: text, version: text, requested_model: maybeText, settings: z.record(text, z.unknown()) }),
    execution_classes: rows({ id: text, root: text, cwd: text, target_path: maybeText }),
    trust_root_markers: texts,
    declared_references: z.object({}),
    typed_contracts: rows({ key: text, scope: text, source: text }),
  }),
  files: rows({ path, kind, sha256: digest, executable: z.boolean() }),
  loader_keys: rows({ path, values: z.nullable(rows({ keys: texts })) }),
  graphs: rows({ class: text, briefing }),
});

export const parseCandidate: Reader<Candidate> = reader(CANDIDATE_SCHEMA, candidate);

export const parseSnapshot: Reader<Snapshot> = reader(
  SNAPSHOT_SCHEMA,
  z.object({
    briefed_version: text,
    candidate,
    commit: text,
    bundle_sha256: digest,
    baseline_sha256: digest,
    manifest_sha256: digest,
    bystanders_sha256: digest,
    inputs: z.optional(rows({ path: text, kind: text, sha256: maybeText })),
    steering_keys: z.optional(rows({ path: text, keys: z.array(texts) })),
    tested: z.optional(
      z.object({ plan_sha256: text, trials: z.int(), controls: rows({ path: text, sha256: maybeText }) }),
    ),
    waivers: rows({ contract: text }),
  }),
);

export const parseBaseline: Reader<BehaviorBaseline> = reader(
  BASELINE_SCHEMA,
  z.object({
    clients: rows({ client: text, version: text, platform: text, binary_sha256: maybeText, observed_models: texts }),
    cases: rows({
      client: text,
      case: text,
      conducts: rows({ loader_events: rows({ path: text }), tool_calls: rows({ name: text, argv: text }) }),
    }),
    conflict_signals: texts,
    allowlist: z.object({ cases: rows({ surface: text, case: text, pins: z.object({}), conflict: texts }) }),
  }),
);

export const parseLock: Reader<LockFile> = reader(
  LOCK_SCHEMA,
  z.object({
    last_known_good: z.object({
      release_id: releaseId,
      label: maybeText,
      candidate_sha256: digest,
      snapshot_sha256: digest,
      bundle_sha256: digest,
      behavior_baseline_sha256: digest,
    }),
    clients: z.record(text, z.object({ version: text, binary_sha256: maybeText, graphs: z.record(text, hashes) })),
  }),
  'yaml',
);

export const parseEvent: Reader<ReleaseEvent> = reader(
  EVENT_SCHEMA,
  z.object({
    sequence: z.int(),
    at: text,
    action: z.enum(['stage', 'promote', 'rollback']),
    release_id: releaseId,
    label: maybeText,
    candidate_sha256: digest,
    stage: maybeText,
    commit: text,
    snapshot_sha256: z.nullable(digest),
    previous: maybeText,
  }),
);

export const parseApproval: Reader<Approval> = reader(
  APPROVAL_SCHEMA,
  z.object({ owner: text, gate: z.enum(GATES), result: z.literal('pass'), bundle_sha256: digest, at: text }),
);
