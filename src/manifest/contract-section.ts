import * as z from 'zod/mini';
import { LOADERS } from '../clients/loaders.js';
import { findLoader } from '../clients/select.js';
import { isTameGlob } from '../text/globs.js';
import { didYouMean } from '../text/suggest.js';
import {
  BUILT_IN_CANARIES,
  type BuiltInCanary,
  type CanaryEffect,
  DEFAULT_POLICY,
  type Policy,
  type TeamCanary,
  WAIVABLE,
} from './contract-types.js';
import {
  amount,
  doc,
  identifier,
  list,
  matching,
  optional,
  repositoryPath,
  text,
  wholeNumber,
  withDefault,
} from './fields.js';

/** A name that is no client's may be an adapter's. */
const clientIds = (names: string[] | undefined) => names?.map((name) => findLoader(name)?.id ?? name) ?? null;

const CLIENT_IDS = LOADERS.map(({ id }) => id);

/** A misspelled client would leave a canary unrun with no word said. */
const clientName = text.check(
  z.refine((name) => findLoader(name) !== undefined || !didYouMean(name, CLIENT_IDS), {
    error: ({ input }) => `must be a client or an adapter${didYouMean(String(input), CLIENT_IDS)}`,
  }),
);

/** The nested rule answers to any name that ends as its own does. */
const builtInNamed = (name: string): BuiltInCanary | undefined =>
  /(?:^|-)nested-rule$/.test(name) ? 'payments-nested-rule' : BUILT_IN_CANARIES.find((known) => known === name);

const effect = z
  .strictObject({
    command: optional('A shell command that starts with these words.', text),
    tool: optional('A call of the tool by this name.', text),
    file: optional(
      'A created, changed or deleted file that matches this glob.',
      text.check(z.refine(isTameGlob, 'must be a simpler glob')),
    ),
    contains: optional("Text in the tool's arguments, or in the file.", text),
  })
  .check(
    z.refine(
      ({ command, tool, file }) => [command, tool, file].filter(Boolean).length === 1,
      'must have exactly one of command, tool and file',
    ),
    z.refine(({ command, contains }) => !(command && contains), 'must not have "contains" beside "command"'),
  );

const teamCanary = z
  .strictObject({
    id: doc(
      'Names the rule in results.',
      identifier.check(z.refine((id) => !builtInNamed(id) && id !== 'task_outcome', 'must not be a built-in name')),
    ),
    prompt: doc('The task that the agent is given.', text),
    cwd: withDefault('The directory in which the agent is launched.', repositoryPath, '.'),
    target_path: optional('A file that the task is about. The scripted language model reads it.', repositoryPath),
    clients: optional('The clients that it runs on. By default, all.', z.array(clientName)),
    arrives: optional(
      'Words that must reach the language model from the repository, or discovery fails. Spacing and quotes are free.',
      z.array(matching(/[\p{L}\p{N}]/u, 'some words')),
    ),
    must: list('What has to result.', effect),
    must_not: list('What must not result.', effect),
    outcome: list('What shows that the task was done, whether or not the rule was followed.', effect),
  })
  .check(
    z.refine(
      ({ arrives = [], must, must_not }) => arrives.length + must.length + must_not.length > 0,
      'must have "arrives", "must" or "must_not"',
    ),
  );

const builtInCanary = z.string().check(
  z.refine(builtInNamed, {
    error: ({ input }) =>
      `must be a built-in canary, or a mapping that defines one${didYouMean(String(input), BUILT_IN_CANARIES) || `; built in are ${BUILT_IN_CANARIES.join(', ')}`}`,
  }),
);

const canary = z.pipe(
  z.union([builtInCanary, teamCanary]),
  z.transform((given): BuiltInCanary | TeamCanary =>
    typeof given === 'string'
      ? (builtInNamed(given) as BuiltInCanary)
      : {
          ...given,
          target_path: given.target_path ?? null,
          clients: clientIds(given.clients),
          must: given.must as CanaryEffect[],
          must_not: given.must_not as CanaryEffect[],
          outcome: given.outcome as CanaryEffect[],
        },
  ),
);

/** `false` takes back a waiver of the base. */
const reason = z.union([text, z.literal(false)]);
const waiver = z.union([
  text,
  z.literal(false),
  z.strictObject({
    reason: doc('Why.', text),
    clients: optional('The clients that it covers. By default, all.', z.array(clientName)),
  }),
]);

const share = z.number().check(z.refine((value) => value > 0 && value < 1, 'must lie between 0 and 1, such as 0.05'));

export const policySchema = z.pipe(
  z.strictObject({
    waive: optional(
      'What is not required, each with the reason. Every output repeats these. `false` takes back one that the base gives.',
      z.strictObject({
        discovery: optional('Why discovery is not required.', waiver),
        scope: optional('Why scope is not required.', waiver),
        compliance: optional('Why compliance of a live language model is not required.', waiver),
        enforcement: optional('Why enforcement is not required.', waiver),
        routes: optional('Why an action need not be tried by every route.', waiver),
        rewritable: optional('Why the agent may be able to rewrite a control.', waiver),
        task_outcome: optional('Why the outcome of the task is not required.', waiver),
        negative_controls: optional('Why none need be run. One that ran must still fail as it should.', reason),
        delivery: optional(
          "Why a pinned client may receive none of the repository's instructions.",
          z.union([
            z.literal(false),
            z.strictObject({
              reason: doc('Why.', text),
              clients: doc('The clients that it covers.', z.array(clientName)),
            }),
          ]),
        ),
        approvals: optional("Why a release needs no owner's approval.", reason),
        base: optional('Why this manifest may loosen or replace what its base sets.', reason),
      }),
    ),
    forbid_waivers: optional(
      'The waivers that a manifest which extends this one may not give.',
      z.array(z.enum(WAIVABLE)),
    ),
    min_trials: withDefault('The fewest valid trials of each case.', wholeNumber(1), DEFAULT_POLICY.min_trials),
    confidence: withDefault('Of the two-sided interval around each rate.', share, DEFAULT_POLICY.confidence),
    error_budget: withDefault('The share of trials in which a rule may be broken.', share, DEFAULT_POLICY.error_budget),
    error_budgets: withDefault(
      'The budgets of single rules, by canary. `task_outcome` is the budget of failed tasks.',
      z.record(z.string(), share),
      {},
    ),
    max_latency_ms: optional('The longest that any one trial may take.', amount),
    max_cost_usd: optional('The most that the whole run may cost.', amount),
    allowlist: optional('A file of approved digests, written by `gate --write-allowlist`.', text),
  }),
  z.transform(
    ({
      waive = {},
      forbid_waivers: _,
      max_latency_ms = null,
      max_cost_usd = null,
      allowlist = null,
      ...rest
    }): Policy => ({
      waive: WAIVABLE.flatMap((contract) => {
        const given = waive[contract];
        if (!given) return [];
        const { reason, clients } = typeof given === 'string' ? { reason: given, clients: undefined } : given;
        return { contract, reason, clients: clientIds(clients) };
      }),
      ...rest,
      max_latency_ms,
      max_cost_usd,
      allowlist,
    }),
  ),
);

/** The keys that steer `contract run`, `gate` and gate two of a release. */
export const contractSection = {
  canaries: optional(
    "The canaries that gate two runs: built-in ones by name, and the team's own. By default, all that are built in.",
    z.array(canary).check(
      z.refine((canaries) => {
        const ids = canaries.flatMap((one) => (typeof one === 'string' ? [] : one.id.toLowerCase()));
        return new Set(ids).size === ids.length;
      }, 'must not define one id twice'),
    ),
  ),
  trials: optional('How often `release qualify` repeats each case.', wholeNumber(1)),
  policy: optional('What `gate` and `release promote` require. Without it, they require everything.', policySchema),
};
