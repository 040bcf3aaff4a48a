import { baseFinder } from '../../manifest/bases.js';
import { MANIFEST_FILE } from '../../manifest/names.js';
import { parseManifest } from '../../manifest/parse.js';
import type { Repository } from '../../storage/repository.js';
import { decodeData } from '../../text/decode.js';
import { describeGap, type Gap } from '../../tree/gaps.js';
import { type Content, withChanges } from '../../tree/overlay.js';
import { child, relative } from '../../tree/paths.js';
import type { Workspace } from '../../tree/workspace.js';
import { describeCandidate } from '../candidate/candidate.js';
import { comparableWith } from '../candidate/drift.js';
import { readExistingPaths } from '../candidate/existing-paths.js';
import { termsOf } from '../candidate/terms.js';
import { openReleaseTree } from '../candidate/tree.js';
import type { ReleaseRefusal } from '../refusal.js';
import type { Candidate, ReleaseTerms, Snapshot } from '../store/formats.js';
import { readObject } from '../store/read.js';
import { type Consent, propose, type RollbackStep, startDraft } from './draft.js';
import { refuseLosses } from './losses.js';
import { restoreManifest } from './manifest-edit.js';
import { findMoves, type Move } from './moves.js';
import { relocate, relocateManifest, reverse } from './relocate.js';
import { deleteAdded, restoreBase, restoreFile } from './restore-files.js';
import { restoreKeys } from './restore-keys.js';

export interface RollbackPlan {
  steps: RollbackStep[];
  changes: Map<string, Content | null>;
  refusals: ReleaseRefusal[];
  /** The directories whose instructions are restored at a new place. */
  moves: Move[];
  gaps: Gap[];
  /** What the working tree would then hold. */
  outcome: Workspace;
}

export function planRollback(repository: Repository, snapshot: Snapshot, consent: Consent): RollbackPlan {
  const workspace = openReleaseTree(repository);
  const wasThere = readExistingPaths(readObject(repository, snapshot.bystanders_sha256, "the release's list of files"));
  const { moves, doubts, gaps } = findMoves(repository, workspace, snapshot, wasThere);
  const release = relocateRelease(snapshot.candidate, moves);
  const existed = (path: string) => wasThere(path) || wasThere(relocate(reverse(moves), path));
  const draft = startDraft({ repository, workspace, consent, existed, moves });

  const manifest = workspace.view.read(child(workspace.root, MANIFEST_FILE));
  const today = termsIn(workspace);
  // What the release never recorded is left alone.
  const describe = (tree: Workspace, terms: ReleaseTerms) => comparableWith(release, describeCandidate(tree, terms));
  const underOldTerms = describe(workspace, release.terms);
  const current = today ? describe(workspace, today) : underOldTerms;
  for (const file of snapshot.candidate.files) restoreFile(draft, file);
  restoreKeys(draft, { ...snapshot, candidate: release }, current);
  const released = readObject(repository, snapshot.manifest_sha256, "the release's manifest");
  for (const base of snapshot.bases ?? []) restoreBase(draft, base);
  const findBase = baseFinder(withChanges(workspace, draft.changes));
  const edit = restoreManifest(manifest, relocateManifest(moves, released), findBase);
  const manifestPath = manifest
    ? relative(workspace.root, workspace.view.realPath(child(workspace.root, MANIFEST_FILE)))
    : MANIFEST_FILE;
  if (edit) propose(draft, manifestPath, { kind: 'file', bytes: edit.bytes }, edit.keys);

  deleteAdded(draft, release, [...current.files, ...underOldTerms.files], false);
  // The restored settings may name a file that today's do not. A document whose import is gone by now stays.
  deleteAdded(draft, release, describe(withChanges(workspace, draft.changes), release.terms).files, true);
  const { steps, changes } = draft;
  const unsure = doubts
    .filter(({ path }) => changes.get(path) === null)
    .map(({ from, to, path }) => ({
      code: 'incomplete',
      message: `${from} is gone and may have moved to ${to}, which git cannot tell here; ${gaps.length > 0 ? gaps.map(describeGap).join('; ') : 'commit the move first'}, or say --keep ${path}`,
    }));
  return {
    steps: steps.sort((a, b) => (a.path < b.path ? -1 : 1)),
    changes,
    refusals: [...draft.refusals, ...refuseClashes(release), ...unsure, ...refuseLosses(repository, changes)],
    moves: moves.filter(({ from, to }) => from !== to),
    gaps,
    outcome: withChanges(workspace, changes),
  };
}

export function relocateRelease(release: Candidate, moves: readonly Move[]): Candidate {
  const moved = <File extends { path: string }>(file: File) => ({ ...file, path: relocate(moves, file.path) });
  const execution_classes = release.terms.execution_classes.map(({ root, cwd, target_path, ...rest }) => ({
    ...rest,
    root: relocate(moves, root),
    cwd: relocate(moves, cwd),
    target_path: target_path && relocate(moves, target_path),
  }));
  return {
    ...release,
    files: release.files.map(moved),
    loader_keys: release.loader_keys.map(moved),
    context_keys: release.context_keys?.map(moved),
    terms: { ...release.terms, execution_classes },
  };
}

/** Two directories that have become one may each have had a file of the same name. */
function refuseClashes({ files }: Candidate): ReleaseRefusal[] {
  const digests = new Map(files.map(({ path, sha256 }) => [path, sha256]));
  return files
    .filter(({ path, sha256 }) => digests.get(path) !== sha256)
    .map(({ path }) => ({
      code: 'in-the-way',
      message: `two directories of the release have become one, and each had its own ${path}; restore it by hand`,
    }));
}

/** Null when the manifest is missing or broken. */
export function termsIn(workspace: Workspace): ReleaseTerms | null {
  const bytes = workspace.view.read(child(workspace.root, MANIFEST_FILE));
  const manifest = bytes && parseManifest(decodeData(bytes), baseFinder(workspace)).manifest;
  return manifest && termsOf(manifest);
}
