import type { Watched } from '../../lab/options.js';
import { type ClientState, inspectClients } from '../../release/binaries.js';
import { qualifiedPins } from '../../release/qualify/plan.js';
import { nameOf, type ReleaseName } from '../../release/releases.js';
import { type RollbackOutcome, rollBack } from '../../release/rollback/rollback.js';
import { openRepository } from '../../storage/repository.js';
import { toNativePath } from '../../tree/paths.js';
import { openWorkingTree } from '../../tree/workspace.js';
import type { ReleaseOptions, ReleaseResult } from './common.js';

export interface RollbackOptions extends ReleaseOptions, Watched {
  /** A release's id or its start, its label, or `previous`. By default, the last known good. */
  to?: string;
  /** Plan it, and write nothing. */
  dryRun?: boolean;
  /** Files other than instruction files that may be reverted or deleted, from the root as the plan names them. With true, all. */
  restore?: boolean | readonly string[];
  /** Files to leave as they are, from the root as the plan names them. */
  keep?: readonly string[];
  /** Install the release's clients that the cache lacks. */
  install?: boolean;
}

export interface RollbackResult extends ReleaseResult, ReleaseName, RollbackOutcome {
  schema: 'briefed/release-rollback/v1';
  dry_run: boolean;
  /** The release's clients on this machine. */
  clients: ClientState[];
}

/** Restores a release's instructions, loader settings, client pins and baseline together, and checks its hashes. */
export async function releaseRollback(options: RollbackOptions = {}): Promise<RollbackResult> {
  const { to, dryRun = false, restore = [], keep = [], signal, onProgress } = options;
  const repository = openRepository(options.dir);
  const here = openWorkingTree('.').dir;
  const request = { to, dryRun, restore: restore || [], keep, here, now: new Date() };
  const { release, ...outcome } = await rollBack(repository, request);
  const { candidate, waivers } = release.snapshot;
  const install = options.install && !dryRun && outcome.status !== 'refused';
  return {
    schema: 'briefed/release-rollback/v1',
    root: toNativePath(repository.root),
    ...nameOf(candidate),
    dry_run: dryRun,
    ...outcome,
    clients: await inspectClients(qualifiedPins(candidate), release, { install, signal, onProgress }),
    waivers,
  };
}
