import { BriefedError, misuse } from '../../errors.js';
import { MANIFEST_FILE } from '../../manifest/names.js';
import type { Repository } from '../../storage/repository.js';
import { type Recovery, transact } from '../../storage/transaction.js';
import { didYouMean } from '../../text/suggest.js';
import { listOf } from '../../text/words.js';
import { type Checkout, openCheckout } from '../candidate/checkout.js';
import { assessEvidence } from '../evidence.js';
import type { GateOne } from '../qualify/gate-one.js';
import type { ReleaseRefusal } from '../refusal.js';
import { lastKnownGood } from '../releases.js';
import { APPROVAL_FORMAT, type Approval, type Gate } from '../store/formats.js';
import { approvalChanges } from '../store/write.js';
import type { ApprovalRules } from './rules.js';
import { sign } from './signature.js';
import { type CountedApproval, countApproval, isAmong, listApprovers, statementOf } from './standing.js';

export interface ApproveRequest {
  gate: Gate;
  owner: string;
  /** The file of a key to sign with. */
  key?: string;
  bundle?: string;
  now: Date;
}

export interface Approved {
  checkout: Checkout;
  gateOne: GateOne;
  /** Null when it is refused. */
  approval: CountedApproval | null;
  rules: ApprovalRules;
  refusals: ReleaseRefusal[];
  recovered: Recovery | null;
}

/** An approval adds to evidence that passes. It cannot excuse evidence that does not. */
export function approveGate(
  repository: Repository,
  { gate, owner, key, bundle: name, now }: ApproveRequest,
): Promise<Approved> {
  return transact(repository, async ({ recovered, commit }) => {
    const checkout = await openCheckout(repository);
    if (owner.trim() === '') throw new BriefedError('unknown-owner', 'name the owner who approves');
    const { bundle, refusals, approvals, rules, gateOne } = assessEvidence(checkout, lastKnownGood(repository), name);
    const found = { checkout, gateOne, rules, recovered };
    refusals.unshift(...refuseApprover(checkout, rules, { gate, owner, key }));
    if (!bundle || refusals.length > 0) return { ...found, approval: null, refusals };
    const earlier = approvals.find((one) => one.gate === gate && one.owner === owner);
    if (earlier) return { ...found, approval: earlier, refusals };

    const approval: Approval = {
      schema: APPROVAL_FORMAT.id,
      owner,
      gate,
      result: 'pass',
      release_id: checkout.candidate.release_id,
      bundle_sha256: bundle.digest,
      at: now.toISOString(),
    };
    if (key !== undefined) approval.signature = sign(statementOf(approval, rules), key);
    const counted = countApproval(checkout, rules, approval);
    if (counted) commit('approval', new Map(approvalChanges(approval)));
    else
      refusals.push({
        code: 'not-a-signer',
        message: `the allowed signers of ${sourceOf(rules)} do not list this key for ${owner}`,
      });
    return { ...found, approval: counted, refusals };
  });
}

function refuseApprover(
  checkout: Checkout,
  rules: ApprovalRules,
  { gate, owner, key }: Pick<ApproveRequest, 'gate' | 'owner' | 'key'>,
): ReleaseRefusal[] {
  if (key !== undefined && rules.signers === null)
    throw misuse(
      `nothing could verify a signature; name a list of keys as repository.allowed_signers in ${MANIFEST_FILE}`,
    );
  const owners = listApprovers(checkout, rules, gate);
  if (!isAmong(owners, owner)) {
    const hint = didYouMean(owner, owners) || `; they are ${listOf(owners)}`;
    return [
      {
        code: 'not-an-owner',
        message: `${owner} is not among the owners of the ${gate} gate in ${sourceOf(rules)}${hint}`,
      },
    ];
  }
  const message = `${sourceOf(rules)} lists allowed signers, so an approval must be signed; give your key with --key`;
  return key === undefined && rules.signers !== null ? [{ code: 'unsigned', message }] : [];
}

function sourceOf({ release }: ApprovalRules): string {
  return release ? `the last release (${release})` : MANIFEST_FILE;
}
