import type { Comparison } from '../check/base.js';
import { BASELINE_FILE, type BaselineEntry } from '../check/baseline.js';
import { type CheckInput, type CheckRun, runCheck } from '../check/engine.js';
import type { Finding, Repair, Severity } from '../check/finding.js';
import type { Inspection } from '../check/fix/repair.js';
import { gitHistory } from '../check/history.js';
import {
  applyBaseline,
  type BaselineFile,
  findAddedEntries,
  openBaseline,
  saveBaseline,
} from '../check/known-findings.js';
import type { FalseClaim } from '../check/rule.js';
import { mayFailInFullClone, warnOfUnjudged } from '../check/unjudged.js';
import { isUsuallyRead } from '../clients/inventory.js';
import { BriefedError } from '../errors.js';
import { readManifest } from '../manifest/read.js';
import type { Manifest } from '../manifest/types.js';
import type { Assumption } from '../predict/assumptions.js';
import { hasUnfinishedChange, repositoryOf } from '../storage/repository.js';
import type { Recovery } from '../storage/transaction.js';
import { distinctGaps, type Gap } from '../tree/gaps.js';
import { isInGit } from '../tree/git.js';
import { relative, resolve, toNativePath, toViewPath } from '../tree/paths.js';
import { fillSparse } from '../tree/sparse.js';
import { openWorkingTree } from '../tree/workspace.js';

export type { Baseline, BaselineEntry } from '../check/baseline.js';
export type { Blame, Edit, Finding, Fix, Repair, Severity } from '../check/finding.js';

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

/** Finds the instructions that are lost, hidden, stale or in conflict. It runs no client and no command of the repository. */
export async function check(options: CheckOptions = {}): Promise<CheckResult> {
  refuseMisuse(options);
  const { fix = false, dryRun = false } = options;
  const repository = repositoryOf(openWorkingTree(options.dir ?? '.').workspace);
  const recovered =
    !dryRun && hasUnfinishedChange(repository)
      ? await (await import('../storage/transaction.js')).recover(repository)
      : null;
  if (!fix && !dryRun) return { ...(await inspect(options)).result, recovered };
  const { found, fixes, hasWritten } = await (await import('../check/fix/repair.js')).repair(
    repository,
    () => inspect(options),
    dryRun,
  );
  return { ...(hasWritten ? await inspect(options) : found).result, fixes, recovered };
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

async function inspect(options: CheckOptions): Promise<Inspection & { result: CheckResult }> {
  const { workspace: checkout, dir } = openWorkingTree(options.dir ?? '.');
  const workspace = fillSparse(checkout, isUsuallyRead);
  const { root } = workspace;
  const fault = workspace.gitFault?.() ?? null;
  const manifest = await readManifest(workspace);
  const thorough = options.base !== undefined || options.fix === true || options.dryRun === true;
  const input: CheckInput = {
    workspace,
    manifest,
    falseClaims: await checkClaims(root, manifest),
    dir,
    clients: options.client,
    ...(isInGit(workspace) && { history: gitHistory(root, undefined, { thorough, fault }) }),
  };

  const change = options.base === undefined ? null : await compare(input, options.base);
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
    git_fault: fault,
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
  return { result, input, reported, launches: run.context };
}

/** A claim is checked against a release's candidate, so that code is loaded only for a manifest that needs it. */
async function checkClaims(root: string, manifest: Manifest | null, revision?: string): Promise<FalseClaim[]> {
  if (!manifest) return [];
  const { candidate_sha256, last_known_good = {} } = manifest.bundle;
  if (![manifest.repository.commit, candidate_sha256, ...Object.values(last_known_good)].some(Boolean)) return [];
  return (await import('../release/manifest-claims.js')).checkManifestClaims(root, manifest, revision);
}

async function compare(input: CheckInput, revision: string): Promise<(Comparison & { base: string }) | null> {
  const { compareWithBase, findMergeBase } = await import('../check/base.js');
  const base = findMergeBase(input.workspace.root, revision, Boolean(input.history));
  return base === null ? null : { base, ...(await compareWithBase(input, base, checkClaims)) };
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
