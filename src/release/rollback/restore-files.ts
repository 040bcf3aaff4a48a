// Plans which files go back, which are deleted, and which need consent for that.
import { contextFolderOf } from '../../clients/context-files.js';
import { LOADERS } from '../../clients/loaders.js';
import { CLIENT_FOLDERS, isInstructionLike, isSettingsLike } from '../../clients/names.js';
import { MANIFEST_FILE } from '../../manifest/names.js';
import { isForeign } from '../../project/directories.js';
import { isOwnOutput } from '../../project/own-output.js';
import { parentsOf } from '../../storage/paths.js';
import { decodeData } from '../../text/decode.js';
import { sha256 } from '../../text/hash.js';
import { listOf } from '../../text/words.js';
import { contentIn } from '../../tree/overlay.js';
import { relative } from '../../tree/paths.js';
import { isInSubmodule } from '../../tree/submodules.js';
import { isProse, isSpelledAsRead } from '../candidate/files.js';
import { contextSettingsOf, settingsFileAt } from '../candidate/loader-keys.js';
import type { Candidate, ReleaseFile, Snapshot } from '../store/formats.js';
import { readObject } from '../store/read.js';
import { propose, type RollbackDraft } from './draft.js';
import { findLoosened, isGuardScript } from './guards.js';
import { relocate, relocateLink } from './relocate.js';

/** A base holds policy beside its pins, so it goes back only with consent. One that this repository does not own stays. */
export function restoreBase(
  draft: RollbackDraft,
  { path, place, sha256: digest }: NonNullable<Snapshot['bases']>[number],
): void {
  if (place !== 'tree' || isInSubmodule(draft.workspace, path)) return;
  const bytes = readObject(draft.repository, digest, `the base ${path}`);
  const held = contentIn(draft.workspace, path);
  if (held && decodeData(held.bytes) === bytes.toString()) return;
  requireConsent(draft, path, 'is a base of the manifest, and its earlier policy may permit more');
  propose(draft, path, { kind: 'file', bytes });
}

/** `merged` takes the place of the file's stored bytes. */
export function restoreFile(draft: RollbackDraft, file: ReleaseFile, merged?: Buffer): void {
  const { kind, executable } = file;
  const path = relocate(draft.moves, file.path);
  const held = contentIn(draft.workspace, path);
  if (!merged && kind === 'file' && held?.kind === kind && sha256(held.bytes) === file.sha256) return;
  const stored = merged ?? readObject(draft.repository, file.sha256, `the snapshot of ${file.path}`);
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
export function deleteAdded(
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
