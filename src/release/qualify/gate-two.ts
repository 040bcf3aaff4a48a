// Judges the trials of gate two: by the policy, and by whether they are trials of this candidate at all.

import { isSame } from '../../briefing/pairing.js';
import { type RunEvidence, resultsOf } from '../../contract/evidence/read.js';
import { readAllowlist } from '../../contract/gate/allowlist.js';
import { evaluateGate } from '../../contract/gate/evaluate.js';
import type { Refusal } from '../../contract/gate/refusal.js';
import type { GateVerdict } from '../../contract/gate/verdict.js';
import type { TrialResult } from '../../contract/records.js';
import { policyOf } from '../../manifest/policy.js';
import { ALLOWLIST_FILE } from '../../project/own-output.js';
import { onDisk } from '../../storage/repository.js';
import { fillSparse } from '../../tree/sparse.js';
import { openWorkingTree } from '../../tree/workspace.js';
import type { Checkout } from '../candidate/checkout.js';
import type { ReleaseRefusal } from '../refusal.js';
import type { ReleasePin } from '../store/formats.js';
import { qualifiedPins } from './plan.js';

export interface GateTwo {
  /** Null when every client is only predicted. */
  verdict: GateVerdict | null;
  refusals: (ReleaseRefusal & { client: string | null })[];
}

export function judgeTrials(checkout: Checkout, evidence: RunEvidence, binding: Record<string, string>): GateTwo {
  const { repository, workspace, manifest, candidate } = checkout;
  if (qualifiedPins(candidate).length === 0) return { verdict: null, refusals: [] };
  const policy = policyOf(manifest);
  // Our own allowlist is what a promotion replaces, so a new candidate is not held to it.
  const named = policy.allowlist && onDisk(repository, policy.allowlist);
  const verdict = evaluateGate(
    evidence,
    policy,
    named && named !== onDisk(repository, ALLOWLIST_FILE)
      ? readAllowlist(named, fillSparse(openWorkingTree(onDisk(repository, '.')).workspace))
      : null,
    { manifest, workspace, isBound: true },
  );
  const results = resultsOf(evidence);
  const unbound = evidence.run && !isSame(evidence.run.binding, binding);
  return {
    verdict,
    refusals: [
      ...(unbound
        ? [{ code: 'unbound', client: null, message: 'the trials were run for another candidate, commit or plan' }]
        : []),
      ...verdict.refusals.map(fromGate),
      ...qualifiedPins(candidate).flatMap((pin) =>
        findUnbound(checkout, pin, results, binding).map((message) => ({
          code: 'unbound',
          client: pin.client,
          message: `${pin.client}@${pin.version}: ${message}`,
        })),
      ),
    ],
  };
}

function fromGate({ field, subject, surface, message, trials }: Refusal): GateTwo['refusals'][number] {
  const place = trials.length === 1 ? ` (${trials[0]})` : '';
  return { code: 'gate', client: surface, message: `${field}${subject ? ` of ${subject}` : ''}: ${message}${place}` };
}

/** The gate judges the trials that are there. These are the ones that a release needs, and their bindings. */
function findUnbound(
  { manifest, candidate }: Checkout,
  pin: ReleasePin,
  results: readonly TrialResult[],
  binding: Record<string, string>,
): string[] {
  const runs = results
    .map(({ run }) => run)
    .filter((run) => run.surface === pin.client && run.tool_version === pin.version && run.kind !== 'control');
  const canaries = runs.filter(({ kind }) => kind === 'fixture' || kind === 'repository');
  const faults: [boolean, string][] = [
    ...candidate.terms.execution_classes.map(({ id, cwd, target_path }): [boolean, string] => [
      !runs.some((run) => run.case === `class-${id}` && run.launch_dir === cwd && run.target_path === target_path),
      `no trial ran in the execution class ${id}`,
    ]),
    [
      manifest.canaries === undefined && !runs.some(({ kind }) => kind === 'fixture'),
      'no trial ran on the canary fixture',
    ],
    [runs.some(({ tool_digest }) => tool_digest === null), "a trial does not name its binary's digest"],
    [canaries.some(({ repo_commit }) => (repo_commit ?? 'none') !== binding.commit), 'a trial names another commit'],
  ];
  return faults.flatMap(([isFaulty, message]) => (isFaulty ? message : []));
}
