import type { Hashes } from '../../briefing/types.js';
import { MANIFEST_FILE } from '../../manifest/names.js';
import { fingerprintOf } from '../../storage/disk.js';
import { headCommit, type Repository } from '../../storage/repository.js';
import { type Recovery, transact } from '../../storage/transaction.js';
import type { Gap } from '../../tree/gaps.js';
import type { Workspace } from '../../tree/workspace.js';
import { describeCandidate } from '../candidate/candidate.js';
import { type Drift, graphKey } from '../candidate/drift.js';
import { openReleaseTree } from '../candidate/tree.js';
import { type DriftCause, explainDrift } from '../drift-cause.js';
import type { ReleaseRefusal } from '../refusal.js';
import { findRelease } from '../releases.js';
import type { Snapshot } from '../store/formats.js';
import { type Release, readHistory, storedAt } from '../store/read.js';
import { eventChanges, nextEvent, pointerChanges } from '../store/write.js';
import { consentOf, requireKept, type TypedConsent } from './consent.js';
import type { RollbackStep } from './draft.js';
import type { Move } from './moves.js';
import { planRollback, termsIn } from './plan.js';

export interface RollbackRequest extends TypedConsent {
  to: string | undefined;
  dryRun: boolean;
  now: Date;
}

/** The hashes that one client resolves in one class once the files are restored. */
export interface GraphCheck {
  client: string;
  class: string;
  hashes: Hashes | null;
  equal: boolean;
}

export interface RollbackOutcome extends DriftCause {
  /** `unchanged`: the working tree held the release already. `planned`: a dry run that would go ahead. */
  status: 'rolled-back' | 'unchanged' | 'planned' | 'refused';
  steps: RollbackStep[];
  refusals: ReleaseRefusal[];
  /** The directories that have moved since the release. Their instructions are restored at the new place. */
  moves: Move[];
  incomplete: Gap[];
  /** Whether the working tree is now the release; without a write, whether it would be. `model_drift` does not count. */
  verified: boolean;
  graphs: GraphCheck[];
  /** What still differs from the release. */
  remaining: Drift[];
  recovered: Recovery | null;
}

export function rollBack(
  repository: Repository,
  request: RollbackRequest,
): Promise<RollbackOutcome & { release: Release }> {
  return transact(
    repository,
    ({ recovered, commit }) => {
      // A rollback that was cut short has just moved the pointer. Going to `previous` again would go back twice.
      const isRepeat = recovered?.action === 'rollback' && request.to === 'previous';
      const release = findRelease(repository, isRepeat ? undefined : request.to);
      const { candidate } = release.snapshot;
      const consent = consentOf(repository, request);
      const { steps, changes, refusals, moves, gaps, outcome } = planRollback(repository, release.snapshot, consent);
      requireKept(repository, request, steps);
      const finish = (status: RollbackOutcome['status'], reached: Workspace) => ({
        release,
        status,
        steps,
        refusals,
        moves,
        incomplete: gaps,
        ...compareWith(repository, release.snapshot, reached),
        recovered,
      });
      if (refusals.length > 0) return finish('refused', outcome);

      const history = readHistory(repository);
      const pointer = pointerChanges(release).filter(
        ([path, content]) => fingerprintOf(storedAt(repository, path)) !== fingerprintOf(content),
      );
      const last = history.findLast(({ action }) => action !== 'stage');
      const isPointerRight =
        pointer.length === 0 || (last?.snapshot_sha256 === release.snapshot_sha256 && request.to === undefined);
      if (changes.size === 0 && isPointerRight) return finish('unchanged', outcome);
      if (request.dryRun) return finish('planned', outcome);

      const event = nextEvent(history, {
        at: request.now.toISOString(),
        action: 'rollback',
        release_id: candidate.release_id,
        label: candidate.label,
        candidate_sha256: candidate.candidate_sha256,
        stage: null,
        commit: headCommit(repository) ?? release.snapshot.commit,
        bundle_sha256: release.snapshot.bundle_sha256,
        snapshot_sha256: release.snapshot_sha256,
        previous: last?.release_id ?? null,
      });
      commit('rollback', new Map([...changes, ...eventChanges(event), ...pointer]));
      return finish('rolled-back', openReleaseTree(repository));
    },
    request,
  );
}

function compareWith(
  repository: Repository,
  snapshot: Snapshot,
  workspace: Workspace,
): DriftCause & Pick<RollbackOutcome, 'verified' | 'graphs' | 'remaining'> {
  // A manifest that was kept may pin other clients than the release, or be broken.
  const terms = termsIn(workspace);
  const candidate = describeCandidate(workspace, terms ?? snapshot.candidate.terms);
  const { drift, ...cause } = explainDrift(repository, snapshot, { workspace, candidate });
  const broken: Drift = { kind: 'file', subject: MANIFEST_FILE, change: 'changed', detail: 'it cannot be read' };
  const remaining = terms ? drift : [...drift, broken];
  const moved = [...remaining, ...cause.model_drift].filter(({ kind }) => kind === 'graph');
  const graphs = snapshot.candidate.graphs.map((graph) => ({
    client: graph.briefing.client,
    class: graph.class,
    hashes: candidate.graphs.find((other) => graphKey(other) === graphKey(graph))?.briefing.hashes ?? null,
    equal: !moved.some(({ subject }) => subject === graphKey(graph)),
  }));
  return { verified: remaining.length === 0, graphs, remaining, ...cause };
}
