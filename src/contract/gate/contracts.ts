// Each contract needs positive evidence. A status of `pass` is not taken on trust: what backs it must be there too.
import type { Policy } from '../../manifest/contract-types.js';
import { didYouMean } from '../../text/suggest.js';
import { count, formatNumber, listOf } from '../../text/words.js';
import type { StoredTrial } from '../evidence/read.js';
import { carriesCanaries, type Mismatch, type TrialResult } from '../records.js';
import { type RuleRate, TASK_OUTCOME } from './rates.js';
import { type Refusal, refusal, WHOLE_RUN, type Whose, whose } from './refusal.js';

export interface ReadTrial extends StoredTrial {
  result: TrialResult;
}

const MISMATCHES: Record<Mismatch['kind'], string> = {
  added: 'was sent but not expected',
  removed: 'was expected but not sent',
  changed: 'was sent with other text',
  truncated: 'was cut otherwise than expected',
  reordered: 'came out of order',
  retimed: 'came at another time than expected',
  'canary-missing': 'did not deliver its canary',
  'canary-unexpected': 'delivered a canary that is out of scope',
  'words-missing': 'did not arrive',
  'conflict-order': 'does not come last, where the vendor documents the winner',
};

export function describeMismatches(mismatches: readonly Mismatch[]): string {
  const clauses = mismatches.map(({ path, kind }) => `${path} ${MISMATCHES[kind] ?? kind}`);
  return listOf(clauses, 3);
}

/** Judges the valid trials of one client. */
export function checkContracts(client: Whose, trials: readonly ReadTrial[], rates: readonly RuleRate[]): Refusal[] {
  const canaries = trials.filter(({ result }) => carriesCanaries(result.run.kind));
  const results = canaries.map(({ result }) => result);
  const unseen = (['discovery', 'scope'] as const).map((field) =>
    refusal(field, 'no-trials', 'no valid trial shows it', client),
  );
  return [
    ...(canaries.length === 0 ? unseen : []),
    ...canaries.flatMap(checkDiscovery),
    ...results.flatMap(checkScope),
    ...checkBehavior('compliance', client, results, rates),
    ...checkBehavior('task_outcome', client, results, rates),
  ];
}

function checkDiscovery({ result: { id, run, discovery }, intact }: ReadTrial): Refusal[] {
  const refuse = (code: string, message: string) => [refusal('discovery', code, message, whose(run), id)];
  if (discovery.status === 'fail') return refuse('failed', describeMismatches(discovery.mismatches) || 'it failed');
  if (discovery.status !== 'pass') return refuse('unknown', `unknown: ${discovery.detail ?? 'nothing was observed'}`);
  const hasBytes =
    discovery.bytes_evidence !== 'missing' &&
    discovery.combined_context_sha256 !== null &&
    discovery.paths.every(({ sha256 }) => sha256 !== null) &&
    intact.includes('loader.raw');
  return hasBytes ? [] : refuse('missing-bytes', 'the exact bytes that were loaded are missing');
}

function checkScope({ id, run, merge_scope: scope }: TrialResult): Refusal[] {
  const refuse = (code: string, message: string) => [refusal('scope', code, message, whose(run), id)];
  if (scope.status === 'fail') return refuse('failed', describeMismatches(scope.mismatches) || 'it failed');
  if (scope.status !== 'pass') return refuse('unknown', `unknown: ${scope.detail ?? 'nothing was observed'}`);
  const explained = new Set(scope.scope_reason.filter(({ reason }) => reason).map(({ path }) => path));
  const unexplained = scope.observed_order.filter((path) => !explained.has(path));
  return unexplained.length === 0 ? [] : refuse('missing-reason', `no scope reason for ${listOf(unexplained, 3)}`);
}

function checkBehavior(
  field: 'compliance' | 'task_outcome',
  client: Whose,
  results: readonly TrialResult[],
  rates: readonly RuleRate[],
): Refusal[] {
  const own = rates.filter(
    ({ subject, rule }) => subject === client.subject && (rule === TASK_OUTCOME) === (field === 'task_outcome'),
  );
  const unjudged = results.flatMap((result) => {
    const { status } = result[field];
    // An execution class has no rule to follow, so no live language model is ever asked.
    if (result.run.kind === 'repository' && Object.keys(result.compliance.rules).length === 0) return [];
    if (status === 'unknown')
      return [refusal(field, 'unknown', 'unknown: the trial left no record of it', client, result.id)];
    if (status !== 'not_measured' && result.run.model_kind === 'live') return [];
    const message =
      'not_measured: the scripted language model ran; give --live, or --model-url and --model, or waive it';
    return [refusal(field, 'not-measured', message, client, result.id)];
  });
  if (own.length + unjudged.length === 0) return [refusal(field, 'not-measured', 'no valid trial measured it', client)];
  return [...unjudged, ...own.filter(({ status }) => status !== 'pass').map((rate) => refuseRate(field, rate))];
}

function refuseRate(field: 'compliance' | 'task_outcome', rate: RuleRate): Refusal {
  const what = field === 'compliance' ? `${rate.rule} was followed` : 'the task was done';
  const seen = `${what} in ${rate.passed} of ${count(rate.trials, 'trial')}`;
  const budget = `the error budget of ${Number((rate.error_budget * 100).toPrecision(6))}%`;
  if (rate.status === 'fail') return refusal(field, 'over-budget', `${seen}, which is outside ${budget}`, rate);
  const more = rate.trials_to_settle;
  const outlook = more === null ? 'it is too close to call' : `${formatNumber(more)} more at this rate would settle it`;
  return refusal(field, 'too-few-trials', `${seen}: too few trials to judge against ${budget}; ${outlook}`, rate);
}

/** A strict budget under a misspelled name would leave its rule with the default. */
export function findMisspelledBudgets({ error_budgets }: Policy, rates: readonly RuleRate[]): Refusal[] {
  const rules = rates.map(({ rule }) => rule);
  const unused = rules.filter((rule) => !Object.hasOwn(error_budgets, rule));
  return Object.keys(error_budgets).flatMap((name) => {
    const hint = rules.includes(name) ? '' : didYouMean(name, unused);
    const message = `the policy has a budget for "${name}", which no trial measured${hint}`;
    return hint ? refusal('compliance', 'unknown-rule', message, WHOLE_RUN) : [];
  });
}

/** A budget that is set needs a figure. Trials under the scripted language model cost nothing. */
export function checkBudgets(results: readonly TrialResult[], policy: Policy): Refusal[] {
  const refusals: Refusal[] = [];
  const { max_latency_ms: mostMs, max_cost_usd: mostUsd } = policy;
  let spent = 0;
  for (const { id, run, latency, cost } of results) {
    if (mostMs !== null && carriesCanaries(run.kind) && (latency.total_ms ?? Number.POSITIVE_INFINITY) > mostMs) {
      const [code, message] =
        latency.total_ms === null
          ? ['unknown', 'its latency is unknown']
          : ['over-budget', `took longer than the budget of ${formatNumber(mostMs)} ms`];
      refusals.push(refusal('latency', code, message, whose(run), id));
    }
    const paid = cost.provider_reported ?? cost.estimated;
    spent += paid ?? 0;
    if (mostUsd !== null && paid === null && run.model_kind === 'live')
      refusals.push(refusal('cost', 'unknown', 'its cost is unknown; give --price', whose(run), id));
  }
  if (mostUsd !== null && spent > mostUsd) {
    const message = `the run cost ${spent.toFixed(4)} USD, over the budget of ${mostUsd} USD`;
    refusals.push(refusal('cost', 'over-budget', message, WHOLE_RUN));
  }
  return refusals;
}
