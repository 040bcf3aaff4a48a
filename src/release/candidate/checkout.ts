import { isInstructionLike, isSettingsLike } from '../../briefing/names.js';
import { BriefedError } from '../../errors.js';
import { MANIFEST_FILE } from '../../manifest/names.js';
import { readManifest } from '../../manifest/read.js';
import type { Manifest } from '../../manifest/types.js';
import { withChanges } from '../../tree/overlay.js';
import { revisionWorkspace, trackableWorkspace } from '../../tree/portable.js';
import type { Workspace } from '../../tree/workspace.js';
import type { Repository } from '../repository.js';
import { entryAt } from '../store/disk.js';
import type { Candidate } from '../store/formats.js';
import { OWN_OUTPUT } from '../store/places.js';
import { describeCandidate } from './candidate.js';
import { termsOf } from './terms.js';

/** A working tree as a release sees it. */
export interface Checkout {
  repository: Repository;
  workspace: Workspace;
  manifest: Manifest;
  candidate: Candidate;
}

export async function openCheckout(repository: Repository): Promise<Checkout> {
  const workspace = portableTree(repository);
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

/** What git tracks or would track, or what a revision holds. */
export function wholeTree({ root }: Pick<Repository, 'root'>, revision?: string): Workspace {
  const prefetch = (path: string) =>
    path === MANIFEST_FILE || isInstructionLike(`/${path}`) || isSettingsLike(`/${path}`);
  return revision ? revisionWorkspace(root, revision, { prefetch }) : trackableWorkspace(root);
}

export function withoutOwnOutput(workspace: Workspace): Workspace {
  return withChanges(workspace, new Map(OWN_OUTPUT.map((path) => [path, null])));
}

export function portableTree(repository: Pick<Repository, 'root'>, revision?: string): Workspace {
  return withoutOwnOutput(wholeTree(repository, revision));
}
