import type { Waiver } from '../../manifest/contract-types.js';
import type { Checkout } from '../../release/candidate/checkout.js';
import { waiversOf } from '../../release/qualify/plan.js';
import { nameOf, type ReleaseName } from '../../release/releases.js';
import type { Recovery } from '../../release/store/transaction.js';
import { toNativePath } from '../../tree/paths.js';

export interface ReleaseOptions {
  /** Any directory of the repository. By default, the current one. */
  dir?: string;
}

/** What every result of a release command holds. */
export interface ReleaseResult {
  root: string;
  /** What the release does not show. */
  waivers: Waiver[];
  /** An interrupted change that this command finished first. */
  recovered: Recovery | null;
}

/** @internal */
export function aboutCandidate(
  { repository, manifest, candidate }: Checkout,
  recovered: Recovery | null,
): ReleaseResult & ReleaseName {
  return { root: toNativePath(repository.root), ...nameOf(candidate), waivers: waiversOf(manifest), recovered };
}
