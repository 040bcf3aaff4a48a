import { listWeakened } from '../../check/severities.js';
import type { ClientChoice } from '../../clients/model/loader.js';
import { controlMatcher } from '../../contract/enforcement/control-files.js';
import type { Waiver } from '../../manifest/contract-types.js';
import { policyOf } from '../../manifest/policy.js';
import type { Manifest } from '../../manifest/types.js';
import { hashJson } from '../../text/hash.js';
import { child, relative } from '../../tree/paths.js';
import type { Checkout } from '../candidate/checkout.js';
import { choiceOf, termsOf } from '../candidate/terms.js';
import type { Candidate, ReleasePin } from '../store/formats.js';

export function qualifiedPins({ terms }: Candidate): ReleasePin[] {
  return terms.clients.filter(({ support }) => support === 'qualified');
}

export function trialClients(candidate: Candidate): ClientChoice[] {
  return qualifiedPins(candidate).map(choiceOf);
}

/** A client that is only predicted is waived in effect, and so is a rule that is weakened. Both are shown with the waivers. */
export function waiversOf(manifest: Manifest): Waiver[] {
  const clients = termsOf(manifest).clients.flatMap(({ client, support }) => (support === 'predicted' ? client : []));
  const unrun: Waiver = {
    contract: 'discovery',
    clients,
    reason: 'support is "predicted", so gate two does not run it',
  };
  const weakened = listWeakened(manifest).map((reason): Waiver => ({ contract: 'integrity', clients: null, reason }));
  return [...policyOf(manifest).waive, ...(clients.length > 0 ? [unrun] : []), ...weakened];
}

export function needsApprovals(manifest: Manifest): boolean {
  return !policyOf(manifest).waive.some(({ contract }) => contract === 'approvals');
}

/** Evidence holds only for the canaries that ran, and for the controls as they were when they were probed. */
export function planDigest({ manifest, workspace }: Checkout): string {
  const { view, root } = workspace;
  const controls = workspace
    .files()
    .map((path) => relative(root, path))
    .filter(controlMatcher(manifest));
  return hashJson({
    canaries: manifest.canaries ?? null,
    enforcement: manifest.enforcement ?? null,
    controls: controls.map((path) => [path, view.digest(child(root, path))]),
  });
}

/** What every trial must carry to count for a bundle. */
export function bindingOf(
  candidate: Candidate,
  plan: string,
  commit: string | null,
  dirty: boolean,
): Record<string, string> {
  const { release_id, candidate_sha256 } = candidate;
  return { release_id, candidate_sha256, plan_sha256: plan, commit: commit ?? 'none', dirty: String(dirty) };
}
