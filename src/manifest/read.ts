// The way in. It loads no parser until a manifest is there.
import type { Pins } from '../clients/select.js';
import { BriefedError } from '../errors.js';
import { decodeData } from '../text/decode.js';
import { count } from '../text/words.js';
import { child } from '../tree/paths.js';
import type { Workspace } from '../tree/workspace.js';
import { baseFinder } from './bases.js';
import { MANIFEST_FILE, MAX_MANIFEST_BYTES } from './names.js';
import type { Manifest, ManifestMistake, ParsedManifest } from './types.js';

const MISSPELLED_FILE = '.agent-release.yml';
const MISTAKES_SHOWN = 3;

/** The manifest at the workspace's root, or null when there is none. It throws when the file has a mistake. */
export async function readManifest(workspace: Workspace): Promise<Manifest | null> {
  const parsed = await tryReadManifest(workspace);
  if (!parsed && workspace.view.entryKind(child(workspace.root, MISSPELLED_FILE)) !== 'missing')
    throw new BriefedError('bad-manifest', `${MISSPELLED_FILE} is not read; rename it to ${MANIFEST_FILE}`);
  if (parsed?.manifest === null) throw manifestError(parsed.mistakes);
  return parsed?.manifest ?? null;
}

/** Like `readManifest`, but mistakes come back as data. It is for an earlier revision, which nobody can mend. */
export async function tryReadManifest(workspace: Workspace): Promise<ParsedManifest | null> {
  const { view, root } = workspace;
  const path = child(root, MANIFEST_FILE);
  if (view.entryKind(path) === 'missing') return null;
  const refuse = (message: string): ParsedManifest => ({ manifest: null, mistakes: [{ line: 1, message }] });
  if (!view.isFile(path)) return refuse('it must be a regular file, or a link to one');
  if (view.size(path) > MAX_MANIFEST_BYTES)
    return refuse(`a manifest holds at most ${count(MAX_MANIFEST_BYTES, 'byte')}`);
  const bytes = view.read(path);
  if (!bytes) return refuse('the file cannot be read; check its permissions');
  return (await import('./parse.js')).parseManifest(decodeData(bytes), baseFinder(workspace));
}

/** One line that names the first few mistakes. */
export function manifestError(mistakes: readonly ManifestMistake[]): BriefedError {
  const shown = mistakes.slice(0, MISTAKES_SHOWN).map(({ line, message }) => `${MANIFEST_FILE}:${line}: ${message}`);
  const rest = mistakes.slice(MISTAKES_SHOWN);
  if (rest.length > 0) shown.push(`${rest.length} more, from line ${rest[0]?.line}`);
  return new BriefedError('bad-manifest', shown.join(' | '));
}

export function pinsOf(manifest: Pick<Manifest, 'clients'> | null): Pins {
  return manifest?.clients ?? {};
}
