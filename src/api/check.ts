import { type CheckOptions, type CheckResult, inspect } from '../check/inspect.js';
import type { FalseClaim } from '../check/rule.js';
import { misuse } from '../errors.js';
import type { Manifest } from '../manifest/types.js';
import { hasUnfinishedChange, repositoryOf } from '../storage/repository.js';
import { openWorkingTree } from '../tree/workspace.js';

export type { Baseline, BaselineEntry } from '../check/baseline.js';
export type { Blame, Finding, Fix, Repair, Severity } from '../check/finding.js';
export type { Edit } from '../diagnosis/remedy/edits.js';
export type { CheckOptions, CheckResult };

/** Finds the instructions that are lost, hidden, stale or in conflict. It runs no client and no command of the repository. */
export async function check(options: CheckOptions = {}): Promise<CheckResult> {
  refuseMisuse(options);
  const { fix = false, dryRun = false } = options;
  const repository = repositoryOf(openWorkingTree(options.dir ?? '.').workspace);
  const recovered =
    !dryRun && hasUnfinishedChange(repository)
      ? await (await import('../storage/transaction.js')).recover(repository)
      : null;
  if (!fix && !dryRun) return { ...(await inspect(options, checkClaims)).result, recovered };
  const { found, fixes, hasWritten } = await (await import('../check/fix/repair.js')).repair(
    repository,
    () => inspect(options, checkClaims),
    dryRun,
  );
  return { ...(hasWritten ? await inspect(options, checkClaims) : found).result, fixes, recovered };
}

function refuseMisuse({ updateBaseline, base, baseline, fix, dryRun, maxWarnings }: CheckOptions): void {
  const rivals = {
    '--base': base !== undefined,
    '--no-baseline': baseline === false,
    '--fix': fix,
    '--dry-run': dryRun,
  };
  const rival = Object.entries(rivals).find(([, isGiven]) => isGiven)?.[0];
  if (updateBaseline && rival)
    throw misuse(`--update-baseline records every finding as it is now, so it cannot go with ${rival}`);
  if (maxWarnings !== undefined && !(Number.isInteger(maxWarnings) && maxWarnings >= 0)) {
    throw misuse('maxWarnings must be a whole number of at least 0');
  }
}

/** A claim is checked against a release's candidate, so that code is loaded only for a manifest that needs it. */
export async function checkClaims(root: string, manifest: Manifest | null, revision?: string): Promise<FalseClaim[]> {
  if (!manifest) return [];
  const { candidate_sha256, last_known_good = {} } = manifest.bundle;
  if (![manifest.repository.commit, candidate_sha256, ...Object.values(last_known_good)].some(Boolean)) return [];
  return (await import('../release/manifest-claims.js')).checkManifestClaims(root, manifest, revision);
}
