import type { Policy, Waiver } from '../../manifest/contract-types.js';
import { type RunEvidence, resultsOf } from '../evidence/read.js';
import { OUTSIDE, subjectOf } from '../records.js';
import { type Allowlist, checkAllowlist } from './allowlist.js';
import { listAttempts } from './attempts.js';
import { checkBudgets, checkContracts, findMisspelledBudgets, type ReadTrial } from './contracts.js';
import { describeTested, findUntested, type Today } from './coverage.js';
import { checkEnforcement } from './enforcement.js';
import { checkIntegrity, checkNegativeControls } from './integrity.js';
import { listNotes } from './notes.js';
import { measureRates } from './rates.js';
import { foldRefusals, GATE_FIELDS, type GateField, type Refusal, refusal, WHOLE_RUN, whose } from './refusal.js';
import type { GateVerdict } from './verdict.js';

/** The waivers that excuse one kind of refusal, by its code. */
const NARROW_WAIVERS: Record<string, Waiver['contract']> = { 'route-left-out': 'routes', rewritable: 'rewritable' };

/** The field of the gate whose refusals a waiver excuses. */
export function fieldOf({ contract }: Waiver): string {
  return Object.values(NARROW_WAIVERS).includes(contract) ? 'enforcement' : contract;
}

const CONTRACTS = ['discovery', 'scope', 'compliance', 'task_outcome'] as const;

/**
 * Judges a run's evidence field by field, and against `today`'s repository where there is a manifest. It fails closed,
 * and no field makes up for another.
 */
export function evaluateGate(
  evidence: RunEvidence,
  policy: Policy,
  allowlist: Allowlist | null = null,
  today: Today | null = null,
): GateVerdict {
  const results = resultsOf(evidence);
  const measured = evidence.trials.filter(
    (trial): trial is ReadTrial => trial.result !== null && trial.result.run.kind !== 'control',
  );
  const valid = measured.filter(({ result }) => result.validity.status === 'valid');
  const rates = measureRates(results, policy);
  const ofClients = measured.map(({ result }) => result.run).filter(({ surface }) => surface !== OUTSIDE.surface);
  const clients = new Map(ofClients.map((run) => [subjectOf(run), whose(run)]));

  const actions = today
    ? (today.manifest.enforcement?.actions.map(({ id }) => id) ?? [])
    : (evidence.run?.actions ?? []);

  const found = foldRefusals([
    ...(today ? findUntested(describeTested(evidence), today) : []),
    ...checkIntegrity(evidence, policy),
    ...checkNegativeControls(results),
    ...(allowlist ? checkAllowlist(results, allowlist) : []),
    ...(clients.size === 0 ? CONTRACTS : []).map((field) =>
      refusal(field, 'no-trials', 'no trial shows it', WHOLE_RUN),
    ),
    ...[...clients].flatMap(([subject, client]) => {
      const own = valid.filter(({ result }) => subjectOf(result.run) === subject);
      return checkContracts(client, own, rates);
    }),
    ...checkEnforcement([...clients.values()], valid, actions),
    ...findMisspelledBudgets(policy, rates),
    ...checkBudgets(results, policy),
  ]);

  const applies = (waiver: Waiver, one: Refusal) => isWaived(waiver, one, actions.length > 0);
  const waivers = policy.waive.map((waiver) => ({ ...waiver, excused: found.filter((one) => applies(waiver, one)) }));
  const refusals = found
    .filter((one) => !policy.waive.some((waiver) => applies(waiver, one)))
    .map((one) =>
      policy.waive.some((waiver) => excuses(waiver, one))
        ? { ...one, message: `${one.message}; a waiver for all clients does not cover a declared control` }
        : one,
    );
  const unset: Partial<Record<GateField, boolean>> = {
    allowlist: allowlist === null,
    latency: policy.max_latency_ms === null,
    cost: policy.max_cost_usd === null,
  };
  const statusOf = (field: GateField) => {
    if (refusals.some((one) => one.field === field)) return 'refused';
    if (waivers.some(({ excused }) => excused.some((one) => one.field === field))) return 'waived';
    return unset[field] ? 'not_required' : 'pass';
  };
  return {
    status: refusals.length === 0 ? 'pass' : 'refused',
    fields: Object.fromEntries(GATE_FIELDS.map((field) => [field, statusOf(field)])) as GateVerdict['fields'],
    refusals,
    waivers,
    notes: listNotes(evidence),
    attempts: listAttempts(valid.map(({ result }) => result)),
    commits: [...new Set(results.flatMap(({ run }) => run.repo_commit ?? []))],
    started_at: results.map(({ run }) => run.started_at).sort()[0] ?? null,
    rates,
    confidence: policy.confidence,
    subjects: [...clients.keys()].sort(),
    trials: measured.length,
  };
}

/** A waiver for all clients is written while there is no control. It must not go on to hide one that fails or was not tried. */
export function isWaived(waiver: Waiver, one: Refusal, declaresControls: boolean): boolean {
  const isOfControl = one.code === 'control-not-tested' || (declaresControls && one.trials.length > 0);
  return excuses(waiver, one) && !(waiver.contract === 'enforcement' && waiver.clients === null && isOfControl);
}

function excuses({ contract, clients }: Waiver, { field, code, surface }: Refusal): boolean {
  return (
    (contract === field || contract === NARROW_WAIVERS[code]) &&
    code !== 'control-did-not-fail' &&
    (clients?.includes(surface ?? '') ?? true)
  );
}
