// Whether another repository's evidence speaks for this candidate.
import { resolve } from 'node:path';
import { isSame } from '../briefing/pairing.js';
import type { RolloutStage } from '../manifest/types.js';
import { matchAny } from '../project/patterns.js';
import { openRepository } from '../storage/repository.js';
import { listOf } from '../text/words.js';
import { tryGit } from '../tree/git.js';
import { isBlob } from '../tree/objects.js';
import { contentIn } from '../tree/overlay.js';
import { toNativePath } from '../tree/paths.js';
import type { Bundle } from './bundle/read.js';
import { type Checkout, openCheckout } from './candidate/checkout.js';
import { assessEvidence } from './evidence.js';
import { qualifiedPins } from './qualify/plan.js';
import { lastKnownGood } from './releases.js';
import type { ReleaseFile } from './store/formats.js';
import type { Release } from './store/read.js';

/** A candidate on its way to replace `previous`. */
export interface Rollout {
  checkout: Checkout;
  bundle: Bundle;
  previous: Release | null;
}

/** Its evidence is that of its own working tree, so that tree must hold the candidate's pins and shared files. */
export async function checkCanaryRepository(
  rollout: Rollout,
  stage: RolloutStage,
  path: string,
): Promise<{ faults: string[]; clients: string[] }> {
  const { repository } = rollout.checkout;
  const other = openRepository(resolve(toNativePath(repository.root), path));
  if (other.root === repository.root)
    return {
      faults: ['it is a folder of this repository; name a checkout of its own, or use an execution class'],
      clients: [],
    };
  const canary = await openCheckout(other);
  const { bundle, refusals } = assessEvidence(canary, lastKnownGood(other));
  return {
    faults: [
      ...comparePins(rollout, canary, bundle),
      ...compareSharedFiles(rollout, stage, canary),
      ...refusals.map(({ message }) => message),
    ],
    clients: qualifiedPins(canary.candidate).map(({ client }) => client),
  };
}

/** The clients whose version, language model or settings the candidate changes. */
export function listRepinned({ checkout, previous }: Rollout): string[] {
  const before = previous?.snapshot.candidate.terms.clients;
  return qualifiedPins(checkout.candidate).flatMap(({ client, version, requested_model, settings }) => {
    const old = before?.find((pin) => pin.client === client);
    return !before || isSame([old?.version, old?.requested_model, old?.settings], [version, requested_model, settings])
      ? []
      : client;
  });
}

function comparePins({ checkout, bundle }: Rollout, canary: Checkout, theirBundle: Bundle | null): string[] {
  const digestIn = (found: Bundle | null, id: string) =>
    found?.index.executions.find(({ client }) => client === id)?.binary_sha256;
  const shared = qualifiedPins(checkout.candidate).flatMap((pin) => {
    const theirs = qualifiedPins(canary.candidate).find(({ client }) => client === pin.client);
    return theirs ? [{ pin, theirs }] : [];
  });
  if (shared.length === 0) return ["it pins none of the candidate's clients"];
  return shared.flatMap(({ pin, theirs }) => {
    if (theirs.version !== pin.version) return `it pins ${pin.client} at ${theirs.version}, not ${pin.version}`;
    if (!isSame([theirs.requested_model, theirs.settings], [pin.requested_model, pin.settings]))
      return `its language model or settings for ${pin.client} are not the candidate's`;
    const digest = digestIn(theirBundle, pin.client);
    return digest && digest !== digestIn(bundle, pin.client) ? `it ran another binary of ${pin.client}` : [];
  });
}

/** A copy may lie under any path, as in a submodule. */
function compareSharedFiles(
  { checkout, previous }: Rollout,
  { shared_files: globs }: RolloutStage,
  canary: Checkout,
): string[] {
  const own = checkout.candidate.files.filter(({ kind }) => kind === 'file');
  const released = previous?.snapshot.candidate.files.filter(({ kind }) => kind === 'file') ?? own;
  const holds = (files: readonly ReleaseFile[], { sha256 }: ReleaseFile) => files.some((one) => one.sha256 === sha256);
  const isDeclared = globs && matchAny(globs);
  const lacking = own
    .filter((file) => !holds(canary.candidate.files, file))
    .filter((file) => isDeclared?.(file.path) ?? (!holds(released, file) || hasOlderCopy(checkout, canary, file.path)));
  const kept = released
    .filter((file) => (isDeclared?.(file.path) ?? true) && holds(canary.candidate.files, file))
    .filter((file) => !holds(own, file) && !own.some(({ path }) => path === file.path));
  const idle = (globs ?? []).filter((glob) => ![...own, ...released].some(({ path }) => matchAny([glob])(path)));
  const spell = (files: readonly ReleaseFile[]) =>
    listOf(
      files.map(({ path }) => path),
      3,
    );
  const otherwise = globs ? '' : ", or name what it shares in the stage's shared_files";
  return [
    lacking.length > 0 &&
      `it does not hold the candidate's ${spell(lacking)}; copy that there and qualify it${otherwise}`,
    kept.length > 0 &&
      `it still holds ${spell(kept)}, which the candidate removes; remove that there and qualify it${otherwise}`,
    idle.length > 0 && `${listOf(idle)} in shared_files matches no file of the release`,
  ].filter((fault) => fault !== false);
}

/** Whether the canary's file of that name is one that this repository's history has. */
function hasOlderCopy({ repository }: Checkout, canary: Checkout, path: string): boolean {
  const theirs = contentIn(canary.workspace, path);
  const log =
    theirs && tryGit(repository.root, ['log', '--format=', '--raw', '--no-abbrev', '--', `:(literal)${path}`]);
  return !!theirs && (log?.match(/\b[0-9a-f]{40,64}\b/g) ?? []).some((id) => isBlob(theirs.bytes, id));
}
