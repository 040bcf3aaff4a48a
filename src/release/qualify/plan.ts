// How a candidate is tested and judged. None of it is part of the candidate's identity.
import { isSettingsLike } from '../../briefing/names.js';
import type { TrialClient } from '../../contract/request.js';
import { DEFAULT_POLICY, type Policy, type Waiver } from '../../manifest/contract-types.js';
import type { Manifest } from '../../manifest/types.js';
import { hashJson } from '../../text/hash.js';
import { child, relative } from '../../tree/paths.js';
import type { Checkout } from '../candidate/checkout.js';
import { choiceOf, termsOf } from '../candidate/terms.js';
import type { Candidate, ReleasePin } from '../store/formats.js';
import { parentsOf } from '../store/places.js';

export function qualifiedPins({ terms }: Candidate): ReleasePin[] {
  return terms.clients.filter(({ support }) => support === 'qualified');
}

export function trialClients(candidate: Candidate): TrialClient[] {
  return qualifiedPins(candidate).map((pin) => ({ ...choiceOf(pin), requestedModel: pin.requested_model }));
}

/** `trials` is a floor too, so `--trials` cannot qualify a candidate on fewer. */
export function policyOf({ policy = DEFAULT_POLICY, trials = 1 }: Manifest): Policy {
  return { ...policy, min_trials: Math.max(policy.min_trials, trials) };
}

/** A client that is only predicted is waived in effect, so it is shown with the waivers. */
export function waiversOf(manifest: Manifest): Waiver[] {
  const clients = termsOf(manifest).clients.flatMap(({ client, support }) => (support === 'predicted' ? client : []));
  const unrun: Waiver = {
    contract: 'discovery',
    clients,
    reason: 'support is "predicted", so gate two does not run it',
  };
  return [...policyOf(manifest).waive, ...(clients.length > 0 ? [unrun] : [])];
}

export function needsApprovals(manifest: Manifest): boolean {
  return !policyOf(manifest).waive.some(({ contract }) => contract === 'approvals');
}

export function declaresControls({ enforcement }: Manifest): boolean {
  return (enforcement?.actions.length ?? 0) > 0;
}

const HOOK_FOLDER = /(?:^|\/)\.(?:claude|codex|gemini|qwen|github)\/(?:hooks|policies)\/|(?:^|\/)\.codex\/rules\//;

/** Whether a file is one that the enforcement probes put to the test. None is, until a control is declared. */
export function controlMatcher(manifest: Manifest): (path: string) => boolean {
  if (!declaresControls(manifest)) return () => false;
  const controls = manifest.enforcement?.actions.flatMap((action) => action.controls) ?? [];
  const named = new Set(controls.flatMap(({ policy, files, home }) => [policy, ...files, ...Object.values(home)]));
  return (path) =>
    [path, ...parentsOf(path)].some((at) => named.has(at)) || isSettingsLike(`/${path}`) || HOOK_FOLDER.test(path);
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
