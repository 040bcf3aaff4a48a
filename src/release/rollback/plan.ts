import { contextFolderOf } from '../../clients/context-files.js';
import { LOADERS } from '../../clients/loaders.js';
import { CLIENT_FOLDERS, isInstructionLike, isSettingsLike } from '../../clients/names.js';
import { MANIFEST_FILE } from '../../manifest/names.js';
import { parseManifest } from '../../manifest/parse.js';
import { isForeign } from '../../project/directories.js';
import { isOwnOutput } from '../../project/own-output.js';
import { parentsOf } from '../../storage/paths.js';
import type { Repository } from '../../storage/repository.js';
import { decodeData } from '../../text/decode.js';
import { sha256 } from '../../text/hash.js';
import { listOf } from '../../text/words.js';
import { describeGap, type Gap } from '../../tree/gaps.js';
import { type Content, contentIn, withChanges } from '../../tree/overlay.js';
import { child, relative } from '../../tree/paths.js';
import { isInSubmodule } from '../../tree/submodules.js';
import type { Workspace } from '../../tree/workspace.js';
import { describeCandidate } from '../candidate/candidate.js';
import { comparableWith } from '../candidate/drift.js';
import { readExistingPaths } from '../candidate/existing-paths.js';
import { isProse, isSpelledAsRead } from '../candidate/files.js';
import { contextSettingsOf, settingsFileAt } from '../candidate/loader-keys.js';
import { termsOf } from '../candidate/terms.js';
import { openReleaseTree } from '../candidate/tree.js';
import type { ReleaseRefusal } from '../refusal.js';
import type { Candidate, ReleaseFile, ReleaseTerms, Snapshot } from '../store/formats.js';
import { readObject } from '../store/read.js';
import { type Consent, propose, type RollbackDraft, type RollbackStep } from './draft.js';
import { findLoosened, isGuardScript } from './guards.js';
import { refuseLosses } from './losses.js';
import { restoreManifest } from './manifest-edit.js';
import { findMoves, type Move } from './moves.js';
import { relocate, relocateLink, relocateManifest, reverse } from './relocate.js';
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
  const draft: RollbackDraft = {
    repository,
    workspace,
    consent,
    existed,
    moves,
    steps: [],
    changes: new Map(),
    refusals: [],
  };

  const manifest = workspace.view.read(child(workspace.root, MANIFEST_FILE));
  const today = termsIn(workspace);
  // What the release never recorded is left alone.
  const describe = (tree: Workspace, terms: ReleaseTerms) => comparableWith(release, describeCandidate(tree, terms));
  const underOldTerms = describe(workspace, release.terms);
  const current = today ? describe(workspace, today) : underOldTerms;
  for (const file of snapshot.candidate.files) restoreFile(draft, file);
  restoreKeys(draft, { ...snapshot, candidate: release }, current);
  const released = readObject(repository, snapshot.manifest_sha256, "the release's manifest");
  const edit = restoreManifest(manifest, relocateManifest(moves, released));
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

function relocateRelease(release: Candidate, moves: readonly Move[]): Candidate {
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
export function termsIn({ view, root }: Workspace): ReleaseTerms | null {
  const bytes = view.read(child(root, MANIFEST_FILE));
  const manifest = bytes && parseManifest(decodeData(bytes)).manifest;
  return manifest && termsOf(manifest);
}

function restoreFile(draft: RollbackDraft, file: ReleaseFile): void {
  const { kind, executable } = file;
  const path = relocate(draft.moves, file.path);
  const held = contentIn(draft.workspace, path);
  if (kind === 'file' && held?.kind === kind && sha256(held.bytes) === file.sha256) return;
  const stored = readObject(draft.repository, file.sha256, `the snapshot of ${file.path}`);
  const bytes = kind === 'link' ? Buffer.from(relocateLink(draft.moves, file.path, stored.toString())) : stored;
  if (held?.kind === kind && bytes.equals(held.bytes)) return;
  // Even when it is imported, a settings file is never put back whole: it holds permissions and hooks. A file
  // in a submodule is that repository's to restore.
  if (
    path === MANIFEST_FILE ||
    isOwnOutput(path.toLowerCase()) ||
    holdsControls(path) ||
    (file.context !== undefined && held !== null && isGuardScript(draft.workspace, path)) ||
    isInSubmodule(draft.workspace, path)
  ) {
    draft.steps.push({ action: 'keep', path, keys: [] });
    return;
  }
  // To bring back a document that is gone loses nothing.
  if (file.context === 'definition') requireGuardsKept(draft, path, held?.bytes, bytes);
  else if (!isInstructions(path, kind) && (held || !isProse(path)))
    requireConsent(
      draft,
      path,
      `is ${file.context ? 'run by a hook or a server' : 'loaded but is no instruction file'}, and has changed`,
    );
  propose(draft, path, { kind, executable, bytes });
}

function requireConsent({ consent: { restore, keep }, refusals }: RollbackDraft, path: string, state: string): void {
  if (restore === true || restore.includes(path) || keep.includes(path)) return;
  const message = `${path} ${state}; say --restore ${path} or --keep ${path}`;
  refusals.push({ code: 'needs-consent', message });
}

function requireGuardsKept(draft: RollbackDraft, path: string, held?: Uint8Array, wanted?: Uint8Array): void {
  const keys = /\.(?:md|toml)$/.test(path) ? findLoosened(path, held, wanted) : [];
  if (keys.length > 0) requireConsent(draft, path, `would get back its earlier ${listOf(keys)}, which may permit more`);
}

function holdsControls(path: string): boolean {
  const folded = path.toLowerCase();
  return (
    isSettingsLike(`/${folded}`) || settingsFileAt([...LOADERS, ...LOADERS.map(contextSettingsOf)], folded) !== null
  );
}

/** What is there for agents alone: an instruction file, prose in a client's own folder, or a link to a folder of rules. */
function isInstructions(path: string, kind: ReleaseFile['kind']): boolean {
  const [name = '', ...folders] = path.split('/').reverse();
  const isClientsOwn = folders.some((folder) => folder !== '.github' && CLIENT_FOLDERS.includes(folder));
  const isRulesLink =
    kind === 'link' && CLIENT_FOLDERS.includes(folders[0] ?? '') && /^(?:rules|instructions)/.test(name);
  return isSpelledAsRead(path) || (isClientsOwn && isProse(path)) || isRulesLink;
}

/**
 * Of `files`, and of the release's own names in another case, deletes the instructions that are new. With
 * `withDocuments`, it also asks to delete a new document that would go on being loaded.
 */
function deleteAdded(
  draft: RollbackDraft,
  release: Candidate,
  files: readonly ReleaseFile[],
  withDocuments: boolean,
): void {
  const { workspace } = draft;
  const released = new Set(release.files.map(({ path }) => path));
  const folded = new Map([...released].map((path) => [path.toLowerCase(), path]));
  const named = new Map(files.map(({ path, context }) => [path, context]));
  // The list of what existed holds every document, and every file in a hidden folder, but no script elsewhere.
  const isInKnownSkill = (path: string) =>
    parentsOf(path).some(
      (dir) => named.has(`${dir}/SKILL.md`) && (released.has(`${dir}/SKILL.md`) || !draft.existed(`${dir}/SKILL.md`)),
    );
  const planned = new Set(draft.steps.map(({ path }) => path));
  for (const path of workspace.files().map((file) => relative(workspace.root, file))) {
    const twin = folded.get(path.toLowerCase());
    if (!named.has(path) && twin === undefined) continue;
    if (released.has(path) || planned.has(path) || draft.existed(path)) continue;
    if (isForeign(path) && !isInstructionLike(`/${path}`)) continue;
    const held = contentIn(workspace, path);
    if (named.get(path) === 'input' || (named.get(path) && (holdsControls(path) || isGuardScript(workspace, path))))
      continue;
    if (
      named.get(path) === 'definition' &&
      (contextFolderOf(`/${path}`) || isInKnownSkill(path) || held?.kind === 'link')
    ) {
      requireGuardsKept(draft, path, held?.bytes);
      propose(draft, path, null);
    } else if (isInstructions(twin ?? path, held?.kind ?? 'file')) propose(draft, path, null);
    else if (withDocuments && isProse(path)) {
      requireConsent(
        draft,
        path,
        'is loaded but is no instruction file, and is new since the release, so it would be deleted',
      );
      propose(draft, path, null);
    }
  }
}
