// What the rules about the manifest share.
import { MANIFEST_FILE } from '../manifest/names.js';
import type { KeyPath } from '../manifest/types.js';
import { child } from '../tree/paths.js';
import type { RuleContext } from './rule.js';

/** The place of a fault that stands at a key of the manifest. */
export function atKey({ workspace, manifest }: RuleContext, ...keys: KeyPath) {
  return { path: child(workspace.root, MANIFEST_FILE), line: manifest?.lineOf(...keys) ?? 1, data: { keys } };
}

/** A path that a glob matches, with `x` for each wildcard. */
export function sampleOf(glob: string): string {
  return glob
    .replace(/\{([^,{}]*)[^{}]*\}/g, '$1')
    .replaceAll('**/', '')
    .replace(/[*?]+/g, 'x');
}
