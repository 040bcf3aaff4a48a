import { isSame } from '../../briefing/pairing.js';
import type { BaseFinder } from '../../manifest/bases.js';
import { MANIFEST_SCHEMA } from '../../manifest/names.js';
import { parseManifest } from '../../manifest/parse.js';
import { decodeData } from '../../text/decode.js';
import { valueAt } from '../../text/structured.js';
import { yaml } from '../../text/vendor.js';
import { termsOf } from '../candidate/terms.js';
import { setYamlKey } from './yaml-edit.js';

/** What says which release the manifest describes. Owners, stages, policy and tests are today's, and stay. */
export const TERM_KEYS: readonly (readonly string[])[] = [
  ['extends'],
  ['repository', 'trust_root_markers'],
  ['execution_classes'],
  ['clients'],
  ['declared_references'],
  ['typed_contracts'],
  ['check', 'include'],
];
const RELEASE_KEYS = [['release_id'], ['repository', 'commit'], ['bundle', 'candidate_sha256'], ...TERM_KEYS];

export interface ManifestEdit {
  bytes: Uint8Array;
  /** The keys that change. Empty when the whole file is put back. */
  keys: string[];
}

/** Null when there is nothing to restore. A manifest that is missing or broken, or would be, is put back whole. */
export function restoreManifest(
  current: Uint8Array | null,
  released: Uint8Array,
  findBase: BaseFinder,
): ManifestEdit | null {
  // A base that is not installed does not make a manifest a broken one.
  const findOrEmpty: BaseFinder = (name, from) => {
    const found = findBase(name, from);
    return 'fault' in found ? { path: name, place: 'outside', text: `schema: ${MANIFEST_SCHEMA}` } : found;
  };
  const whole = { bytes: released, keys: [] };
  const [text, model] = [decodeData(current ?? new Uint8Array()), decodeData(released)];
  const wanted = parseManifest(model, findOrEmpty).manifest;
  if (!current || !parseManifest(text, findOrEmpty).manifest) return whole;

  const [now, then] = [text, model].map((source): unknown => yaml().parse(source, { merge: true, logLevel: 'silent' }));
  const differs = (keys: readonly string[]) => !isSame(valueAt(now, ...keys), valueAt(then, ...keys));
  if (!RELEASE_KEYS.some(differs)) return null;
  // Today's stages and tests may name a class or a client that the release did not have.
  for (const also of [[], [['stages']], [['stages'], ['canaries'], ['enforcement']]]) {
    const keys = [...RELEASE_KEYS, ...also].filter(differs);
    const edited = attempt(() =>
      keys.reduce((left, path) => setYamlKey(left, path, valueAt(then, ...path), model), text),
    );
    const result = parseManifest(edited, findOrEmpty).manifest;
    if (!result || (wanted && !isSame(termsOf(result), termsOf(wanted)))) continue;
    const bom = current[0] === 0xef ? '\uFEFF' : '';
    return { bytes: Buffer.from(bom + edited), keys: keys.map((path) => path.join('.')) };
  }
  return whole;
}

/** An edit fails where it would cut an alias from its anchor. */
function attempt(edit: () => string): string {
  try {
    return edit();
  } catch {
    return '';
  }
}
