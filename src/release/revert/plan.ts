// What undoing one release would write. It shares a rollback's guards: it loosens no permission, and loses no work.
import { findChangedPairs, isSame } from '../../briefing/pairing.js';
import { baseFinder } from '../../manifest/bases.js';
import { MANIFEST_FILE } from '../../manifest/names.js';
import { parseManifest } from '../../manifest/parse.js';
import { decodeData } from '../../text/decode.js';
import { sha256 } from '../../text/hash.js';
import { valueAt } from '../../text/structured.js';
import { yaml } from '../../text/vendor.js';
import { contentIn, withChanges } from '../../tree/overlay.js';
import { child, relative } from '../../tree/paths.js';
import { describeCandidate } from '../candidate/candidate.js';
import type { Checkout } from '../candidate/checkout.js';
import { comparableWith } from '../candidate/drift.js';
import { readExistingPaths } from '../candidate/existing-paths.js';
import { type Consent, propose, type RollbackDraft, startDraft } from '../rollback/draft.js';
import { refuseLosses } from '../rollback/losses.js';
import { TERM_KEYS } from '../rollback/manifest-edit.js';
import { findMoves } from '../rollback/moves.js';
import { relocateRelease } from '../rollback/plan.js';
import { relocate, reverse } from '../rollback/relocate.js';
import { deleteAdded, restoreFile } from '../rollback/restore-files.js';
import { restoreKeys } from '../rollback/restore-keys.js';
import { editSettings, type KeyEdit } from '../rollback/settings-edit.js';
import type { Candidate, LoaderKeys, ReleaseFile, Snapshot } from '../store/formats.js';
import { readObject } from '../store/read.js';
import { undoText, undoValue } from './undo.js';

/** The release that is undone, and the one that it replaced. */
interface ReleasePair {
  before: Snapshot;
  after: Snapshot;
}

export function planRevert({ repository, workspace }: Checkout, pair: ReleasePair, consent: Consent): RollbackDraft {
  const pathsOf = ({ bystanders_sha256: digest }: Snapshot) =>
    readExistingPaths(readObject(repository, digest, "the release's list of files"));
  const [wasThere, stayed] = [pathsOf(pair.before), pathsOf(pair.after)];
  const { moves } = findMoves(repository, workspace, pair.after, stayed);
  const existed = (path: string) => wasThere(path) || wasThere(relocate(reverse(moves), path));
  const draft = startDraft({ repository, workspace, consent, existed, moves });
  undoFiles(draft, pair, stayed);
  undoSettings(draft, pair);
  undoManifest(draft, pair);
  draft.refusals.push(...refuseLosses(repository, draft.changes));
  draft.steps.sort((a, b) => (a.path < b.path ? -1 : 1));
  return draft;
}

/** A file that is to be kept is in nobody's way. */
function conflict(draft: RollbackDraft, path: string, fault: string): void {
  if (draft.consent.keep.includes(path)) draft.steps.push({ action: 'keep', path, keys: [] });
  else
    draft.refusals.push({ code: 'conflict', message: `${path}: ${fault}; undo that by hand, and say --keep ${path}` });
}

/** What only one of the two recorded did not change. */
function comparable({ before, after }: ReleasePair): [Candidate, Candidate] {
  return [comparableWith(after.candidate, before.candidate), comparableWith(before.candidate, after.candidate)];
}

/** `stayed` says whether a path existed at the later release. */
function undoFiles(draft: RollbackDraft, pair: ReleasePair, stayed: (path: string) => boolean): void {
  const [earlier, later] = comparable(pair);
  const read = (file: ReleaseFile) => readObject(draft.repository, file.sha256, `the snapshot of ${file.path}`);
  const added: ReleaseFile[] = [];
  const essence = ({ kind, sha256 }: ReleaseFile) => [kind, sha256];
  for (const { key, before, after } of findChangedPairs(earlier.files, later.files, ({ path }) => path, essence)) {
    const path = relocate(draft.moves, key);
    const held = contentIn(draft.workspace, path);
    const isAs = (file?: ReleaseFile) =>
      isSame([held ? [held.kind, sha256(held.bytes)] : null], [file ? essence(file) : null]);
    // A file that only began or ceased to be loaded was not written by the release.
    const wasUntouched = before ? !after && held !== null && stayed(key) : draft.existed(path);
    if (isAs(before) || wasUntouched) continue;
    if (isAs(after)) {
      if (before) restoreFile(draft, before);
      else added.push({ ...(after as ReleaseFile), path });
    } else if (before?.kind === 'file' && after?.kind === 'file' && held?.kind === 'file') {
      const merged = undoText({ before: read(before), after: read(after), today: held.bytes });
      if (merged) restoreFile(draft, { ...before, executable: held.executable ?? false }, merged);
      else conflict(draft, path, 'the lines that the release changed, or those beside them, have changed again');
    } else
      conflict(
        draft,
        path,
        `the release ${!before ? 'added' : !after ? 'deleted' : 'changed'} it, and it has ${held ? 'changed' : 'gone'} since`,
      );
  }
  deleteAdded(draft, { ...earlier, files: [] }, added, false);
}

function undoSettings(draft: RollbackDraft, pair: ReleasePair): void {
  const [earlier, later] = comparable(pair).map((one) => relocateRelease(one, draft.moves)) as [Candidate, Candidate];
  // A key is recorded only for a pinned client, so only the clients that both pin can be compared.
  const clients = later.terms.clients.filter(({ client }) =>
    earlier.terms.clients.some((pin) => pin.client === client),
  );
  const terms = { ...later.terms, clients };
  const today = comparableWith(earlier, describeCandidate(draft.workspace, terms));
  const filesOf = ({ loader_keys, context_keys = [] }: Candidate) => [...loader_keys, ...context_keys];
  const all = [earlier, later, today].flatMap(filesOf);
  const wanted = [...new Map(all.map((file) => [file.path, file])).values()].map(({ path, format }): LoaderKeys => {
    const entriesIn = (files: readonly LoaderKeys[]) =>
      files.flatMap((file) => (file.path === path && file.values) || []);
    const names = new Map(entriesIn(all).map(({ keys }) => [keys.join('\n'), keys]));
    if ([earlier, later].flatMap(filesOf).some((file) => file.path === path && file.values === null))
      return { path, format, values: null };
    const values = [...names.values()].map((keys) => {
      const [before, after, now] = [earlier, later, today].map(
        (one) => entriesIn(filesOf(one)).find((entry) => isSame(entry.keys, keys))?.value,
      );
      const { edits, conflicts } = undoValue({ before, after, today: now }, keys);
      if (conflicts.length > 0) conflict(draft, path, `${conflicts.join(', ')} has changed again since the release`);
      return {
        keys,
        value: edits.reduce((value, edit) => withValue(value, edit.keys.slice(keys.length), edit.value), now),
      };
    });
    return { path, format, values };
  });
  const target = { ...later, terms, loader_keys: wanted, context_keys: today.context_keys && [] };
  restoreKeys(draft, { ...pair.after, candidate: target }, today);
}

function withValue(data: unknown, [key, ...rest]: readonly string[], value: unknown): unknown {
  if (key === undefined) return value;
  const entries = Object.entries({ ...(data as object), [key]: withValue(valueAt(data, key), rest, value) });
  return Object.fromEntries(entries.filter(([, one]) => one !== undefined));
}

function undoManifest(draft: RollbackDraft, { before, after }: ReleasePair): void {
  const { repository, workspace } = draft;
  const { view, root } = workspace;
  const path = relative(root, view.realPath(child(root, MANIFEST_FILE)));
  const text = Buffer.from(view.bytes(child(root, path))).toString();
  const stored = [before, after].map((one) =>
    decodeData(readObject(repository, one.manifest_sha256, "the release's manifest")),
  );
  const [old, released, today] = [...stored, text].map((one): unknown =>
    yaml().parse(one, { merge: true, logLevel: 'silent' }),
  );
  const edits: KeyEdit[] = [];
  for (const keys of TERM_KEYS) {
    const undone = undoValue(
      { before: valueAt(old, ...keys), after: valueAt(released, ...keys), today: valueAt(today, ...keys) },
      keys,
    );
    edits.push(...undone.edits);
    if (undone.conflicts.length > 0)
      conflict(draft, path, `${undone.conflicts.join(', ')} has changed again since the release`);
  }
  const [oldBase, newBase] = [before, after].map(({ candidate }) => candidate.terms.base_sha256);
  if (oldBase !== newBase && valueAt(old, 'extends') === valueAt(released, 'extends'))
    conflict(
      draft,
      after.bases?.[0]?.path ?? path,
      "the release changed the manifest's base, which a revert does not write",
    );
  if (edits.length === 0) return;
  const edited = editSettings(text, 'yaml', edits);
  const [mistake] =
    edited === null
      ? []
      : parseManifest(decodeData(Buffer.from(edited)), baseFinder(withChanges(workspace, draft.changes))).mistakes;
  const names = edits.map(({ keys }) => keys.join('.'));
  if (edited !== null && !mistake) propose(draft, path, { kind: 'file', bytes: Buffer.from(edited) }, names);
  else
    conflict(
      draft,
      path,
      mistake ? `without the release's change, ${mistake.message}` : `${names.join(', ')} cannot be set alone`,
    );
}
