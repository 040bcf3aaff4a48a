import { describeCandidate } from '../../release/candidate/candidate.js';
import { openCheckout } from '../../release/candidate/checkout.js';
import { waiversOf } from '../../release/qualify/plan.js';
import type { ReleaseRefusal } from '../../release/refusal.js';
import { findPromotion, nameOf, type ReleaseName } from '../../release/releases.js';
import { planRevert } from '../../release/revert/plan.js';
import { consentOf, requireKept } from '../../release/rollback/consent.js';
import type { RollbackStep } from '../../release/rollback/draft.js';
import { termsIn } from '../../release/rollback/plan.js';
import { openRepository } from '../../storage/repository.js';
import { transact } from '../../storage/transaction.js';
import { inspectClone } from '../../tree/clone.js';
import { withChanges } from '../../tree/overlay.js';
import { toNativePath } from '../../tree/paths.js';
import { openWorkingTree } from '../../tree/workspace.js';
import type { ReleaseResult } from './common.js';
import type { RollbackOptions } from './rollback.js';

export interface RevertOptions extends Pick<RollbackOptions, 'dir' | 'dryRun' | 'restore' | 'keep'> {
  /** The release to undo: its id or the start of it, or its label. By default, the last known good. */
  release?: string;
}

export interface RevertResult extends ReleaseResult, ReleaseName {
  schema: 'briefed/release-revert/v1';
  /** `unchanged`: nothing of that release's change is left. `planned`: a dry run that would go ahead. */
  status: 'reverted' | 'unchanged' | 'planned' | 'refused';
  dry_run: boolean;
  /** The release that it replaced. */
  previous: ReleaseName;
  /** What the working tree then holds. Null when the revert is refused. */
  candidate: ReleaseName | null;
  steps: RollbackStep[];
  refusals: ReleaseRefusal[];
}

/** Undoes what one release changed, and keeps later work. The lock file stays, since the result is a new candidate. */
export async function releaseRevert(options: RevertOptions = {}): Promise<RevertResult> {
  const { release, dryRun = false, restore = [], keep = [] } = options;
  const repository = openRepository(options.dir);
  const typed = { restore: restore || [], keep, here: openWorkingTree('.').dir };
  return transact(
    repository,
    async ({ recovered, commit }): Promise<RevertResult> => {
      const pair = findPromotion(repository, release);
      const checkout = await openCheckout(repository);
      const { steps, changes, refusals } = planRevert(checkout, pair, consentOf(repository, typed));
      requireKept(repository, typed, steps);
      const outcome = withChanges(checkout.workspace, changes);
      const status =
        refusals.length > 0 ? 'refused' : changes.size === 0 ? 'unchanged' : dryRun ? 'planned' : 'reverted';
      const terms = termsIn(outcome) ?? checkout.candidate.terms;
      const candidate =
        status === 'refused' ? null : nameOf(describeCandidate(outcome, terms, checkout.candidate.label));
      if (status === 'reverted') commit('revert', changes);
      return {
        schema: 'briefed/release-revert/v1',
        root: toNativePath(repository.root),
        ...nameOf(pair.after.candidate),
        status,
        dry_run: dryRun,
        previous: nameOf(pair.before.candidate),
        candidate,
        steps,
        refusals,
        waivers: waiversOf(checkout.manifest),
        incomplete: inspectClone(repository.root).gaps(),
        recovered,
      };
    },
    { dryRun },
  );
}
