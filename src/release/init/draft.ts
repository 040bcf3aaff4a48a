import { runCheck } from '../../check/engine.js';
import type { Finding } from '../../check/finding.js';
import type { ClientChoice } from '../../clients/model/loader.js';
import { parseManifest } from '../../manifest/parse.js';
import { manifestError } from '../../manifest/read.js';
import type { Manifest } from '../../manifest/types.js';
import type { Workspace } from '../../tree/workspace.js';
import { receivesNothing } from '../qualify/delivery.js';
import type { ReleaseClass } from '../store/formats.js';
import { describeClient, findOwners, nestedClasses, rootClass } from './discover.js';
import type { DraftFacts } from './manifest-text.js';
import { manifestText } from './manifest-text.js';

/** Each class costs a run of every client. */
const MAX_NESTED_CLASSES = 4;

export interface ManifestDraft {
  leftOut: DraftFacts['leftOut'];
  text: string;
  manifest: Manifest;
}

/**
 * A manifest for a repository as it is. Declaring a class turns its warnings into errors, and the usual bridge, a
 * root `@AGENTS.md`, is dropped from every subdirectory. That stays a warning, so that the class can still guard
 * against other losses. A class with any other error is left as a comment, and reached from the root instead.
 */
export function draftManifest(workspace: Workspace, choices: readonly ClientChoice[]): ManifestDraft {
  const clients = choices.map((choice) => describeClient(workspace, choice));
  const base: DraftFacts = {
    clients,
    owners: findOwners(workspace),
    classes: [],
    leftOut: [],
    droppers: [],
    unbriefed: [],
  };
  const write = (found: Partial<DraftFacts>): ManifestDraft => {
    const unbriefed = choices.filter((choice) => receivesNothing(workspace, choice, found.classes ?? []));
    const text = manifestText({ ...base, ...found, unbriefed: unbriefed.map(({ loader }) => loader.id) });
    const { manifest, mistakes } = parseManifest(text);
    if (!manifest) throw manifestError(mistakes);
    return { text, manifest, leftOut: found.leftOut ?? [] };
  };
  const errorsWith = (found: Partial<DraftFacts>): Finding[] =>
    runCheck({ workspace, manifest: write(found).manifest }).findings.filter(({ severity }) => severity === 'error');

  const classes = [rootClass(workspace)];
  const nested = nestedClasses(workspace, choices, MAX_NESTED_CLASSES);
  if (nested.length === 0) return write({ classes });
  const known = new Set(errorsWith({ classes }).map(({ fingerprint }) => fingerprint));
  const faultsWith = (added: readonly ReleaseClass[], droppers: readonly string[]) =>
    errorsWith({ classes: [...classes, ...added], droppers }).filter(({ fingerprint }) => !known.has(fingerprint));

  const faults = faultsWith(nested, []);
  const dropped = faults.filter(({ rule }) => rule === 'import-dropped');
  const droppers = [...new Set(dropped.map(({ path }) => path))];
  if (dropped.length === faults.length) return write({ classes: [...classes, ...nested], droppers });

  const leftOut: DraftFacts['leftOut'][number][] = [];
  for (const one of nested) {
    const [fault] = faultsWith([one], droppers);
    const fromRoot = { ...one, id: `${one.id}-from-root`, cwd: '.' };
    if (fault) leftOut.push({ ...one, why: `${fault.rule} in ${fault.path}; "briefed check" says more` });
    if (!fault) classes.push(one);
    else if (one.target_path && faultsWith([fromRoot], droppers).length === 0) classes.push(fromRoot);
  }
  return write({ classes, leftOut, droppers });
}
