import type { CountedApproval } from '../../release/approval/standing.js';
import { type ClientState, inspectClients } from '../../release/binaries.js';
import { openCheckout } from '../../release/candidate/checkout.js';
import type { Drift } from '../../release/candidate/drift.js';
import { dirtyPaths } from '../../release/dirty.js';
import { type DriftCause, explainDrift } from '../../release/drift-cause.js';
import { assessEvidence } from '../../release/evidence.js';
import { leadingStages } from '../../release/promote.js';
import { qualifiedPins } from '../../release/qualify/plan.js';
import type { ReleaseRefusal } from '../../release/refusal.js';
import { lastKnownGood, nameOf, type ReleaseName, stagesPassed } from '../../release/releases.js';
import type { LockFile, ReleaseEvent } from '../../release/store/formats.js';
import { findDamage, readHistory } from '../../release/store/read.js';
import { lockOf } from '../../release/store/write.js';
import { findUntestedSince } from '../../release/untested.js';
import { headCommit, openRepository } from '../../storage/repository.js';
import { recover } from '../../storage/transaction.js';
import { aboutCandidate, type ReleaseOptions, type ReleaseResult } from './common.js';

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
  const repository = openRepository(dir);
  const recovered = await recover(repository);
  const checkout = await openCheckout(repository);
  const { candidate, manifest } = checkout;
  const [lastGood, history] = [lastKnownGood(repository), readHistory(repository)];
  const released = lastGood?.snapshot.candidate;
  const isReleased = released?.candidate_sha256 === candidate.candidate_sha256;

  const { bundle, refusals, awaited, approvals, gateOne } = assessEvidence(checkout, lastGood);
  const passed = isReleased ? manifest.stages : leadingStages(manifest.stages, stagesPassed(history, candidate));
  const standing = refusals.some(({ code }) => code === 'not-qualified')
    ? 'unqualified'
    : refusals.length > 0
      ? 'refused'
      : 'qualified';
  const damage = lastGood ? findDamage(repository, lastGood.snapshot) : [];
  const difference = lastGood
    ? explainDrift(repository, lastGood.snapshot, checkout)
    : { drift: [], model_drift: [], changed_inputs: [], released_with: null };
  const { root, waivers, incomplete, assumptions } = aboutCandidate(checkout, gateOne, recovered);
  const unrecorded =
    released && !released.context_keys
      ? [...candidate.files.filter(({ context }) => context), ...(candidate.context_keys ?? [])]
      : [];
  const isAsRecorded = lastGood !== null && difference.drift.length + difference.model_drift.length === 0;
  const holdsRelease = (isAsRecorded || difference.model_drift.length > 0) && damage.length === 0;
  const untested = lastGood && holdsRelease ? findUntestedSince(lastGood, checkout) : [];
  return {
    schema: 'briefed/release-status/v1',
    root,
    candidate: {
      ...nameOf(candidate),
      state:
        isReleased || (isAsRecorded && standing === 'unqualified')
          ? 'released'
          : passed.length > 0 && standing !== 'refused'
            ? 'staged'
            : standing,
      stage: passed.at(-1)?.id ?? null,
      stages: manifest.stages.map((stage) => ({ id: stage.id, passed: passed.includes(stage) })),
      commit: headCommit(repository),
      dirty: dirtyPaths(checkout).length > 0,
      bundle_sha256: bundle?.digest ?? null,
      approvals,
      refusals: isReleased ? refusals.filter(({ code }) => code !== 'not-qualified') : [...refusals, ...awaited],
      graphs: candidate.graphs.map(({ class: id, briefing }) => ({
        client: briefing.client,
        class: id,
        hashes: briefing.hashes,
      })),
    },
    last_known_good: lastGood && lockOf(lastGood).last_known_good,
    matches_lock: holdsRelease && untested.length === 0,
    untested,
    unrecorded: unrecorded.map(({ path }) => path),
    ...difference,
    damage,
    clients: await inspectClients(qualifiedPins(released ?? candidate), lastGood),
    history,
    waivers,
    incomplete,
    assumptions,
    recovered,
  };
}
