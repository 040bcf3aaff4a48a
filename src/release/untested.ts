// Whether the last release's trials still speak for the repository. It needs no bundle, only the committed snapshot.
import { declaresControls } from '../contract/enforcement/control-files.js';
import { findUntested, type Tested } from '../contract/gate/coverage.js';
import { isWaived } from '../contract/gate/evaluate.js';
import { BUILT_IN_CANARIES } from '../manifest/contract-types.js';
import { policyOf } from '../manifest/policy.js';
import { findRules } from './approval/rules.js';
import type { Checkout } from './candidate/checkout.js';
import { planDigest } from './qualify/plan.js';
import type { ReleaseRefusal } from './refusal.js';
import { type Release, readReleasedManifest } from './store/read.js';

export function findUntestedSince({ snapshot, baseline }: Release, checkout: Checkout): ReleaseRefusal[] {
  const { repository, manifest, workspace } = checkout;
  const released = readReleasedManifest(repository, snapshot);
  const tested: Tested = {
    cases: baseline.allowlist.cases,
    canariesOf: () => released?.canaries?.filter((canary) => typeof canary === 'string') ?? BUILT_IN_CANARIES,
    controls: snapshot.tested?.controls,
    trials: snapshot.tested?.trials ?? policyOf(released).min_trials,
  };
  const waivers = policyOf(manifest).waive;
  const refusals = findUntested(tested, { manifest, workspace, isBound: true })
    .filter((one) => !waivers.some((waiver) => isWaived(waiver, one, declaresControls(manifest))))
    .map((one) => ({ code: 'untested', message: `${one.subject ? `${one.subject}: ` : ''}${one.message}` }));
  const isOtherPlan = snapshot.tested && snapshot.tested.plan_sha256 !== planDigest(checkout);
  if (refusals.length === 0 && isOtherPlan)
    refusals.push({ code: 'untested', message: 'the canaries or the controls have changed' });
  if (findRules(checkout).isChanging) {
    const message = 'the allowed signers or the owners have changed, and a change holds only once it is released';
    refusals.push({ code: 'signers-changed', message });
  }
  return refusals;
}
