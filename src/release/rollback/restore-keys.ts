// Plans the edits that put a release's keys back into the clients' settings files.
import { isSame } from '../../briefing/pairing.js';
import { textContent } from '../../storage/disk.js';
import { decodeUtf8, detectEncoding } from '../../text/decode.js';
import { listOf } from '../../text/words.js';
import { child } from '../../tree/paths.js';
import { listSettingsFiles, loadersOfRelease, readLoaderKeys, settingsFileAt } from '../candidate/loader-keys.js';
import { choiceOf } from '../candidate/terms.js';
import type { Candidate, LoaderKeys, Snapshot } from '../store/formats.js';
import { propose, type RollbackDraft } from './draft.js';
import { planKeyEdits } from './guards.js';
import { editSettings, isEmptySettings } from './settings-edit.js';

export function restoreKeys(draft: RollbackDraft, snapshot: Snapshot, current: Candidate): void {
  const { workspace } = draft;
  const release = snapshot.candidate;
  const loaders = loadersOfRelease(snapshot);
  const newLoaders = current.terms.clients.map((pin) => choiceOf(pin).loader);
  const present = listSettingsFiles(workspace, loaders);
  const now = readLoaderKeys(workspace, loaders);
  const recorded = [...release.loader_keys, ...(release.context_keys ?? [])];
  const gone = [...new Set(recorded.map(({ path }) => path))].flatMap((path) =>
    present.some((file) => file.path === path) ? [] : (settingsFileAt([...loaders, ...newLoaders], path) ?? []),
  );
  for (const { path, format, keys } of [...present, ...gone]) {
    const held = now.find((file) => file.path === path);
    const wanted = recorded.filter((file) => file.path === path);
    if (wanted.some(({ values }) => values === null)) continue;
    const valueIn = (files: readonly (LoaderKeys | undefined)[], keyPath: readonly string[]) =>
      files.flatMap((file) => file?.values ?? []).find((one) => isSame(one.keys, keyPath))?.value;
    const edits = keys.flatMap((keyPath) => planKeyEdits(keyPath, valueIn([held], keyPath), valueIn(wanted, keyPath)));
    if (edits.length === 0 && held?.values !== null) continue;

    const bytes = workspace.view.bytes(child(workspace.root, path));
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
