import { listInstructionFiles } from '../clients/inventory.js';
import { isInstructionLike, isSettingsLike } from '../clients/names.js';
import type { CopyChange } from '../lab/copy.js';
import { decodeText } from '../text/decode.js';
import { sha256 } from '../text/hash.js';
import { comparePaths, isInside, relative, resolve } from '../tree/paths.js';
import type { Workspace } from '../tree/workspace.js';
import type { ChangedFile } from './observation.js';
import type { FileFingerprint } from './records.js';

/** Every instruction-like file of the repository, and `others`. It says what could load, not what did. */
export function fingerprint(workspace: Workspace, others: readonly string[] = []): FileFingerprint[] {
  const { root } = workspace;
  const own = listInstructionFiles(workspace).filter((path) => isInside(root, path));
  return describe(workspace, [...own, ...others.map((path) => resolve(root, path))]);
}

/** The repository's client settings. Some clients rewrite their own at launch, so a change voids no trial. */
export function fingerprintSettings(workspace: Workspace): FileFingerprint[] {
  return describe(workspace, workspace.files().filter(isSettingsLike));
}

/** The fingerprint after a trial, given the files that it changed. */
export function fingerprintAfter(
  { root }: Workspace,
  before: readonly FileFingerprint[],
  changes: readonly CopyChange[],
): FileFingerprint[] {
  const files = new Map(before.map((file) => [resolve(root, file.path), file]));
  for (const { path, kind, content } of changes) {
    if (!files.has(path) && !isInstructionLike(path)) continue;
    if (kind === 'removed') files.delete(path);
    else
      files.set(path, { path: relative(root, path), sha256: content && sha256(content), bytes: content?.length ?? 0 });
  }
  return [...files.values()].sort((a, b) => comparePaths(a.path, b.path));
}

export function describeChanges({ root }: Workspace, changes: readonly CopyChange[]): ChangedFile[] {
  return changes.map(({ path, content }) => ({
    path: relative(root, path),
    sha256: content && sha256(content),
    text: content && decodeText(content),
  }));
}

export function changedBetween(before: readonly FileFingerprint[], after: readonly FileFingerprint[]): string[] {
  const digests = (files: readonly FileFingerprint[]) => new Map(files.map(({ path, sha256 }) => [path, sha256]));
  const [then, now] = [digests(before), digests(after)];
  return [...new Set([...then.keys(), ...now.keys()])].filter((path) => then.get(path) !== now.get(path));
}

function describe({ view, root }: Workspace, paths: readonly string[]): FileFingerprint[] {
  return [...new Set(paths.flatMap((path) => [path, view.realPath(path)]))]
    .filter((path) => view.isFile(path))
    .sort(comparePaths)
    .map((path) => ({ path: relative(root, path), sha256: view.digest(path), bytes: view.size(path) }));
}
