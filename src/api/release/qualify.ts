import { basename } from 'node:path';
import type { Finding } from '../../check/finding.js';
import { parseShard } from '../../contract/evidence/shards.js';
import type { GateVerdict } from '../../contract/gate/verdict.js';
import { type LiveOptions, readLiveModels } from '../../contract/live/options.js';
import { runTrials, type TrialRunner } from '../../contract/run.js';
import { misuse } from '../../errors.js';
import type { RunOptions } from '../../lab/options.js';
import { findRules } from '../../release/approval/rules.js';
import { BUNDLE, type Execution, type GateStatus, INDEX_FORMAT } from '../../release/bundle/formats.js';
import { readPart } from '../../release/bundle/read.js';
import { openCheckout } from '../../release/candidate/checkout.js';
import { listUnreached } from '../../release/qualify/delivery.js';
import { trialClients } from '../../release/qualify/plan.js';
import { qualifyCheckout } from '../../release/qualify/qualify.js';
import type { ReleaseRefusal } from '../../release/refusal.js';
import type { ReleaseName } from '../../release/releases.js';
import { openRepository } from '../../storage/repository.js';
import { recover } from '../../storage/transaction.js';
import { aboutCandidate, type ReleaseOptions, type ReleaseResult } from './common.js';

export interface QualifyOptions extends ReleaseOptions, LiveOptions, RunOptions {
  /** How often each case runs. By default, the manifest's `trials`. */
  trials?: number;
  /** `i/n`: run only this share of the trials, and write no bundle. */
  shard?: string;
  /** Make the bundle from shards: those in these folders, or with true those in the work folder. */
  merge?: boolean | readonly string[];
  /** Run gate two although gate one failed or the tree is dirty. */
  keepGoing?: boolean;
  /** Run every trial again, and reuse none from the cache. */
  fresh?: boolean;
}

export interface QualifyResult extends ReleaseResult, ReleaseName {
  schema: 'briefed/release-qualify/v1';
  /** `shard`: one share of the trials is done, and is judged once the shares are merged. */
  status: 'qualified' | 'refused' | 'shard';
  commit: string | null;
  dirty: boolean;
  /** The folder that was written: the bundle, or the shard. */
  path: string;
  /** Null for a shard. */
  bundle_sha256: string | null;
  integrity: { status: GateStatus; findings: Finding[] };
  behavior: { status: GateStatus; gate: GateVerdict | null };
  /** How many trials, negative controls included, come from earlier runs with the same inputs. */
  reused_trials?: number;
  executions: Execution[];
  /** The instruction files whose text no pinned client is sent in any execution class. */
  unreached: string[];
  needs_approvals: boolean;
  refusals: ReleaseRefusal[];
}

/** Runs both gates for every pinned client and execution class, and writes one bundle of evidence. */
export function releaseQualify(options: QualifyOptions = {}): Promise<QualifyResult> {
  return qualifyWith(runTrials, options);
}

export async function qualifyWith(runner: TrialRunner, options: QualifyOptions): Promise<QualifyResult> {
  const { install, trials, keepGoing, sandbox, jobs, signal, onProgress } = options;
  if (options.shard !== undefined && options.merge)
    throw misuse('--shard runs a share and --merge joins them; give one');
  const shard = options.shard === undefined ? null : parseShard(options.shard);
  const merge = options.merge === true ? [] : options.merge || undefined;
  const repository = openRepository(options.dir);
  const recovered = await recover(repository);
  const checkout = await openCheckout(repository);

  const { isRequired } = findRules(checkout);
  const live = readLiveModels(options, checkout.manifest, trialClients(checkout.candidate));
  const request = {
    runner,
    live,
    install,
    trials,
    keepGoing,
    sandbox,
    jobs,
    signal,
    onProgress,
    shard,
    merge,
    cache: options.fresh ? ('refresh' as const) : ('reuse' as const),
    timeoutSeconds: options.timeout,
  };
  const { folder, isShard, gateOne, verdict, reused, refusals, commit, dirty } = await qualifyCheckout(
    checkout,
    request,
  );
  const index = isShard ? null : readPart(folder, BUNDLE.index, INDEX_FORMAT);
  return {
    schema: 'briefed/release-qualify/v1',
    status: refusals.length > 0 ? 'refused' : isShard ? 'shard' : 'qualified',
    ...aboutCandidate(checkout, gateOne, recovered),
    commit,
    dirty: dirty.length > 0,
    path: folder,
    bundle_sha256: isShard ? null : basename(folder),
    integrity: { status: gateOne.refusals.length === 0 ? 'pass' : 'fail', findings: gateOne.findings },
    behavior: { status: index?.behavior.status ?? 'not_run', gate: verdict },
    reused_trials: reused,
    executions: index?.executions.map(({ index: _, ...execution }) => execution) ?? [],
    unreached: listUnreached(checkout),
    needs_approvals: isRequired,
    refusals,
  };
}
