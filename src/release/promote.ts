import { BriefedError } from '../errors.js';
import { MANIFEST_FILE } from '../manifest/names.js';
import type { RolloutStage } from '../manifest/types.js';
import type { Repository } from '../storage/repository.js';
import { type Recovery, transact } from '../storage/transaction.js';
import { didYouMean } from '../text/suggest.js';
import { listOf } from '../text/words.js';
import { child, relative } from '../tree/paths.js';
import type { CountedApproval } from './approval/standing.js';
import type { Bundle } from './bundle/read.js';
import { type Checkout, openCheckout } from './candidate/checkout.js';
import { assessEvidence } from './evidence.js';
import type { GateOne } from './qualify/gate-one.js';
import type { ReleaseRefusal } from './refusal.js';
import { lastKnownGood, nameOf, stagesPassed } from './releases.js';
import { findUncommitted } from './rollback/uncommitted.js';
import { seal } from './seal.js';
import { checkStage } from './stages.js';
import type { ReleaseEvent } from './store/formats.js';
import { type Release, readHistory } from './store/read.js';
import { eventChanges, nextEvent, pointerChanges } from './store/write.js';
import { findUntestedSince } from './untested.js';

export interface PromoteRequest {
  /** The stage that the caller expects to be next. */
  stage?: string;
  /** Go through every stage that is left. */
  all: boolean;
  bundle?: string;
  dryRun: boolean;
  now: Date;
}

export interface Promotion {
  checkout: Checkout;
  gateOne: GateOne;
  /** `staged` passed a stage before the last. `unchanged` is the last known good already. */
  status: 'promoted' | 'staged' | 'unchanged' | 'refused';
  bundle: Bundle | null;
  approvals: CountedApproval[];
  /** The stages behind the candidate once this step is taken. */
  passed: string[];
  /** The last known good release before this step. */
  previous: Release | null;
  refusals: ReleaseRefusal[];
  recovered: Recovery | null;
}

export function promoteCandidate(repository: Repository, request: PromoteRequest): Promise<Promotion> {
  return transact(
    repository,
    async ({ recovered, commit }) => {
      const checkout = await openCheckout(repository);
      const { candidate, manifest } = checkout;
      const [previous, history] = [lastKnownGood(repository), readHistory(repository)];
      const { bundle, ...standing } = assessEvidence(checkout, previous, request.bundle);
      const finish = (
        status: Promotion['status'],
        passed: readonly RolloutStage[],
        refusals: ReleaseRefusal[] = [],
      ): Promotion => ({
        checkout,
        gateOne: standing.gateOne,
        status,
        bundle,
        approvals: standing.approvals,
        passed: passed.map(({ id }) => id),
        previous,
        refusals,
        recovered,
      });
      const behind = leadingStages(manifest.stages, stagesPassed(history, candidate));
      const due = manifest.stages.slice(behind.length, request.all ? undefined : behind.length + 1);
      const asked = request.stage === undefined ? undefined : requireStage(manifest.stages, request.stage);
      const isReleased = previous?.snapshot.candidate.candidate_sha256 === candidate.candidate_sha256;
      const unqualified = standing.refusals.every(({ code }) => code === 'not-qualified');
      const isTested = isReleased && findUntestedSince(previous, checkout).length === 0;
      if (isTested && unqualified && (!bundle || isSameEvidence(previous, bundle)))
        return finish('unchanged', manifest.stages);
      // Run again after a crash, the command must not take a second step that nobody asked for.
      const hasJustPassed = recovered?.action === 'promotion' && behind.length > 0 && !asked && !request.all;
      if (hasJustPassed || (asked && behind.includes(asked))) return finish('staged', behind);

      const refusals = [
        ...standing.refusals,
        ...(standing.refusals.length === 0 ? standing.awaited : []),
        ...refuseUncommittedManifest(checkout),
      ];
      if (asked && asked !== due[0])
        refusals.push({
          code: 'stage-order',
          message: `stage ${due[0]?.id} comes before ${asked.id}; promote through it first`,
        });
      for (const stage of bundle && refusals.length === 0 ? due : [])
        refusals.push(...(await checkStage({ checkout, bundle: bundle as Bundle, previous, ...standing }, stage)));
      if (!bundle || refusals.length > 0) return finish('refused', behind, refusals);

      const isLast = behind.length + due.length === manifest.stages.length;
      const sealed = isLast ? seal(checkout, bundle, previous) : null;
      const events: ReleaseEvent[] = [];
      for (const stage of due) {
        const release = stage === due.at(-1) ? sealed?.release : undefined;
        events.push(
          nextEvent([...history, ...events], {
            at: request.now.toISOString(),
            action: release ? 'promote' : 'stage',
            ...nameOf(candidate),
            stage: stage.id,
            commit: bundle.index.repository.commit ?? '',
            bundle_sha256: bundle.digest,
            snapshot_sha256: release?.snapshot_sha256 ?? null,
            previous: previous?.snapshot.candidate.release_id ?? null,
          }),
        );
      }
      const changes = [
        ...(sealed?.objects ?? []),
        ...events.flatMap(eventChanges),
        ...(sealed ? pointerChanges(sealed.release) : []),
      ];
      commit('promotion', new Map(changes));
      return finish(isLast ? 'promoted' : 'staged', [...behind, ...due]);
    },
    request,
  );
}

/** The stages that count as passed: those before the first that is not, and never the last. */
export function leadingStages(stages: readonly RolloutStage[], passed: readonly string[]): RolloutStage[] {
  const next = stages.findIndex(({ id }) => !passed.includes(id));
  return stages.slice(0, next < 0 ? -1 : next);
}

function requireStage(stages: readonly RolloutStage[], id: string): RolloutStage {
  const stage = stages.find((one) => one.id === id);
  if (stage) return stage;
  const ids = stages.map((one) => one.id);
  throw new BriefedError(
    'unknown-stage',
    `the manifest has no stage "${id}"${didYouMean(id, ids) || `; it has ${listOf(ids)}`}`,
  );
}

/** Qualifying a release again gives a new bundle. Only other binaries or other behaviour are worth a new snapshot. */
function isSameEvidence({ snapshot }: Release, bundle: Bundle): boolean {
  return snapshot.bundle_sha256 === bundle.digest || snapshot.baseline_sha256 === bundle.index.behavior.baseline_sha256;
}

/** The policy is read from the working tree, so an edit that nobody has seen could waive anything. */
function refuseUncommittedManifest({ repository, manifest, workspace: { view, root } }: Checkout): ReleaseRefusal[] {
  return [MANIFEST_FILE, manifest.repository.allowed_signers ?? []]
    .flat()
    .flatMap((path) =>
      findUncommitted(repository, [path, relative(root, view.realPath(child(root, path)))]).length === 0
        ? []
        : { code: 'uncommitted-work', message: `${path} has uncommitted changes; commit them first` },
    );
}
