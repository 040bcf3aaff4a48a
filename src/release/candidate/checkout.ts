import { BriefedError } from '../../errors.js';
import { MANIFEST_FILE } from '../../manifest/names.js';
import { readManifest } from '../../manifest/read.js';
import type { Manifest } from '../../manifest/types.js';
import { entryAt } from '../../storage/disk.js';
import type { Repository } from '../../storage/repository.js';
import type { Workspace } from '../../tree/workspace.js';
import type { Candidate } from '../store/formats.js';
import { describeCandidate } from './candidate.js';
import { termsOf } from './terms.js';
import { openReleaseTree } from './tree.js';

/** A working tree as a release sees it. */
export interface Checkout {
  repository: Repository;
  workspace: Workspace;
  manifest: Manifest;
  candidate: Candidate;
}

export async function openCheckout(repository: Repository): Promise<Checkout> {
  const workspace = openReleaseTree(repository);
  const manifest = await readManifest(workspace);
  if (!manifest) {
    const remedy = entryAt(repository, MANIFEST_FILE)
      ? 'that git would track; take it out of .gitignore'
      : 'here; "briefed init" writes one';
    throw new BriefedError('no-manifest', `there is no ${MANIFEST_FILE} ${remedy}`);
  }
  const candidate = describeCandidate(workspace, termsOf(manifest), manifest.release_id);
  return { repository, workspace, manifest, candidate };
}
