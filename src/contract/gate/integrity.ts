// Whether there is evidence at all. No policy waives what is refused here, except controls that were not run.
import type { Policy } from '../../manifest/contract-types.js';
import { count } from '../../text/words.js';
import { trialFolder } from '../evidence/folder.js';
import { type RunEvidence, resultsOf } from '../evidence/read.js';
import { findMixedPins } from '../evidence/shards.js';
import { carriesCanaries, subjectOf, type TrialResult } from '../records.js';
import { type Refusal, refusal, WHOLE_RUN, whose } from './refusal.js';

export function checkIntegrity(evidence: RunEvidence, policy: Policy): Refusal[] {
  const results = resultsOf(evidence);
  const measured = results.filter(({ run }) => run.kind !== 'control');
  const damage = [...evidence.damage, ...evidence.trials.flatMap((trial) => trial.damage)];
  return [
    ...(measured.length === 0 ? [refusal('evidence', 'empty', 'the folder holds no trial results', WHOLE_RUN)] : []),
    ...damage.map(({ path, fault }) =>
      refusal('evidence', 'damaged', `${path === '.' ? 'the path' : path} ${fault}`, WHOLE_RUN),
    ),
    ...findMissing(evidence),
    ...measured.flatMap(findFlaws),
    ...findSharedSessions(measured),
    ...findTooFew(measured, policy.min_trials),
    ...findMixedPins(measured).map((mixed) =>
      refusal('evidence', 'mixed-pins', `its trials differ in ${mixed.pin}`, mixed),
    ),
  ];
}

export function checkNegativeControls(results: readonly TrialResult[]): Refusal[] {
  const refusals = results.flatMap(({ id, run, negative_control: control }) => {
    if (control ? control.failed_as_expected : run.kind !== 'control') return [];
    const message = `the control "${control?.name ?? run.case}" did not fail as it should (${control?.expected}), so the run is invalid`;
    return [refusal('negative_controls', 'control-did-not-fail', message, whose(run), id)];
  });
  if (!results.some(({ run }) => run.kind === 'control'))
    refusals.push(refusal('negative_controls', 'controls-not-run', 'no negative control was run', WHOLE_RUN));
  return refusals;
}

function findMissing({ run, trials }: RunEvidence): Refusal[] {
  const present = new Set(trials.map(({ folder }) => folder));
  const message = run?.shard
    ? `this is shard ${run.shard.index}/${run.shard.count} alone; join the shards with "contract merge"`
    : 'planned trials are missing, so the run was interrupted; run it again to resume';
  return (run?.planned ?? [])
    .filter((trial) => !present.has(trialFolder(trial)))
    .map((trial) => refusal('evidence', 'missing-trial', message, whose(trial), trial.id));
}

function findFlaws({ id, run, validity }: TrialResult): Refusal[] {
  if (validity.status === 'valid' && run.fresh_session) return [];
  const status = validity.status === 'valid' ? 'invalid' : validity.status;
  const details = validity.flaws.map(({ detail }) => detail).join('; ') || 'it did not start fresh';
  return [refusal('evidence', `${status}-trial`, `${status} trial: ${details}`, whose(run), id)];
}

function findSharedSessions(results: readonly TrialResult[]): Refusal[] {
  const seen = new Set<string>();
  return results.flatMap(({ id, run }) => {
    const key = `${subjectOf(run)} ${run.session_id}`;
    if (seen.has(key)) return [refusal('evidence', 'session-reused', 'trials share one session', whose(run), id)];
    seen.add(key);
    return [];
  });
}

function findTooFew(results: readonly TrialResult[], least: number): Refusal[] {
  const cases = new Map<string, { first: TrialResult; valid: number }>();
  for (const result of results.filter(({ run }) => carriesCanaries(run.kind))) {
    const key = `${subjectOf(result.run)} ${result.run.case}`;
    const held = cases.get(key) ?? { first: result, valid: 0 };
    cases.set(key, { ...held, valid: held.valid + Number(result.validity.status === 'valid') });
  }
  return [...cases.values()]
    .filter(({ valid }) => valid < least)
    .map(({ first, valid }) => {
      const message = `too few trials: a case has ${count(valid, 'valid trial')}, and the policy needs ${least}`;
      return refusal('evidence', 'too-few-trials', message, whose(first.run), first.id);
    });
}
