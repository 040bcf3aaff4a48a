// Whether a bundle lets the working tree's candidate be promoted. The bundle's own verdicts are not taken on trust.
import { join } from 'node:path';
import { readEvidence, resultsOf } from '../contract/evidence/read.js';
import { checkAllowlist } from '../contract/gate/allowlist.js';
import { type ApprovalRules, findRules } from './approval/rules.js';
import { type CountedApproval, describeWanted, isApproved, listCounted } from './approval/standing.js';
import { BUNDLE } from './bundle/formats.js';
import { type Bundle, listBundles, newestBundle, openBundle, readReleased, requireBundle } from './bundle/read.js';
import type { Checkout } from './candidate/checkout.js';
import { type GateOne, judgeIntegrity } from './qualify/gate-one.js';
import { judgeTrials } from './qualify/gate-two.js';
import { bindingOf, planDigest, qualifiedPins } from './qualify/plan.js';
import type { ReleaseRefusal } from './refusal.js';
import { GATES, type Gate } from './store/formats.js';
import type { Release } from './store/read.js';

const AGAIN = 'run "briefed release qualify"';

export interface EvidenceVerdict {
  /** Null when no intact bundle names the candidate. */
  bundle: Bundle | null;
  /** What is wrong with the evidence. */
  refusals: ReleaseRefusal[];
  /** The approvals of this very bundle that count under `rules`. */
  approvals: CountedApproval[];
  rules: ApprovalRules;
  /** What only an owner's approval can clear. */
  awaited: ReleaseRefusal[];
  /** Gate one on today's tree. */
  gateOne: GateOne;
}

/** The intact bundle that is named, or else the candidate's newest. */
export function findEvidence({ repository, candidate }: Checkout, name?: string): Bundle | ReleaseRefusal {
  const dir =
    name === undefined ? newestBundle(repository, candidate.candidate_sha256) : requireBundle(() => repository, name);
  if (dir === null) {
    const cause = listBundles(repository).length > 0 ? 'the bundles here are for other content' : 'there is no bundle';
    return { code: 'not-qualified', message: `${candidate.release_id} has not been qualified: ${cause}; ${AGAIN}` };
  }
  const bundle = openBundle(dir);
  if ('damage' in bundle) return { code: 'damaged-bundle', message: bundle.damage };
  if (bundle.index.candidate_sha256 === candidate.candidate_sha256) return bundle;
  return {
    code: 'other-candidate',
    message: `that bundle is for ${bundle.index.release_id}, but the working tree holds ${candidate.release_id}; ${AGAIN}`,
  };
}

export function assessEvidence(checkout: Checkout, lastGood: Release | null, name?: string): EvidenceVerdict {
  const { candidate } = checkout;
  const rules = findRules(checkout);
  const bundle = findEvidence(checkout, name);
  // The tree around the instructions may have moved since they were qualified.
  const gateOne = judgeIntegrity(checkout, lastGood);
  const present = gateOne.refusals;
  if ('code' in bundle)
    return { bundle: null, refusals: [bundle, ...present], approvals: [], awaited: [], gateOne, rules };

  const { index } = bundle;
  const { commit, dirty } = index.repository;
  const evidence = readEvidence(join(bundle.dir, BUNDLE.trials));
  const refusals = [...present, ...index.refusals.filter(({ code }) => code === 'binary-digest')];
  const refuse = (code: string, message: string) => refusals.push({ code, message: `${message}; ${AGAIN}` });
  if (dirty || commit === null)
    refuse('dirty-tree', 'the bundle was made with uncommitted changes, so it is not release evidence');
  if (index.plan_sha256 !== planDigest(checkout))
    refuse('plan-changed', 'the canaries or the controls have changed since the bundle was made');
  if (index.integrity.status !== 'pass' && present.length === 0)
    refuse('refused-bundle', 'gate one failed when the bundle was made');
  if (index.behavior.status === 'not_run' && qualifiedPins(candidate).length > 0) {
    if (refusals.length === 0) refuse('not-run', 'gate two did not run');
  } else {
    const judged = judgeTrials(checkout, evidence, bindingOf(candidate, index.plan_sha256, commit, dirty));
    refusals.push(...judged.refusals.map(({ code, message }) => ({ code, message })));
  }

  const approvals = listCounted(checkout, rules, bundle.digest);
  const unapproved = GATES.filter((gate) => !isApproved(approvals, gate, rules.owners[gate]));
  const wanted = (gate: Gate) => describeWanted(rules, gate, rules.owners[gate]);
  const awaited = (rules.isRequired ? unapproved : []).map((gate) => ({
    code: 'not-approved',
    message: `the ${gate} gate of this bundle has no ${wanted(gate)}`,
  }));
  // Where no vendor documents a conflict's winner, a change stops for review even when approvals are waived.
  const isComparable =
    lastGood?.baseline.model_kind === readReleased(bundle).baseline.model_kind && unapproved.includes('behavior');
  const changed = lastGood && isComparable ? checkAllowlist(resultsOf(evidence), lastGood.baseline.allowlist) : [];
  const reviews = new Set(
    changed
      .filter(({ code }) => code === 'conflict-changed')
      .map(({ subject, message }) => `${subject}: ${message}; that needs an ${wanted('behavior')}`),
  );
  return {
    bundle,
    refusals,
    approvals,
    rules,
    gateOne,
    awaited: [...awaited, ...[...reviews].map((message) => ({ code: 'conflict-changed', message }))],
  };
}
