import { isSame } from '../briefing/pairing.js';
import { contextFolderOf } from '../clients/context-files.js';
import type { Repository } from '../storage/repository.js';
import { isInSubmodule } from '../tree/submodules.js';
import type { Workspace } from '../tree/workspace.js';
import { VERSION } from '../version.js';
import { comparableWith, type Drift, findDrift } from './candidate/drift.js';
import { readExistingPaths } from './candidate/existing-paths.js';
import { stillHolds, traceInputs } from './candidate/inputs.js';
import { termsOf } from './candidate/terms.js';
import type { Candidate, Snapshot } from './store/formats.js';
import { findDamage, readObject, readReleasedManifest } from './store/read.js';

export interface DriftCause {
  /** What this briefed resolves otherwise than the one that made the release, from files that have not changed. */
  model_drift: Drift[];
  /** When something differs: the other paths that the loaders consult, and that are not as they were. */
  changed_inputs: string[];
  /** The briefed that made the release, when it is not this one. */
  released_with: string | null;
}

/**
 * How the candidate of a workspace differs from a release. Differences are put down to the loader models only when
 * the repository is shown not to have caused them; otherwise they all count as `drift`.
 */
export function explainDrift(
  repository: Repository,
  snapshot: Snapshot,
  { workspace, candidate }: { workspace: Workspace; candidate: Candidate },
): DriftCause & { drift: Drift[] } {
  const { candidate: release, inputs, briefed_version: version } = snapshot;
  const drift = findDrift(release, candidate);
  const released_with = version === VERSION ? null : version;
  const plain = { drift, model_drift: [], changed_inputs: [], released_with };
  if (drift.length === 0 || !inputs || findDamage(repository, snapshot).length > 0) return plain;

  const recorded = new Set([...release.files, ...inputs].map(({ path }) => path));
  const existed = readExistingPaths(readObject(repository, snapshot.bystanders_sha256, "the release's list of files"));
  // The list does not reach into submodules, and the first release of briefed recorded none of their files.
  const wasUnseen = (path: string) => version === '0.1.0' && isInSubmodule(workspace, path);
  const isNew = ({ path, kind }: { path: string; kind: string }) =>
    !recorded.has(path) && !wasUnseen(path) && !existed(kind === 'dir' ? `${path}/` : path);
  const changed_inputs = [
    ...inputs.filter((input) => !stillHolds(workspace, input)),
    ...traceInputs(workspace, candidate.terms).filter(
      (input) => isNew(input) && (release.context_keys || !contextFolderOf(`/${input.path}`)),
    ),
  ]
    .map(({ path }) => path)
    .sort();
  const isAsReleased =
    changed_inputs.length === 0 &&
    release.files.every((file) => stillHolds(workspace, file)) &&
    !comparableWith(release, candidate).files.some(isNew) &&
    hasReleasedTerms(repository, snapshot, candidate);
  return released_with !== null && isAsReleased
    ? { ...plain, drift: [], model_drift: drift }
    : { ...plain, changed_inputs };
}

/** The released manifest is read again, since a default can move with briefed: a version that is not pinned, say. */
function hasReleasedTerms(repository: Repository, snapshot: Snapshot, { terms }: Candidate): boolean {
  if (isSame(terms, snapshot.candidate.terms)) return true;
  const manifest = readReleasedManifest(repository, snapshot);
  return manifest !== null && isSame(terms, termsOf(manifest));
}
