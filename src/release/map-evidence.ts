import { basename, join } from 'node:path';
import { readEvidence } from '../contract/evidence/read.js';
import { summarizeRun } from '../contract/summary.js';
import { BriefedError } from '../errors.js';
import { DEFAULT_POLICY } from '../manifest/contract-types.js';
import { policyOf } from '../manifest/policy.js';
import type { Manifest } from '../manifest/types.js';
import type { MappedEvidence } from '../map/types.js';
import { openRepository } from '../storage/repository.js';
import { BUNDLE } from './bundle/formats.js';
import { listBundles, locateBundle, openBundle } from './bundle/read.js';
import { DIGEST } from './bundle/verify.js';
import { openCheckout } from './candidate/checkout.js';
import { findEvidence } from './evidence.js';

/** The trials in a contract run's folder, or in a release bundle that is named by its folder or digest. */
export function readNamedEvidence(root: string, name: string, manifest: Manifest | null): MappedEvidence | null {
  const dir = locateBundle(() => openRepository(root), name);
  if (dir === null) return null;
  const bundle = openBundle(dir);
  if (!('damage' in bundle)) return summarize(bundle.index.release_id, join(dir, BUNDLE.trials), manifest);
  if (DIGEST.test(basename(dir))) throw new BriefedError('damaged', bundle.damage);
  return summarize(basename(dir), dir, manifest);
}

/** The trials of the newest intact bundle for the working tree's content. A bundle for other content says nothing. */
export async function findCurrentEvidence(root: string, manifest: Manifest): Promise<MappedEvidence | null> {
  try {
    const repository = openRepository(root);
    const bundle = listBundles(repository).length > 0 && findEvidence(await openCheckout(repository));
    return bundle && 'dir' in bundle
      ? summarize(bundle.index.release_id, join(bundle.dir, BUNDLE.trials), manifest)
      : null;
  } catch (error) {
    // Without git, or with a manifest that cannot make a release, there is no candidate to have evidence.
    if (error instanceof BriefedError) return null;
    throw error;
  }
}

function summarize(origin: string, dir: string, manifest: Manifest | null): MappedEvidence | null {
  const summary = summarizeRun(readEvidence(dir), manifest ? policyOf(manifest) : DEFAULT_POLICY);
  return summary.trials.length > 0 ? { origin, summary } : null;
}
