import { listInstructionFiles } from '../briefing/inventory.js';
import { isSettingsLike } from '../briefing/names.js';
import { comparePaths, isInside, relative, resolve } from '../tree/paths.js';
import type { Workspace } from '../tree/workspace.js';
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

export function changedBetween(before: readonly FileFingerprint[], after: readonly FileFingerprint[]): string[] {
  const digests = (files: readonly FileFingerprint[]) => new Map(files.map(({ path, sha256 }) => [path, sha256]));
  const [then, now] = [digests(before), digests(after)];
  return [...new Set([...then.keys(), ...now.keys()])].filter((path) => then.get(path) !== now.get(path));
}

function describe({ view, root }: Workspace, paths: readonly string[]): FileFingerprint[] {
  return [...new Set(paths)]
    .filter((path) => view.isFile(path))
    .sort(comparePaths)
    .map((path) => ({ path: relative(root, path), sha256: view.digest(path), bytes: view.size(path) }));
}
