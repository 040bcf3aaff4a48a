import { compareBriefings, type Difference } from '../briefing/compare.js';
import { type ContextDifference, compareContext } from '../briefing/compare-context.js';
import { isProgram } from '../briefing/context.js';
import type { Briefing, Trigger } from '../briefing/types.js';
import { requireDriver } from '../clients/drivers.js';
import type { ClientChoice } from '../clients/model/loader.js';
import { parseClient } from '../clients/select.js';
import { errorCode, errorMessage, misuse } from '../errors.js';
import { partingWords, type RunFaultKind } from '../lab/faults.js';
import { distributionOf, installClient, unknownRelease } from '../lab/install/install.js';
import type { InstalledClient } from '../lab/install/installed.js';
import { listReleases } from '../lab/install/package-managers.js';
import type { RunOptions } from '../lab/options.js';
import { withRelease } from '../lab/sandbox/borrow.js';
import { withStage } from '../lab/stage.js';
import { observe } from '../observe/observe.js';
import { openSituation, type SituationOptions } from '../project/situation.js';
import { compareVersions } from '../text/versions.js';
import { relative, toNativePath } from '../tree/paths.js';
import { findBoundaries } from './boundaries.js';

export interface BisectOptions extends Omit<SituationOptions, 'client'>, Omit<RunOptions, 'install' | 'jobs'> {
  /** The older release, as `id@version`. */
  from: string;
  /** The newer release, as `id@version` or a bare version. */
  to: string;
  /** Go on after the first change, until the briefing is the newer release's. */
  all?: boolean;
  /** Leave the releases that were installed in the cache. */
  keep?: boolean;
}

export interface BisectStep {
  version: string;
  /** Null when it could not be installed. */
  sha256: string | null;
  /** Why it was stepped over. Null when its briefing was observed. */
  fault: { kind: RunFaultKind | 'install-failed'; detail: string; stderr: string } | null;
}

export interface BisectChange {
  /** The last release that was seen to give the earlier briefing. */
  from: string;
  /** The first release that was seen to give another. */
  to: string;
  /** The releases between the two. They could not be tried, so the change may have come with any of them. */
  untried: string[];
  differences: Difference[];
  context_differences: ContextDifference[];
}

export interface BisectResult {
  schema: 'briefed/bisect/v1';
  root: string;
  client: string;
  from: string;
  to: string;
  cwd: string;
  target: string | null;
  trigger: Trigger | null;
  /** `same` when the two ends give one briefing, `unknown` when an end could not be observed. */
  status: 'found' | 'same' | 'unknown';
  /** How many releases were published from one end to the other, both included. */
  releases: number;
  /** Oldest first. */
  changes: BisectChange[];
  /** True when the newer end differs further than the changes that were found. */
  changes_again: boolean;
  /** In the order in which they were tried. */
  steps: BisectStep[];
}

/** Finds the client release at which a repository's briefing changes, by running about log n real releases. */
export async function bisect(options: BisectOptions): Promise<BisectResult> {
  const { signal, onProgress } = options;
  const { workspace, situation, pins } = await openSituation({ ...options, client: options.from });
  const { cwd, target, trigger = 'read', trusted, state } = situation;
  const from = parseClient(options.from, pins);
  const to = parseClient(/^v?\d/.test(options.to) ? `${from.loader.id}@${options.to}` : options.to, pins);
  const driver = requireDriver(from.loader.id);
  requireRange(from, to);

  return withStage(workspace, { needed: [cwd, target ?? cwd], sandbox: options.sandbox }, async (stage) => {
    onProgress?.(`Listing the releases of ${driver.id}`);
    const releases = releasesBetween(await listReleases(distributionOf(driver, to.version), signal), from, to);
    const steps: BisectStep[] = [];

    const observeRelease = async (client: InstalledClient) => {
      const spec = {
        driver,
        client,
        cwd,
        trusted,
        declared: from.declared,
        model: from.model,
        timeoutSeconds: options.timeout,
        signal,
      };
      const { briefing, fault, run } = await observe(stage, spec, { target, trigger, state });
      steps.push({
        version: client.version,
        sha256: client.sha256,
        fault: fault && { ...fault, stderr: partingWords(fault, run) },
      });
      return fault ? null : briefing;
    };
    const attempt = async (version: string, remaining?: number): Promise<Briefing | null> => {
      signal?.throwIfAborted();
      onProgress?.(`Trying ${driver.id}@${version}${remaining === undefined ? '' : `, of ${remaining} left`}`);
      try {
        if (options.keep) return await observeRelease(await installClient(driver, version, { signal }));
        return await withRelease(driver, version, { signal }, observeRelease);
      } catch (error) {
        if (signal?.aborted || errorCode(error) !== 'install-failed') throw error;
        steps.push({
          version,
          sha256: null,
          fault: { kind: 'install-failed', detail: errorMessage(error), stderr: '' },
        });
        return null;
      }
    };

    const first = await attempt(from.version);
    const last = first && (await attempt(to.version));
    const compare = (a: Briefing, b: Briefing) =>
      compareBriefings({ ...a, order: from.loader.order }, b, { workspace });
    const isSame = (a: Briefing, b: Briefing) => compare(a, b).length + compareOffers(a, b).length === 0;
    const changes: BisectChange[] = [];
    let reached = first;
    if (first && last) {
      for await (const { before, after, untried } of findBoundaries({ releases, first, last, attempt, isSame })) {
        changes.push({
          from: before.version,
          to: after.version,
          untried,
          differences: compare(before.outcome, after.outcome),
          context_differences: compareOffers(before.outcome, after.outcome),
        });
        reached = after.outcome;
        if (!options.all) break;
      }
    }
    return {
      schema: 'briefed/bisect/v1',
      root: toNativePath(workspace.root),
      client: driver.id,
      from: from.version,
      to: to.version,
      cwd: relative(workspace.root, cwd),
      target: target && relative(workspace.root, target),
      trigger: target === null ? null : trigger,
      status: !last ? 'unknown' : changes.length > 0 ? 'found' : 'same',
      releases: releases.length,
      changes,
      changes_again: reached !== null && last !== null && !isSame(reached, last),
      steps,
    };
  });
}

/** A program may print something else each time, such as the date. */
function compareOffers(before: Briefing, after: Briefing): ContextDifference[] {
  return compareContext(before, after).filter(
    ({ kind, after: item }) => kind !== 'changed' || !item || !isProgram(item),
  );
}

function requireRange(from: ClientChoice, to: ClientChoice): void {
  if (from.loader.id !== to.loader.id) {
    throw misuse(
      `bisect follows one client, not ${from.loader.id} and ${to.loader.id}; to compare two, use "briefed diff"`,
    );
  }
  const order = compareVersions(from.version, to.version);
  if (order === 0) throw misuse(`--from and --to are both ${from.loader.id}@${from.version}; name two releases`);
  if (order > 0) throw misuse(`--from ${from.version} is newer than --to ${to.version}; swap them`);
}

/** Pre-releases are not listed, but either end may be one. */
function releasesBetween(published: readonly string[], from: ClientChoice, to: ClientChoice): string[] {
  for (const { loader, version } of [from, to]) {
    const unknown = unknownRelease(loader.id, version, published);
    if (unknown) throw unknown;
  }
  const inner = published.filter(
    (version) => compareVersions(version, from.version) > 0 && compareVersions(version, to.version) < 0,
  );
  return [from.version, ...inner, to.version];
}
