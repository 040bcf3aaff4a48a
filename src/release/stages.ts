import { resolve } from 'node:path';
import { isSame } from '../briefing/pairing.js';
import { BriefedError } from '../errors.js';
import type { RolloutStage } from '../manifest/types.js';
import { openRepository } from '../storage/repository.js';
import { toNativePath } from '../tree/paths.js';
import type { Bundle } from './bundle/read.js';
import { type Checkout, openCheckout } from './candidate/checkout.js';
import { assessEvidence } from './evidence.js';
import { qualifiedPins } from './qualify/plan.js';
import type { ReleaseRefusal } from './refusal.js';
import { lastKnownGood } from './releases.js';

/** What one stage asks beyond both gates. */
export async function checkStage(checkout: Checkout, bundle: Bundle, stage: RolloutStage): Promise<ReleaseRefusal[]> {
  const faults = (stage.execution_classes ?? []).flatMap((id) =>
    bundle.index.executions.some(({ cwd_class, fresh_session }) => cwd_class === id && fresh_session)
      ? []
      : `no client ran in the execution class ${id}`,
  );
  for (const path of stage.repositories) {
    const found = await checkCanaryRepository(checkout, bundle, path).catch((error: unknown) => {
      if (error instanceof BriefedError) return [error.message];
      throw error;
    });
    faults.push(...found.map((fault) => `the canary repository ${path}: ${fault}`));
  }
  return faults.map((fault) => ({ code: 'stage', message: `stage ${stage.id}: ${fault}` }));
}

/** A canary repository has instructions of its own. What it tries out is the candidate's clients, as they are pinned. */
async function checkCanaryRepository(
  { repository, candidate }: Checkout,
  bundle: Bundle,
  path: string,
): Promise<string[]> {
  const other = openRepository(resolve(toNativePath(repository.root), path));
  if (other.root === repository.root)
    return ['it is a folder of this repository; name a checkout of its own, or use an execution class'];
  const canary = await openCheckout(other);
  const standing = assessEvidence(canary, lastKnownGood(other));
  const digestIn = (found: Bundle | null, id: string) =>
    found?.index.executions.find(({ client }) => client === id)?.binary_sha256;

  const shared = qualifiedPins(candidate).flatMap((pin) => {
    const theirs = qualifiedPins(canary.candidate).find(({ client }) => client === pin.client);
    return theirs ? [{ pin, theirs }] : [];
  });
  const unlike = shared.flatMap(({ pin, theirs }) => {
    if (theirs.version !== pin.version) return `it pins ${pin.client} at ${theirs.version}, not ${pin.version}`;
    if (!isSame([theirs.requested_model, theirs.settings], [pin.requested_model, pin.settings]))
      return `its model or settings for ${pin.client} are not the candidate's`;
    const digest = digestIn(standing.bundle, pin.client);
    return digest && digest !== digestIn(bundle, pin.client) ? `it ran another binary of ${pin.client}` : [];
  });
  return [
    ...(shared.length === 0 ? ["it pins none of the candidate's clients"] : unlike),
    ...standing.refusals.map(({ message }) => message),
  ];
}
