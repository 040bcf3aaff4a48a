import { BriefedError } from '../errors.js';
import { MANIFEST_FILE } from '../manifest/names.js';
import type { Repository } from '../storage/repository.js';
import { type Recovery, transact } from '../storage/transaction.js';
import { didYouMean } from '../text/suggest.js';
import { listOf } from '../text/words.js';
import { type Checkout, openCheckout } from './candidate/checkout.js';
import { assessEvidence } from './evidence.js';
import type { GateOne } from './qualify/gate-one.js';
import type { ReleaseRefusal } from './refusal.js';
import { lastKnownGood } from './releases.js';
import { APPROVAL_FORMAT, type Approval, type Gate } from './store/formats.js';
import { approvalChanges } from './store/write.js';

export interface ApproveRequest {
  gate: Gate;
  owner: string;
  bundle?: string;
  now: Date;
}

export interface Approved {
  checkout: Checkout;
  gateOne: GateOne;
  /** Null when it is refused. */
  approval: Approval | null;
  refusals: ReleaseRefusal[];
  recovered: Recovery | null;
}

/** An approval adds to evidence that passes. It cannot excuse evidence that does not. */
export function approveGate(
  repository: Repository,
  { gate, owner, bundle: name, now }: ApproveRequest,
): Promise<Approved> {
  return transact(repository, async ({ recovered, commit }) => {
    const checkout = await openCheckout(repository);
    const { owners } = checkout.manifest.repository;
    if (owner.trim() === '') throw new BriefedError('unknown-owner', 'name the owner who approves');
    const { bundle, refusals, approvals, gateOne } = assessEvidence(checkout, lastKnownGood(repository), name);
    if (owners.length > 0 && !owners.includes(owner)) {
      const hint = didYouMean(owner, owners) || `; they are ${listOf(owners)}`;
      refusals.unshift({
        code: 'not-an-owner',
        message: `${owner} is not among the owners in ${MANIFEST_FILE}${hint}`,
      });
    }
    if (!bundle || refusals.length > 0) return { checkout, gateOne, approval: null, refusals, recovered };

    const approval: Approval = approvals.find((one) => one.gate === gate && one.owner === owner) ?? {
      schema: APPROVAL_FORMAT.id,
      owner,
      gate,
      result: 'pass',
      release_id: checkout.candidate.release_id,
      bundle_sha256: bundle.digest,
      at: now.toISOString(),
    };
    commit('approval', new Map(approvalChanges(approval)));
    return { checkout, gateOne, approval, refusals, recovered };
  });
}
