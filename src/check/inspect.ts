// One look at a working tree: the engine's findings, less those of the merge base and the baseline, and the verdict.

import { isUsuallyRead } from '../clients/inventory.js';
import { readManifest } from '../manifest/read.js';
import type { Assumption } from '../predict/assumptions.js';
import type { Recovery } from '../storage/transaction.js';
import { distinctGaps, type Gap } from '../tree/gaps.js';
import { isInGit } from '../tree/git.js';
import { relative, resolve, toNativePath, toViewPath } from '../tree/paths.js';
import { fillSparse } from '../tree/sparse.js';
import { openWorkingTree } from '../tree/workspace.js';
import type { Comparison } from './base.js';
import { BASELINE_FILE, type BaselineEntry } from './baseline.js';
import { type CheckInput, type CheckRun, runCheck } from './engine.js';
import type { Finding, Repair, Severity } from './finding.js';
import type { Inspection } from './fix/repair.js';
import { gitHistory } from './history.js';
import { applyBaseline, type BaselineFile, findAddedEntries, openBaseline, saveBaseline } from './known-findings.js';
import type { ClaimChecker } from './rule.js';
import { mayFailInFullClone, warnOfUnjudged } from './unjudged.js';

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
  /** Quote files that git would not track. The baseline never does. */
  showPrivate?: boolean;
}

export interface CheckResult {
  schema: 'briefed/check/v1';
  root: string;
  /** False when there is an error, or more warnings than allowed. With `base`, also when a full clone might fail. */
  passed: boolean;
  clients: { client: string; version: string }[];
  /** The merge base, when only new findings are reported. */
  base: string | null;
  /** Why git could not read the checkout, so that no move or removal is known. Otherwise null. */
  git_fault: string | null;
  /** What git or the disk withheld. */
  incomplete: Gap[];
  /** The settings that exist only in the manifest, and on which the findings depend. */
  assumptions: Assumption[];
  /** An interrupted change that this command finished first. */
  recovered: Recovery | null;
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
  /** The baseline in force. `updated` is true when this run wrote it. `added` holds the entries new since `base`. */
  baseline: { path: string; entries: number; updated: boolean; added: BaselineEntry[] } | null;
  fixes: Repair[];
}

export interface Inspected extends Inspection {
  result: CheckResult;
  run: CheckRun;
}

export async function inspect(options: CheckOptions, checkClaims: ClaimChecker): Promise<Inspected> {
  const { workspace, dir, history } = openForCheck(options.dir ?? '.');
  const manifest = await readManifest(workspace);
  const falseClaims = await checkClaims(workspace.root, manifest);
  return inspectInput(
    { workspace, manifest, falseClaims, dir, clients: options.client, history },
    options,
    checkClaims,
  );
}

export function openForCheck(nativeDir: string): Required<Pick<CheckInput, 'workspace' | 'dir' | 'history'>> {
  const { workspace: checkout, dir } = openWorkingTree(nativeDir);
  const workspace = fillSparse(checkout, isUsuallyRead);
  const history = isInGit(workspace) ? gitHistory(workspace.root, undefined, workspace.gitFault?.()) : null;
  return { workspace, dir, history };
}

/** For a tree that is already open, such as one that holds an editor's unsaved text. */
export async function inspectInput(
  input: CheckInput,
  options: CheckOptions,
  checkClaims: ClaimChecker,
): Promise<Inspected> {
  const { workspace, manifest = null } = input;
  const { root } = workspace;
  const change =
    options.base === undefined
      ? null
      : await (await import('./base.js')).compareWithBase(input, options.base, checkClaims);
  const run = change?.run ?? runCheck(input);

  const judges = canJudgeEntry(options, input, run, change);
  const baseline = await prepareBaseline(options, input, run.findings, judges);
  const shown = change?.fresh ?? run.findings;
  const { findings: judged, baselined } = applyBaseline({
    workspace,
    manifest,
    baseline,
    all: run.findings,
    shown,
    judges,
  });
  const revealedOf = new Map(run.traced.map(({ finding, revealed }) => [finding, revealed]));
  const reveal = (finding: Finding) => revealedOf.get(finding) ?? finding;
  const reported = new Map(judged.map((one) => [reveal(one), options.showPrivate ? reveal(one) : one]));
  const incomplete = distinctGaps(run.gaps, change?.gaps ?? []);
  const findings = warnOfUnjudged([...reported.values()], incomplete);

  const tally = (severity: Severity, among: readonly Finding[] = findings) =>
    among.filter((finding) => finding.severity === severity).length;
  const limit = options.maxWarnings ?? manifest?.check.max_warnings ?? null;
  const { clients, documents, launches } = run.context;
  const result: CheckResult = {
    schema: 'briefed/check/v1',
    root: toNativePath(root),
    passed:
      tally('error') === 0 &&
      (limit === null || tally('warning') <= limit) &&
      !(options.base !== undefined && mayFailInFullClone(judged, limit)),
    clients: clients.map(({ loader, version }) => ({ client: loader.id, version })),
    base: change?.gaps.length === 0 ? change.base : null,
    git_fault: workspace.gitFault?.() ?? null,
    incomplete,
    assumptions: run.assumptions,
    recovered: null,
    findings,
    summary: {
      errors: tally('error'),
      warnings: tally('warning'),
      notes: tally('note'),
      max_warnings: limit,
      files: documents.length,
      left_alone: run.context.leftAlone,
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
      added: change?.earlier ? findAddedEntries(baseline, root, change.earlier) : [],
    },
    fixes: [],
  };
  return { result, run, input, reported, launches: run.context };
}

/** An entry is called dead only by a run that could have found it, and by a change only if that mended it. */
function canJudgeEntry(
  { client }: CheckOptions,
  { dir, workspace }: CheckInput,
  run: CheckRun,
  change: Comparison | null,
): (entry: BaselineEntry) => boolean {
  const atBase = change && new Set(change.before.map(({ fingerprint }) => fingerprint));
  const unjudged = new Set(run.findings.flatMap(({ at_worst, fingerprint }) => (at_worst ? fingerprint : [])));
  return ({ path, fingerprint }) =>
    client === undefined &&
    !run.hasUnread &&
    !unjudged.has(fingerprint) &&
    (atBase?.has(fingerprint) ?? true) &&
    (dir === workspace.root || run.context.counts(resolve(run.context.workspace.root, path)));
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
