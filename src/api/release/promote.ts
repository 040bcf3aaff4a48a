import { misuse } from '../../errors.js';
import type { CountedApproval } from '../../release/approval/standing.js';
import { promoteCandidate } from '../../release/promote.js';
import type { ReleaseRefusal } from '../../release/refusal.js';
import { nameOf, type ReleaseName } from '../../release/releases.js';
import { openRepository } from '../../storage/repository.js';
import { aboutCandidate, type ReleaseOptions, type ReleaseResult } from './common.js';

export interface PromoteOptions extends ReleaseOptions {
  /** The stage to pass, which must be the next. By default, the next. */
  stage?: string;
  /** Pass every stage that is left, or none. */
  all?: boolean;
  /** A bundle's folder, or the start of its digest. By default, the candidate's newest. */
  bundle?: string;
  /** Judge the evidence, and write nothing. */
  dryRun?: boolean;
}

export interface PromoteResult extends ReleaseResult, ReleaseName {
  schema: 'briefed/release-promote/v1';
  /** `staged` passed a stage before the last. `unchanged` is the last known good already. */
  status: 'promoted' | 'staged' | 'unchanged' | 'refused';
  dry_run: boolean;
  bundle_sha256: string | null;
  /** The approvals of that bundle which count. */
  approvals?: CountedApproval[];
  stages: { id: string; passed: boolean }[];
  /** The last known good release before this command. */
  previous: ReleaseName | null;
  refusals: ReleaseRefusal[];
}

/** Moves the working tree's candidate through its next stage. The last stage makes it the last known good. */
export async function releasePromote({
  dir,
  stage,
  all = false,
  bundle,
  dryRun = false,
}: PromoteOptions = {}): Promise<PromoteResult> {
  if (all && stage !== undefined) throw misuse('--stage names one stage and --all takes every one; give one');
  const done = await promoteCandidate(openRepository(dir), { stage, all, bundle, dryRun, now: new Date() });
  return {
    schema: 'briefed/release-promote/v1',
    status: done.status,
    ...aboutCandidate(done.checkout, done.gateOne, done.recovered),
    dry_run: dryRun,
    bundle_sha256: done.bundle?.digest ?? null,
    approvals: done.approvals,
    stages: done.checkout.manifest.stages.map(({ id }) => ({ id, passed: done.passed.includes(id) })),
    previous: done.previous && nameOf(done.previous.snapshot.candidate),
    refusals: done.refusals,
  };
}
