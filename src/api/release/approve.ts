import { misuse } from '../../errors.js';
import { approveGate } from '../../release/approve.js';
import type { ReleaseRefusal } from '../../release/refusal.js';
import type { ReleaseName } from '../../release/releases.js';
import { type Approval, GATES, type Gate } from '../../release/store/formats.js';
import { approvalPath } from '../../release/store/write.js';
import { openRepository } from '../../storage/repository.js';
import { aboutCandidate, type ReleaseOptions, type ReleaseResult } from './common.js';

export interface ApproveOptions extends ReleaseOptions {
  gate: Gate;
  /** One of the manifest's `repository.owners`, when it lists any. */
  owner: string;
  /** A bundle's folder, or the start of its digest. By default, the candidate's newest. */
  bundle?: string;
}

export interface ApproveResult extends ReleaseResult, ReleaseName {
  schema: 'briefed/release-approve/v1';
  status: 'approved' | 'refused';
  approval: Approval | null;
  /** The file that records it, relative to the root. */
  path: string | null;
  /** Always says that this is a record and not authentication. */
  notice: string;
  refusals: ReleaseRefusal[];
}

const NOTICE =
  'This is a record, not authentication: anyone who can write to the repository can write one in any name.';

/** Records an owner's approval of one gate of one bundle. It counts for no other bundle. */
export async function releaseApprove({ dir, gate, owner, bundle }: ApproveOptions): Promise<ApproveResult> {
  if (!GATES.includes(gate)) throw misuse(`the gates are ${GATES.join(' and ')}`);
  const { checkout, gateOne, approval, refusals, recovered } = await approveGate(openRepository(dir), {
    gate,
    owner,
    bundle,
    now: new Date(),
  });
  return {
    schema: 'briefed/release-approve/v1',
    status: approval ? 'approved' : 'refused',
    ...aboutCandidate(checkout, gateOne, recovered),
    approval,
    path: approval && approvalPath(approval),
    notice: NOTICE,
    refusals,
  };
}
