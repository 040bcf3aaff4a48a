import { MANIFEST_FILE } from '../manifest/names.js';
import { isOwnOutput } from '../project/own-output.js';
import { headCommit } from '../storage/repository.js';
import { git, listCommit, splitRecords } from '../tree/git.js';
import { isBlob } from '../tree/objects.js';
import { contentIn } from '../tree/overlay.js';
import { isInSubmodule } from '../tree/submodules.js';
import type { Checkout } from './candidate/checkout.js';

/**
 * The paths that differ from HEAD or are untracked, without our own output. `git status` trusts a file's size and
 * time, so the files that a release stores are also compared with HEAD's objects.
 */
export function dirtyPaths({ repository, workspace, candidate }: Checkout): string[] {
  const { root } = repository;
  const status = git(root, ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=all']);
  const reported = splitRecords(status).map((record) => record.slice(3));
  const commit = headCommit(repository);
  const committed = new Map((commit ? listCommit(root, commit) : []).map(({ path, id }) => [path, id]));
  const stored = [
    MANIFEST_FILE,
    ...[...candidate.files, ...candidate.loader_keys, ...(candidate.context_keys ?? [])].map(({ path }) => path),
  ];
  const differing = stored.filter((path) => {
    const content = contentIn(workspace, path);
    return content && !isInSubmodule(workspace, path) && !isBlob(content.bytes, committed.get(path) ?? '');
  });
  return [...new Set([...reported, ...differing])].filter((path) => !isOwnOutput(path));
}
