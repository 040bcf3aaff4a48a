import type { ClientChoice } from '../../briefing/loader.js';
import { runCheck } from '../../check/engine.js';
import type { Finding } from '../../check/finding.js';
import { parseManifest } from '../../manifest/parse.js';
import { manifestError } from '../../manifest/read.js';
import type { Manifest } from '../../manifest/types.js';
import { child } from '../../tree/paths.js';
import type { Workspace } from '../../tree/workspace.js';
import type { ReleaseClass } from '../store/formats.js';
import { describeClient, findOwners, nestedClasses, rootClass } from './discover.js';
import { type Findings, manifestText } from './manifest-text.js';

/** Each class costs a run of every client. */
const MOST_NESTED_CLASSES = 4;

export interface ManifestDraft {
  text: string;
  manifest: Manifest;
}

/**
 * A manifest for a repository as it is. Declaring a class turns its warnings into errors, so a class that would
 * fail gate one is left as a comment, and its directory is reached from the root instead.
 */
export function draftManifest(workspace: Workspace, choices: readonly ClientChoice[]): ManifestDraft {
  const base = { clients: choices.map((choice) => describeClient(workspace, choice)), owners: findOwners(workspace) };
  const write = (classes: readonly ReleaseClass[], leftOut: Findings['leftOut'] = []): ManifestDraft => {
    const text = manifestText({ ...base, classes, leftOut });
    const { manifest, mistakes } = parseManifest(text);
    if (!manifest) throw manifestError(mistakes);
    return { text, manifest };
  };
  const errorsWith = (classes: readonly ReleaseClass[]): Finding[] =>
    runCheck({ workspace, manifest: write(classes).manifest }).findings.filter(({ severity }) => severity === 'error');

  const classes = [rootClass(workspace)];
  const leftOut: Findings['leftOut'][number][] = [];
  const nested = nestedClasses(workspace, choices, MOST_NESTED_CLASSES).filter(({ cwd }) =>
    workspace.view.isDir(child(workspace.root, cwd)),
  );
  const known = new Set(nested.length > 0 ? errorsWith(classes).map(({ fingerprint }) => fingerprint) : []);
  const newFault = (added: readonly ReleaseClass[]) =>
    errorsWith([...classes, ...added]).find(({ fingerprint }) => !known.has(fingerprint));
  if (nested.length === 0 || !newFault(nested)) return write([...classes, ...nested]);

  for (const one of nested) {
    const fault = newFault([one]);
    const fromRoot = { ...one, id: `${one.id}-from-root`, cwd: '.' };
    if (fault) leftOut.push({ ...one, why: `${fault.rule} in ${fault.path}; "briefed check" says more` });
    if (!fault) classes.push(one);
    else if (one.target_path && !newFault([fromRoot])) classes.push(fromRoot);
  }
  return write(classes, leftOut);
}
