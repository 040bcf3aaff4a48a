import { isUsuallyRead } from '../clients/inventory.js';
import type { Repository } from '../storage/repository.js';
import { isInGit } from '../tree/git.js';
import { withChanges } from '../tree/overlay.js';
import { revisionWorkspace, trackableWorkspace } from '../tree/portable.js';
import { withSubmodules } from '../tree/submodule-trees.js';
import type { Workspace } from '../tree/workspace.js';
import { findLocalLinks, withLocalLinks } from './local-links.js';
import { OWN_OUTPUT } from './own-output.js';

/** What git tracks or would track, or what a revision holds. */
export function wholeTree({ root }: Pick<Repository, 'root'>, revision?: string): Workspace {
  const tree = revision ? revisionWorkspace(root, revision, isUsuallyRead) : trackableWorkspace(root, isUsuallyRead);
  return { ...withSubmodules(tree, root, revision), checkout: root };
}

export function withoutOwnOutput(workspace: Workspace): Workspace {
  return withChanges(workspace, new Map(OWN_OUTPUT.map((path) => [path, null])));
}

export function portableTree(repository: Pick<Repository, 'root'>, revision?: string): Workspace {
  return withoutOwnOutput(wholeTree(repository, revision));
}

/** Like `wholeTree`, with null for the working tree, and with the checkout's local links. A folder without git is taken as it is. */
export function openPortable(checkout: Workspace, revision: string | null): Workspace {
  const isPlainFolder = revision === null && !isInGit(checkout);
  if (isPlainFolder) return checkout;
  const tree = wholeTree(checkout, revision ?? undefined);
  return withLocalLinks(tree, findLocalLinks(checkout, tree));
}
