import { listContextFiles } from '../clients/context-files.js';
import { listInstructionFiles } from '../clients/inventory.js';
import { withLocalLinks } from '../project/local-links.js';
import { portableTree } from '../project/trees.js';
import type { Repository } from '../storage/repository.js';
import { tryGit } from '../tree/git.js';
import { type Content, withChanges } from '../tree/overlay.js';
import { relative } from '../tree/paths.js';
import type { Workspace } from '../tree/workspace.js';
import { readExistingPaths } from './candidate/existing-paths.js';
import type { Snapshot } from './store/formats.js';
import { readObject } from './store/read.js';

/** A tree with the files of a release. A squash merge may have taken its commit away, and then the working tree supplies the rest. */
export function openReleasedTree(
  repository: Repository,
  { candidate, commit, bystanders_sha256 }: Snapshot,
): Workspace {
  const isKept = tryGit(repository.root, ['cat-file', '-e', `${commit}^{commit}`]) !== null;
  const tree = portableTree(repository, isKept ? commit : undefined);
  const existed = readExistingPaths(readObject(repository, bystanders_sha256, "the release's list of files"));
  const told = [
    ...listInstructionFiles(tree),
    ...(candidate.context_keys ? listContextFiles(tree) : []).map(({ path }) => path),
  ];
  const later = told
    .map((path) => relative(tree.root, tree.view.realPath(path)))
    .filter((path) => !isKept && !existed(path));
  const changes = new Map<string, Content | null>(later.map((path) => [path, null]));
  for (const { path, kind, sha256, executable } of candidate.files)
    changes.set(path, { kind, executable, bytes: readObject(repository, sha256, path) });
  return withLocalLinks(withChanges(tree, changes), candidate.local_links ?? []);
}
