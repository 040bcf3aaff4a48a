import { misuse } from '../errors.js';
import { classifyChange } from '../release/affected/classify.js';
import type { AffectedReason } from '../release/affected/reason.js';
import { openRepository } from '../storage/repository.js';
import { type Recovery, recover } from '../storage/transaction.js';
import type { Gap } from '../tree/gaps.js';
import { toNativePath } from '../tree/paths.js';

export type { AffectedKind, AffectedReason } from '../release/affected/reason.js';

export interface AffectedOptions {
  /** Any directory of the repository. By default, the current one. */
  dir?: string;
  /** The change is measured from the merge base with this revision. */
  base: string;
  /** By default, the working tree with its untracked files. */
  head?: string;
}

export interface AffectedResult {
  schema: 'briefed/affected/v1';
  root: string;
  /** True too when briefed cannot tell. */
  affected: boolean;
  /** The merge base. Null when git cannot find one. */
  base: string | null;
  reasons: AffectedReason[];
  /** What git or the disk withheld. */
  incomplete: Gap[];
  /** An interrupted change that this command finished first. */
  recovered: Recovery | null;
}

/** Says whether a change touches anything that an instruction release depends on. */
export async function affected({ dir, base, head }: AffectedOptions): Promise<AffectedResult> {
  if (!base) throw misuse('name the revision to compare with, such as --base origin/main');
  const repository = openRepository(dir);
  const recovered = await recover(repository);
  const found = await classifyChange(repository, base, head);
  return {
    schema: 'briefed/affected/v1',
    root: toNativePath(repository.root),
    affected: found.reasons.length > 0,
    ...found,
    recovered,
  };
}
