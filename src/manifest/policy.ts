import { requireLoader } from '../clients/select.js';
import { DEFAULT_POLICY, type Policy } from './contract-types.js';
import type { ClientPin, Manifest } from './types.js';

/** The manifest's policy, or another in its place. `trials` is a floor too, so `--trials` cannot pass on fewer. */
export function policyOf(manifest: Manifest | null, policy: Policy = manifest?.policy ?? DEFAULT_POLICY): Policy {
  return { ...policy, min_trials: Math.max(policy.min_trials, manifest?.trials ?? 1) };
}

/** A client that has no measured version can only be predicted. */
export function supportOf(client: string, { support }: ClientPin): 'qualified' | 'predicted' {
  return support ?? (requireLoader(client).versions.length > 0 ? 'qualified' : 'predicted');
}
