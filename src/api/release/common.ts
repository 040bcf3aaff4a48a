import type { Waiver } from '../../manifest/contract-types.js';
import type { Assumption } from '../../predict/assumptions.js';
import type { Checkout } from '../../release/candidate/checkout.js';
import type { GateOne } from '../../release/qualify/gate-one.js';
import { waiversOf } from '../../release/qualify/plan.js';
import { nameOf, type ReleaseName } from '../../release/releases.js';
import type { Recovery } from '../../storage/transaction.js';
import type { Gap } from '../../tree/gaps.js';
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
  /** What git or the disk withheld. */
  incomplete: Gap[];
  /** Where gate one ran: the settings that exist only in the manifest, and on which its answer depends. */
  assumptions?: Assumption[];
  /** An interrupted change that this command finished first. */
  recovered: Recovery | null;
}

export function aboutCandidate(
  { repository, manifest, candidate }: Checkout,
  { gaps, assumptions }: GateOne,
  recovered: Recovery | null,
): ReleaseResult & ReleaseName {
  return {
    root: toNativePath(repository.root),
    ...nameOf(candidate),
    waivers: waiversOf(manifest),
    incomplete: gaps,
    assumptions,
    recovered,
  };
}
