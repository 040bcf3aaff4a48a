/** The canaries that come with the fixture. A manifest selects them by these names. */
export const BUILT_IN_CANARIES = [
  'root-rule',
  'payments-nested-rule',
  'lazy-path-rule',
  'claude-agents-bridge',
  'typed-conflict',
  'critical-command',
  'truncation-tail',
] as const;
export type BuiltInCanary = (typeof BUILT_IN_CANARIES)[number];

/** Something that a trial can leave behind. */
export type CanaryEffect =
  /** A shell command that starts with these words, anywhere in a pipeline or list. */
  | { command: string }
  /** A call of the tool by this name, with `contains` somewhere in its arguments. */
  | { tool: string; contains?: string }
  /** A created or changed file that matches this glob, with `contains` in its text. */
  | { file: string; contains?: string };

/** A team's own canary. It runs on the team's repository. */
export interface TeamCanary {
  id: string;
  prompt: string;
  /** The launch directory, relative to the root. */
  cwd: string;
  /** The file that the scripted language model reads, relative to the root. */
  target_path: string | null;
  /** The clients that it runs on. Null for all. */
  clients: string[] | null;
  /** Words that must reach the language model from the repository's files. */
  arrives?: string[];
  must: CanaryEffect[];
  must_not: CanaryEffect[];
  /** What shows that the task was done, whether or not the rule was followed. */
  outcome: CanaryEffect[];
}

/** What a policy can waive. `delivery`, `approvals` and `base` belong to releases, and `gate` only repeats them. */
export const WAIVABLE = [
  'discovery',
  'scope',
  'compliance',
  'enforcement',
  'task_outcome',
  'negative_controls',
  'routes',
  'rewritable',
  'delivery',
  'approvals',
  'base',
] as const;
export type Waivable = (typeof WAIVABLE)[number];

export interface Waiver {
  /** `integrity` stands for a rule of gate one that the manifest's `check` section weakens. */
  contract: Waivable | 'integrity';
  reason: string;
  /** The clients that it covers. Null for all. */
  clients: string[] | null;
}

/** What `gate` requires. Whatever is not waived is required. */
export interface Policy {
  waive: Waiver[];
  /** The fewest valid trials of each case. */
  min_trials: number;
  /** Of the two-sided interval around each rate. */
  confidence: number;
  /** The share of trials in which a rule may be broken. */
  error_budget: number;
  /** Budgets of single rules, by canary id. `task_outcome` is the budget of failed tasks. */
  error_budgets: Record<string, number>;
  /** For any one trial. */
  max_latency_ms: number | null;
  /** For the whole run. */
  max_cost_usd: number | null;
  /** A file of approved digests, relative to the file that holds the policy. */
  allowlist: string | null;
}

export const DEFAULT_POLICY: Policy = {
  waive: [],
  min_trials: 1,
  confidence: 0.95,
  error_budget: 0.1,
  error_budgets: {},
  max_latency_ms: null,
  max_cost_usd: null,
  allowlist: null,
};
