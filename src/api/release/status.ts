import type { CountedApproval } from '../../release/approval/standing.js';
import { type ClientState, inspectClients } from '../../release/binaries.js';
import type { Drift } from '../../release/candidate/drift.js';
import type { DriftCause } from '../../release/drift-cause.js';
import type { ReleaseRefusal } from '../../release/refusal.js';
import type { ReleaseName } from '../../release/releases.js';
import type { LockFile, ReleaseEvent } from '../../release/store/formats.js';
import type { ReleaseOptions, ReleaseResult } from './common.js';
import { readStatus } from './read-status.js';

export interface CandidateStatus extends ReleaseName {
  /** `released` is the last known good. `staged` has passed some stages. `refused` has evidence that does not pass. */
  state: 'released' | 'staged' | 'qualified' | 'refused' | 'unqualified';
  /** The last stage that it passed. */
  stage: string | null;
  stages: { id: string; passed: boolean }[];
  commit: string | null;
  dirty: boolean;
  bundle_sha256: string | null;
  approvals: CountedApproval[];
  /** What stands between it and its next stage. */
  refusals: ReleaseRefusal[];
  graphs: { client: string; class: string; hashes: LockFile['clients'][string]['graphs'][string] }[];
}

export interface StatusResult extends ReleaseResult, DriftCause {
  schema: 'briefed/release-status/v1';
  candidate: CandidateStatus;
  last_known_good: LockFile['last_known_good'] | null;
  /** Where its bundle is: a folder of this checkout, and the CI run that made it. Either may be null. */
  evidence?: { path: string | null; url: string | null } | null;
  /**
   * True when the working tree is the last known good release, its snapshot is whole, and nothing is `untested`.
   * `model_drift` does not count.
   */
  matches_lock: boolean;
  /** What the repository declares today, and the release's trials did not test as it is now. */
  untested: ReleaseRefusal[];
  /** The skills, sub-agents and settings that the release does not cover, since the briefed that made it saw none. */
  unrecorded: string[];
  /** How the working tree differs from the last known good. */
  drift: Drift[];
  /** What a rollback would lack. */
  damage: string[];
  /** The clients of the last known good, or before any release of the candidate, on this machine. */
  clients: ClientState[];
  /** Oldest first. */
  history: ReleaseEvent[];
}

/** Says where the candidate stands, and how the working tree and the installed clients differ from the last release. */
export async function releaseStatus({ dir }: ReleaseOptions = {}): Promise<StatusResult> {
  const { status, pins, lastGood } = await readStatus(dir);
  return {
    ...status,
    clients: await inspectClients(
      pins.filter(({ support }) => support === 'qualified'),
      lastGood,
    ),
  };
}
