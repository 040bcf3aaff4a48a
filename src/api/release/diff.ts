import { BriefedError } from '../../errors.js';
import type { Waiver } from '../../manifest/contract-types.js';
import { type Bundle, locateBundle, openBundle, readReleased } from '../../release/bundle/read.js';
import { openCheckout } from '../../release/candidate/checkout.js';
import { compareReleases, type ReleaseSide } from '../../release/diff/compare.js';
import type { Cause, ReleaseDiffSection } from '../../release/diff/types.js';
import { listUpgradeEffects } from '../../release/diff/upgrade.js';
import { findEvidence } from '../../release/evidence.js';
import { waiversOf } from '../../release/qualify/plan.js';
import { findRelease, nameOf, type ReleaseName } from '../../release/releases.js';
import { openRepository, type Repository } from '../../storage/repository.js';
import { recover } from '../../storage/transaction.js';
import { inspectClone } from '../../tree/clone.js';
import { toNativePath } from '../../tree/paths.js';
import { type DiffResult, diff } from '../diff.js';
import type { ReleaseOptions, ReleaseResult } from './common.js';

export type { Cause, ReleaseDifference, ReleaseDiffSection, SectionId } from '../../release/diff/types.js';

export interface ReleaseDiffOptions extends ReleaseOptions {
  /** A release's id or label, `previous`, `candidate`, or a bundle. By default, the last known good. */
  from?: string;
  /** The later release, named as `from` is. By default, the candidate in the working tree. */
  to?: string;
}

export interface ComparedRelease extends ReleaseName {
  kind: 'release' | 'candidate' | 'bundle';
  /** Null for a candidate that has not been qualified. */
  bundle_sha256: string | null;
}

export interface ReleaseDiffResult extends ReleaseResult {
  schema: 'briefed/release-diff/v1';
  from: ComparedRelease;
  to: ComparedRelease;
  /** Always all six, in order. */
  sections: ReleaseDiffSection[];
  /** For each client whose version differs: what `diff --from --to` gives for today's files, in every directory. */
  upgrades?: DiffResult[];
  /** Every cause that a difference points to. Empty when nothing differs. */
  points_to: Cause[];
}

interface Side extends ReleaseSide {
  name: ComparedRelease;
  waivers: Waiver[];
}

/** Compares two releases in six sections, and says where each difference points. */
export async function releaseDiff({
  dir,
  from = 'last-known-good',
  to = 'candidate',
}: ReleaseDiffOptions = {}): Promise<ReleaseDiffResult> {
  const repository = openRepository(dir);
  const recovered = await recover(repository);
  const [before, after] = [await openSide(repository, from), await openSide(repository, to)];
  const sections = compareReleases(before, after);
  const upgrades: DiffResult[] = [];
  for (const { client, version } of after.candidate.terms.clients) {
    const old = before.candidate.terms.clients.find((pin) => pin.client === client)?.version ?? version;
    if (old !== version)
      upgrades.push(
        await diff({ dir: toNativePath(repository.root), from: `${client}@${old}`, to: `${client}@${version}` }),
      );
  }
  sections.find(({ id }) => id === 'graph')?.differences.push(...upgrades.flatMap(listUpgradeEffects));
  const causes = new Set(sections.flatMap(({ differences }) => differences.map(({ points_to }) => points_to)));
  return {
    schema: 'briefed/release-diff/v1',
    root: toNativePath(repository.root),
    from: before.name,
    to: after.name,
    sections,
    upgrades,
    points_to: (['resolver', 'client', 'model'] as const).filter((cause) => causes.has(cause)),
    waivers: after.waivers,
    incomplete: inspectClone(repository.root).gaps(),
    recovered,
  };
}

async function openSide(repository: Repository, name: string): Promise<Side> {
  if (name === 'candidate') {
    const checkout = await openCheckout(repository);
    const found = findEvidence(checkout);
    if ('code' in found && found.code === 'damaged-bundle') throw new BriefedError('damaged', found.message);
    const bundle = 'code' in found ? null : found;
    const { candidate } = checkout;
    const described = { ...nameOf(candidate), kind: 'candidate' as const, bundle_sha256: bundle?.digest ?? null };
    return {
      name: described,
      candidate,
      baseline: bundle && readReleased(bundle).baseline,
      waivers: waiversOf(checkout.manifest),
    };
  }
  try {
    const { snapshot, baseline } = findRelease(repository, name);
    const { candidate, bundle_sha256, waivers } = snapshot;
    return { name: { ...nameOf(candidate), kind: 'release', bundle_sha256 }, candidate, baseline, waivers };
  } catch (error) {
    const folder =
      error instanceof BriefedError && error.code === 'unknown-release' && locateBundle(() => repository, name);
    if (!folder) throw error;
    const bundle = openBundle(folder);
    if ('damage' in bundle) throw new BriefedError('damaged', bundle.damage);
    return sideOfBundle(bundle);
  }
}

function sideOfBundle(bundle: Bundle): Side {
  const { index, digest } = bundle;
  return {
    name: { ...nameOf(index), kind: 'bundle', bundle_sha256: digest },
    ...readReleased(bundle),
    waivers: index.waivers,
  };
}
