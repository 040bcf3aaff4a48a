import { misuse } from '../../errors.js';
import { approveGate } from '../../release/approval/approve.js';
import type { ApprovalRules } from '../../release/approval/rules.js';
import type { CountedApproval } from '../../release/approval/standing.js';
import type { ReleaseRefusal } from '../../release/refusal.js';
import type { ReleaseName } from '../../release/releases.js';
import { GATES, type Gate } from '../../release/store/formats.js';
import { approvalPath } from '../../release/store/write.js';
import { openRepository } from '../../storage/repository.js';
import { aboutCandidate, type ReleaseOptions, type ReleaseResult } from './common.js';

export interface ApproveOptions extends ReleaseOptions {
  /** `integrity` or `behavior`. */
  gate: Gate;
  /** One of the gate's owners, when the manifest lists any. */
  owner: string;
  /** The SSH key to sign with: a private key's file, or a public key's whose private one is in the agent. */
  key?: string;
  /** A bundle's folder, or the start of its digest. By default, the candidate's newest. */
  bundle?: string;
}

export interface ApproveResult extends ReleaseResult, ReleaseName {
  schema: 'briefed/release-approve/v1';
  status: 'approved' | 'refused';
  approval: CountedApproval | null;
  /** The file that records it, relative to the root. */
  path: string | null;
  /** Says what the approval proves about who gave it. */
  notice: string;
  refusals: ReleaseRefusal[];
}

/** Records an owner's approval of one gate of one bundle. It counts for no other bundle. */
export async function releaseApprove({ dir, gate, owner, key, bundle }: ApproveOptions): Promise<ApproveResult> {
  if (!GATES.includes(gate)) throw misuse(`the gates are ${GATES.join(' and ')}`);
  const { checkout, gateOne, approval, rules, refusals, recovered } = await approveGate(openRepository(dir), {
    gate,
    owner,
    key,
    bundle,
    now: new Date(),
  });
  return {
    schema: 'briefed/release-approve/v1',
    status: approval ? 'approved' : 'refused',
    ...aboutCandidate(checkout, gateOne, recovered),
    approval,
    path: approval && approvalPath(approval),
    notice: noticeOf(rules),
    refusals,
  };
}

function noticeOf({ signers, release }: ApprovalRules): string {
  if (signers === null)
    return 'An unsigned approval is a record, not authentication: anyone who can write to the repository can write one in any name.';
  return release
    ? `Signatures are verified against the allowed signers of ${release}.`
    : "No release lists allowed signers yet, so signatures are verified against this change's own list.";
}
