// What a rollback would write. It trusts a snapshot for contents only: what a path may be is judged here.
import { readdirSync } from 'node:fs';
import { CLIENT_FOLDERS, isInstructionLike, isSettingsLike } from '../../briefing/names.js';
import { isForeign } from '../../check/directories.js';
import { LOADERS } from '../../clients/loaders.js';
import { MANIFEST_FILE } from '../../manifest/names.js';
import { parseManifest } from '../../manifest/parse.js';
import { decodeText, decodeUtf8, detectEncoding } from '../../text/decode.js';
import { sha256 } from '../../text/hash.js';
import { listOf } from '../../text/words.js';
import { type Content, contentIn, withChanges } from '../../tree/overlay.js';
import { child, relative } from '../../tree/paths.js';
import type { Workspace } from '../../tree/workspace.js';
import { readBystanders } from '../candidate/bystanders.js';
import { describeCandidate } from '../candidate/candidate.js';
import { isProse } from '../candidate/files.js';
import { listSettingsFiles, loadersOfRelease, readLoaderKeys, settingsFileAt } from '../candidate/loader-keys.js';
import { choiceOf, termsOf } from '../candidate/terms.js';
import { portableTree } from '../candidate/trees.js';
import { isSame } from '../pairing.js';
import type { ReleaseRefusal } from '../refusal.js';
import { onDisk, type Repository } from '../repository.js';
import { entryAt, requireInside, textContent } from '../store/disk.js';
import type { Candidate, ReleaseFile, ReleaseTerms, Snapshot } from '../store/formats.js';
import { isOwnOutput } from '../store/places.js';
import { readObject } from '../store/read.js';
import { restoreManifest } from './manifest-edit.js';
import { editSettings, isEmptySettings } from './settings-edit.js';
import { findUncommitted } from './uncommitted.js';

export interface RollbackStep {
  /** `restore-keys` changes only `keys`. `keep` is a file that differs from the release and stays as it is. */
  action: 'restore' | 'restore-keys' | 'delete' | 'keep';
  path: string;
  keys: string[];
}

export interface Consent {
  /** Imported files that are not prose, and may be restored. With true, all may. */
  restore: true | readonly string[];
  /** Files to leave as they are. */
  keep: readonly string[];
}

export interface RollbackPlan {
  steps: RollbackStep[];
  changes: Map<string, Content | null>;
  refusals: ReleaseRefusal[];
  /** What the working tree would then hold. */
  outcome: Workspace;
}

interface Draft extends Omit<RollbackPlan, 'outcome'> {
  repository: Repository;
  workspace: Workspace;
  consent: Consent;
  existed(path: string): boolean;
}

export function planRollback(repository: Repository, snapshot: Snapshot, consent: Consent): RollbackPlan {
  const release = snapshot.candidate;
  const workspace = portableTree(repository);
  const underOldTerms = describeCandidate(workspace, release.terms);
  const existed = readBystanders(readObject(repository, snapshot.bystanders_sha256, "the release's list of files"));
  const draft: Draft = { repository, workspace, consent, existed, steps: [], changes: new Map(), refusals: [] };

  const manifest = workspace.view.read(child(workspace.root, MANIFEST_FILE));
  const today = termsIn(workspace);
  const current = today ? describeCandidate(workspace, today) : underOldTerms;
  for (const file of release.files) restoreFile(draft, file);
  restoreKeys(draft, snapshot, current);
  const edit = restoreManifest(manifest, readObject(repository, snapshot.manifest_sha256, "the release's manifest"));
  const manifestPath = manifest
    ? relative(workspace.root, workspace.view.realPath(child(workspace.root, MANIFEST_FILE)))
    : MANIFEST_FILE;
  if (edit) propose(draft, manifestPath, { kind: 'file', bytes: edit.bytes }, edit.keys);

  deleteAdded(
    draft,
    release,
    [...current.files, ...underOldTerms.files].map(({ path }) => path),
  );
  // The restored settings may name a file that today's do not.
  deleteAdded(
    draft,
    release,
    describeCandidate(withChanges(workspace, draft.changes), release.terms).files.map(({ path }) => path),
  );
  refuseLosses(draft);
  const { steps, changes, refusals } = draft;
  return {
    steps: steps.sort((a, b) => (a.path < b.path ? -1 : 1)),
    changes,
    refusals,
    outcome: withChanges(workspace, changes),
  };
}

/** Null when the manifest is missing or broken. */
export function termsIn({ view, root }: Workspace): ReleaseTerms | null {
  const bytes = view.read(child(root, MANIFEST_FILE));
  const manifest = bytes && parseManifest(decodeText(bytes)).manifest;
  return manifest && termsOf(manifest);
}

function propose(draft: Draft, path: string, content: Content | null, keys: string[] = []): void {
  const action = content === null ? 'delete' : keys.length > 0 ? 'restore-keys' : 'restore';
  const isKept = draft.consent.keep.includes(path);
  draft.steps = draft.steps.filter((step) => step.path !== path);
  draft.steps.push({ action: isKept ? 'keep' : action, path, keys });
  if (!isKept) draft.changes.set(path, content);
}

function restoreFile(draft: Draft, { path, kind, sha256: digest, executable }: ReleaseFile): void {
  const held = contentIn(draft.workspace, path);
  if (held?.kind === kind && sha256(held.bytes) === digest) return;
  // Even when it is imported, a settings file is never put back whole: it holds permissions and hooks.
  if (path === MANIFEST_FILE || isOwnOutput(path.toLowerCase()) || holdsControls(path)) {
    draft.steps.push({ action: 'keep', path, keys: [] });
    return;
  }
  const { restore, keep } = draft.consent;
  if (!isInstructions(path, kind) && restore !== true && !restore.includes(path) && !keep.includes(path)) {
    const message = `${path} is imported but is not prose, and has changed; say --restore ${path} or --keep ${path}`;
    draft.refusals.push({ code: 'needs-consent', message });
  }
  propose(draft, path, { kind, executable, bytes: readObject(draft.repository, digest, `the snapshot of ${path}`) });
}

function holdsControls(path: string): boolean {
  const folded = path.toLowerCase();
  return isSettingsLike(`/${folded}`) || settingsFileAt(LOADERS, folded) !== null;
}

/** Prose, or a link that stands for a folder of rules. */
function isInstructions(path: string, kind: ReleaseFile['kind']): boolean {
  const [name = '', folder = ''] = path.split('/').reverse();
  return isProse(path) || (kind === 'link' && CLIENT_FOLDERS.includes(folder) && /^(?:rules|instructions)/.test(name));
}

function restoreKeys(draft: Draft, snapshot: Snapshot, current: Candidate): void {
  const { workspace } = draft;
  const release = snapshot.candidate;
  const loaders = loadersOfRelease(snapshot);
  const newLoaders = current.terms.clients.map((pin) => choiceOf(pin).loader);
  const present = listSettingsFiles(workspace, loaders);
  const now = readLoaderKeys(workspace, loaders);
  const gone = release.loader_keys.flatMap(({ path }) =>
    present.some((file) => file.path === path) ? [] : (settingsFileAt([...loaders, ...newLoaders], path) ?? []),
  );
  for (const { path, format, keys } of [...present, ...gone]) {
    const [held, wanted] = [now, release.loader_keys].map((files) => files.find((file) => file.path === path));
    if (wanted?.values === null) continue;
    const valueIn = (file: typeof held, keyPath: readonly string[]) =>
      file?.values?.find((one) => isSame(one.keys, keyPath))?.value;
    const edits = keys
      .filter((keyPath) => !isSame([valueIn(held, keyPath)], [valueIn(wanted, keyPath)]))
      .map((keyPath) => ({ keys: keyPath, value: valueIn(wanted, keyPath) }));
    if (edits.length === 0 && held?.values !== null) continue;

    const bytes = workspace.view.read(child(workspace.root, path)) ?? new Uint8Array();
    const text = detectEncoding(bytes).startsWith('utf-8') ? editSettings(decodeUtf8(bytes), format, edits) : null;
    const names = edits.map((edit) => edit.keys.join('.'));
    if (text !== null)
      propose(draft, path, isEmptySettings(text) && !draft.existed(path) ? null : textContent(text), names);
    else if (draft.consent.keep.includes(path)) draft.steps.push({ action: 'keep', path, keys: names });
    else {
      const fault =
        held?.values === null ? 'cannot be parsed' : `is laid out so that ${listOf(names)} cannot be set alone`;
      draft.refusals.push({
        code: 'settings-not-editable',
        message: `${path} ${fault}; mend and commit it, or say --keep ${path}`,
      });
    }
  }
}

/** Of `paths`, and of the release's own names in another case, deletes the instructions that are new. */
function deleteAdded(draft: Draft, release: Candidate, paths: readonly string[]): void {
  const { workspace } = draft;
  const released = new Set(release.files.map(({ path }) => path));
  const folded = new Set([...released].map((path) => path.toLowerCase()));
  const named = new Set(paths);
  const planned = new Set(draft.steps.map(({ path }) => path));
  for (const path of workspace.files().map((file) => relative(workspace.root, file))) {
    if (!named.has(path) && !folded.has(path.toLowerCase())) continue;
    if (released.has(path) || planned.has(path) || draft.existed(path)) continue;
    const isOurs = isInstructionLike(`/${path}`) || !isForeign(path);
    if (isOurs && isInstructions(path, contentIn(workspace, path)?.kind ?? 'file')) propose(draft, path, null);
  }
}

function refuseLosses({ repository, changes, refusals }: Draft): void {
  const removed = new Set([...changes].flatMap(([path, content]) => (content ? [] : [path])));
  const removedFolded = new Set([...removed].map((path) => path.toLowerCase()));
  for (const [path, content] of changes) {
    requireInside(repository, path, removed);
    if (!content || !entryAt(repository, path)?.isDirectory()) continue;
    const inside = readdirSync(onDisk(repository, path), { recursive: true, encoding: 'utf8' }).map(
      (name) => `${path}/${name.replaceAll('\\', '/')}`,
    );
    const leadsToRemoved = (folder: string) => [...removed].some((gone) => `${gone}/`.startsWith(`${folder}/`));
    if (!inside.every(leadsToRemoved))
      refusals.push({ code: 'in-the-way', message: `${path} is now a folder with other files in it; move it away` });
  }
  // On a disk that folds case, a name that is restored shows the file that is deleted.
  const isOwnFile = (path: string) =>
    removed.has(path) || !removedFolded.has(path.toLowerCase()) || isListed(repository, path);
  const uncommitted = findUncommitted(repository, [...changes.keys()].filter(isOwnFile));
  if (uncommitted.length === 0) return;
  const message = `uncommitted work in ${listOf(uncommitted, 5)} would be lost; commit or stash it first`;
  refusals.push({ code: 'uncommitted-work', message });
}

function isListed(repository: Repository, path: string): boolean {
  const name = path.slice(path.lastIndexOf('/') + 1);
  return entryAt(repository, path) !== null && readdirSync(onDisk(repository, `${path}/..`)).includes(name);
}
