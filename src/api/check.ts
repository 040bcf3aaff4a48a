import type { Comparison } from '../check/base.js';
import { BASELINE_FILE, type BaselineEntry } from '../check/baseline.js';
import { type CheckInput, type CheckRun, runCheck } from '../check/engine.js';
import type { Finding, Severity } from '../check/finding.js';
import { gitHistory } from '../check/history.js';
import { applyBaseline, type BaselineFile, openBaseline, saveBaseline } from '../check/known-findings.js';
import type { StatedFault } from '../check/rule.js';
import { findRule, RULES } from '../check/rules.js';
import { BriefedError } from '../errors.js';
import { readManifest } from '../manifest/read.js';
import type { Manifest } from '../manifest/types.js';
import { didYouMean } from '../text/suggest.js';
import { isInGit } from '../tree/git.js';
import { relative, resolve, toNativePath, toViewPath } from '../tree/paths.js';
import { openWorkingTree } from '../tree/workspace.js';

export type { Baseline, BaselineEntry } from '../check/baseline.js';
export type { Blame, Edit, Finding, Fix, Severity } from '../check/finding.js';

export interface CheckOptions {
  /** Check what instructs this directory and those below it. By default, the current directory. */
  dir?: string;
  /** `id` or `id@version`, or `all`. By default, the manifest's clients, else those in use. */
  client?: string | readonly string[];
  /** Report only what was introduced since the merge base with this revision. */
  base?: string;
  /** The file of known findings, or false for none. By default the manifest's, else `.briefed-baseline.json`. */
  baseline?: string | false;
  /** Write every error and warning into the baseline. */
  updateBaseline?: boolean;
  /** More warnings than this fail the check. */
  maxWarnings?: number;
  /** Make the mechanical repairs that lose nothing. */
  fix?: boolean;
  /** Plan those repairs, and write nothing. */
  dryRun?: boolean;
}

/** A repair that `fix` made, would make, or holds back. */
export interface Repair {
  status: 'applied' | 'planned' | 'refused';
  rule: string;
  path: string;
  line: number;
  description: string;
  /** Why it was refused. */
  reason: string | null;
}

export interface CheckResult {
  schema: 'briefed/check/v1';
  root: string;
  /** False when there is an error, or more warnings than allowed. */
  passed: boolean;
  clients: { client: string; version: string }[];
  /** The merge base, when only new findings are reported. */
  base: string | null;
  /** Why git could not read the checkout, so that no move or removal is known. Otherwise null. */
  git_fault: string | null;
  /** Sorted by place, notes included. After `fix`, those that remain. */
  findings: Finding[];
  summary: {
    errors: number;
    warnings: number;
    notes: number;
    max_warnings: number | null;
    /** The texts that were read. */
    files: number;
    /** Instruction files that were not read, because they are vendored, test data or excluded. */
    left_alone: number;
    /** The launch directories that were resolved. */
    directories: number;
    /** Findings left out by an inline comment. */
    suppressed: number;
    /** Findings left out by the baseline. */
    baselined: number;
    /** Findings left out because the merge base has them too. */
    preexisting: number;
    /** How many of those are notes. */
    preexisting_notes: number;
  };
  /** The baseline in force. `updated` is true when this run wrote it. */
  baseline: { path: string; entries: number; updated: boolean } | null;
  fixes: Repair[];
}

/** A rule's page. */
export interface RulePage {
  id: string;
  /** The gravest that it reports by default. */
  severity: Severity;
  fixable: boolean;
  summary: string;
  /** Markdown. */
  explanation: string;
}

export interface RulesResult {
  schema: 'briefed/rules/v1';
  rules: RulePage[];
}

/** The page of one rule, or of all. */
export function explainRules({ rule }: { rule?: string } = {}): RulesResult {
  const one = rule === undefined ? undefined : findRule(rule);
  if (rule !== undefined && !one) {
    const ids = RULES.map(({ id }) => id);
    throw new BriefedError(
      'unknown-rule',
      `unknown rule "${rule}"${didYouMean(rule, ids) || `; the rules are ${ids.join(', ')}`}`,
    );
  }
  const pages = (one ? [one] : RULES).map(({ id, severity, fixable = false, summary, explanation }) => ({
    id,
    severity,
    fixable,
    summary,
    explanation,
  }));
  return { schema: 'briefed/rules/v1', rules: pages };
}

/** Finds the instructions that are lost, hidden, stale or in conflict. It runs no client and no command of the repository. */
export async function check(options: CheckOptions = {}): Promise<CheckResult> {
  return structuredClone(await checkLazily(options));
}

/** Leaves each fingerprint to be worked out when it is read. It is for a caller that renders at once and may need none. */
export async function checkLazily(options: CheckOptions): Promise<CheckResult> {
  refuseMisuse(options);
  const first = await inspect(options);
  if (!options.fix && !options.dryRun) return first.result;

  const { planFixes } = await import('../check/fix/plan.js');
  const plan = planFixes(first.input, first.result.findings);
  const describe = ({ rule, path, line, fix }: Finding, status: Repair['status'], reason: string | null = null) => ({
    status,
    rule,
    path,
    line,
    description: fix?.description ?? '',
    reason,
  });
  const fixes = [
    ...plan.accepted.map((finding) => describe(finding, options.dryRun ? 'planned' : 'applied')),
    ...plan.refused.map(({ finding, reason }) => describe(finding, 'refused', reason)),
  ];
  if (options.dryRun || plan.changes.length === 0) return { ...first.result, fixes };
  await (await import('../check/fix/write.js')).writeChanges(plan.changes);
  return { ...(await inspect(options)).result, fixes };
}

function refuseMisuse({ updateBaseline, base, baseline, fix, dryRun, maxWarnings }: CheckOptions): void {
  const rivals = {
    '--base': base !== undefined,
    '--no-baseline': baseline === false,
    '--fix': fix,
    '--dry-run': dryRun,
  };
  const rival = Object.entries(rivals).find(([, isGiven]) => isGiven)?.[0];
  if (updateBaseline && rival)
    throw new BriefedError(
      'bad-usage',
      `--update-baseline records every finding as it is now, so it cannot go with ${rival}`,
    );
  if (maxWarnings !== undefined && !(Number.isInteger(maxWarnings) && maxWarnings >= 0)) {
    throw new BriefedError('bad-usage', 'maxWarnings must be a whole number of at least 0');
  }
}

async function inspect(options: CheckOptions): Promise<{ result: CheckResult; input: CheckInput }> {
  const { workspace, dir } = openWorkingTree(options.dir ?? '.');
  const { root } = workspace;
  const manifest = await readManifest(workspace);
  const thorough = options.base !== undefined || options.fix === true || options.dryRun === true;
  const input: CheckInput = {
    workspace,
    manifest,
    stated: await checkStated(root, manifest),
    dir,
    clients: options.client,
    ...(isInGit(workspace) && { history: gitHistory(root, undefined, { thorough }) }),
  };

  const change = options.base === undefined ? null : await compare(input, options.base);
  const run = change?.run ?? runCheck(input);

  const judges = canJudgeEntry(options, input, run, change);
  const baseline = await prepareBaseline(options, input, run.findings, judges);
  const shown = change?.fresh ?? run.findings;
  const { findings, baselined } = applyBaseline({ workspace, manifest, baseline, all: run.findings, shown, judges });

  const tally = (severity: Severity, among: readonly Finding[] = findings) =>
    among.filter((finding) => finding.severity === severity).length;
  const limit = options.maxWarnings ?? manifest?.check.max_warnings ?? null;
  const { clients, documents, launches } = run.context;
  const result: CheckResult = {
    schema: 'briefed/check/v1',
    root: toNativePath(root),
    passed: tally('error') === 0 && (limit === null || tally('warning') <= limit),
    clients: clients.map(({ loader, version }) => ({ client: loader.id, version })),
    base: change?.base ?? null,
    git_fault: workspace.gitFault?.() ?? null,
    findings,
    summary: {
      errors: tally('error'),
      warnings: tally('warning'),
      notes: tally('note'),
      max_warnings: limit,
      files: documents.length,
      left_alone: run.scope.leftAlone,
      directories: new Set(launches.map(({ cwd }) => cwd)).size,
      suppressed: run.suppressed,
      baselined,
      preexisting: run.findings.length - shown.length,
      preexisting_notes: tally('note', run.findings) - tally('note', shown),
    },
    baseline: baseline && {
      path: relative(root, baseline.path),
      entries: baseline.entries.length,
      updated: options.updateBaseline === true,
    },
    fixes: [],
  };
  return { result, input };
}

/** This takes a whole release's candidate to check, so its code is loaded only for a manifest that needs it. */
async function checkStated(root: string, manifest: Manifest | null, revision?: string): Promise<StatedFault[]> {
  if (!manifest) return [];
  const { candidate_sha256, last_known_good = {} } = manifest.bundle;
  if (![manifest.repository.commit, candidate_sha256, ...Object.values(last_known_good)].some(Boolean)) return [];
  return (await import('../release/stated.js')).checkStatedValues(root, manifest, revision);
}

async function compare(input: CheckInput, revision: string): Promise<(Comparison & { base: string }) | null> {
  const { compareWithBase, findMergeBase } = await import('../check/base.js');
  const base = findMergeBase(input.workspace.root, revision, Boolean(input.history));
  return base === null ? null : { base, ...(await compareWithBase(input, base, checkStated)) };
}

/** An entry is called dead only by a run that could have found it, and by a change only if that mended it. */
function canJudgeEntry(
  { client }: CheckOptions,
  { dir, workspace }: CheckInput,
  run: CheckRun,
  change: Comparison | null,
): (entry: BaselineEntry) => boolean {
  const atBase = change && new Set(change.before.map(({ fingerprint }) => fingerprint));
  return ({ path, fingerprint }) =>
    client === undefined &&
    (atBase?.has(fingerprint) ?? true) &&
    (dir === workspace.root || run.scope.counts(resolve(run.context.workspace.root, path)));
}

/** Reads the baseline in force, and writes it anew when that is asked for. */
async function prepareBaseline(
  { baseline: asked, updateBaseline }: CheckOptions,
  { workspace, manifest }: CheckInput,
  findings: readonly Finding[],
  judges: (entry: BaselineEntry) => boolean,
): Promise<BaselineFile | null> {
  if (asked === false) return null;
  const path = asked ? toViewPath(asked) : resolve(workspace.root, manifest?.check.baseline ?? BASELINE_FILE);
  const baseline = openBaseline(workspace, path, Boolean(asked) && !updateBaseline);
  if (!updateBaseline) return baseline;
  return saveBaseline(workspace, path, findings, baseline?.entries.filter((entry) => !judges(entry)) ?? []);
}
