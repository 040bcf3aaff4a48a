import { BriefedError } from '../../errors.js';
import { findLocalLinks, fits, type LocalLink } from '../../project/local-links.js';
import { portableTree } from '../../project/trees.js';
import type { Repository } from '../../storage/repository.js';
import { toNativePath } from '../../tree/paths.js';
import { openWorkingTree, type Workspace } from '../../tree/workspace.js';
import { readLock, readRelease } from '../store/read.js';

/** A portable tree. The local links are not in it, but the files behind them are part of its release. */
export interface ReleaseTree extends Workspace {
  localLinks?: readonly LocalLink[];
}

export function openReleaseTree(repository: Repository, revision?: string): ReleaseTree {
  const tree = portableTree(repository, revision);
  return { ...tree, localLinks: listLocalLinks(repository, tree) };
}

/** The links of this checkout and of the last release, so that a clone without them holds the same release. */
export function listLocalLinks(repository: Repository, tree: Workspace): LocalLink[] {
  const own = findLocalLinks(openWorkingTree(toNativePath(repository.root)).workspace, tree);
  const links = [...readReleasedLinks(repository).filter((link) => fits(tree, link)), ...own];
  return [...new Map(links.map((link) => [link.path, link])).values()];
}

function readReleasedLinks(repository: Repository): LocalLink[] {
  try {
    const digest = readLock(repository)?.last_known_good.snapshot_sha256;
    return (digest && readRelease(repository, digest).snapshot.candidate.local_links) || [];
  } catch (error) {
    // Whoever needs the release itself reports the damage.
    if (error instanceof BriefedError) return [];
    throw error;
  }
}
