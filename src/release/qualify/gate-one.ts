// Gate one runs no client: it is `check`, on what git tracks, and the computed values that the manifest states.

import { BASELINE_FILE } from '../../check/baseline.js';
import { runCheck } from '../../check/engine.js';
import type { Finding } from '../../check/finding.js';
import { gitHistory } from '../../check/history.js';
import { applyBaseline, openBaseline } from '../../check/known-findings.js';
import { mayFailInFullClone, warnOfUnjudged } from '../../check/unjudged.js';
import { listInstructionNames } from '../../clients/inventory.js';
import { MANIFEST_FILE } from '../../manifest/names.js';
import type { KeyPath, ManifestMistake } from '../../manifest/types.js';
import { perKey } from '../../memo.js';
import type { Assumption } from '../../predict/assumptions.js';
import type { Launches } from '../../project/launches.js';
import { count, listOf } from '../../text/words.js';
import { findConverted, hasFilter } from '../../tree/attributes.js';
import { describeGap, filteredFiles, type Gap } from '../../tree/gaps.js';
import { findConvertedLineEnds, withCheckedOutLineEnds } from '../../tree/line-ends.js';
import { resolve } from '../../tree/paths.js';
import type { Checkout } from '../candidate/checkout.js';
import { releaseLaunches } from '../candidate/files.js';
import { ROOT_CLASS } from '../candidate/terms.js';
import { findUnheldValues } from '../manifest-claims.js';
import type { ReleaseRefusal } from '../refusal.js';
import type { Release } from '../store/read.js';
import { lockOf } from '../store/write.js';
import { refuseUnbriefed } from './delivery.js';
import { qualifiedPins } from './plan.js';

export interface GateOne {
  findings: Finding[];
  refusals: ReleaseRefusal[];
  gaps: Gap[];
  assumptions: Assumption[];
}

export function runGateOne({
  repository,
  workspace: stored,
  manifest,
  earlier,
}: Pick<Checkout, 'workspace' | 'manifest'> & { repository: { root: string }; earlier?: Launches }): GateOne {
  // A class that is implied is released too, so a fault in it must weigh as much.
  const execution_classes =
    manifest.execution_classes.length > 0 ? manifest.execution_classes : [{ ...ROOT_CLASS, target_path: undefined }];
  const converted = findConvertedLineEnds(stored, repository.root, listInstructionNames(stored));
  const workspace = withCheckedOutLineEnds(stored, converted);
  const input = {
    workspace,
    manifest: { ...manifest, execution_classes },
    history: gitHistory(repository.root),
    earlier,
  };
  const { findings: all, gaps: met, assumptions } = runCheck(input);
  // Only the filtered files that are part of the release count, and `judgeIntegrity` knows which those are.
  const gaps = met.filter(({ cause }) => cause !== 'filtered-file');
  const baseline = openBaseline(workspace, resolve(workspace.root, manifest.check.baseline ?? BASELINE_FILE), false);
  const { findings: judged } = applyBaseline({ workspace, manifest, baseline, all, shown: all, judges: () => true });
  const findings = warnOfUnjudged(judged, gaps);

  const refusals = findings
    .filter(({ severity }) => severity === 'error')
    .map(({ rule, path, line, message }) => ({ code: 'integrity', message: `${path}:${line}: ${message} (${rule})` }));
  const warnings = findings.filter(({ severity }) => severity === 'warning').length;
  const most = manifest.check.max_warnings ?? Number.POSITIVE_INFINITY;
  if (warnings > most)
    refusals.push({
      code: 'integrity',
      message: `check gives ${count(warnings, 'warning')}, and the manifest allows ${most}`,
    });
  if (mayFailInFullClone(judged, manifest.check.max_warnings ?? null)) {
    const places = listOf([...new Set(judged.flatMap(({ at_worst, path }) => (at_worst ? path : [])))], 3);
    refusals.push({
      code: 'incomplete',
      message: `gate one cannot judge ${places}: ${gaps.map(describeGap).join('; ')}`,
    });
  }
  return { findings, refusals, gaps, assumptions };
}

/** Gate one on a checkout, with what keeps its manifest from describing this candidate. */
export function judgeIntegrity(checkout: Checkout, lastGood: Release | null): GateOne {
  const { manifest, candidate } = checkout;
  const { findings, refusals, gaps, assumptions } = runGateOne({
    ...checkout,
    earlier: releaseLaunches(checkout.workspace, candidate.terms),
  });
  const filtered = findFiltered(checkout);
  const at = (keys: KeyPath, message: string) => ({ line: manifest.lineOf(...keys), message });
  // A placeholder is refused even where the manifest or the baseline lets `check` pass it.
  const isReported = ({ line, message }: ManifestMistake) =>
    refusals.some((one) => one.message.startsWith(`${MANIFEST_FILE}:${line}: ${message.split(';')[0]}`));
  const mistakes = [
    ...manifest.placeholders.filter((placeholder) => !isReported(placeholder)),
    ...(candidate.terms.clients.length === 0 ? [at(['clients'], 'no client is pinned; add one under "clients"')] : []),
    ...qualifiedPins(candidate)
      .filter(({ client }) => !manifest.clients[client]?.version)
      .map(({ client, version }) => at(['clients', client], `${client} is not pinned; add version: "${version}"`)),
    ...findUnheldValues(checkout, lastGood && lockOf(lastGood).last_known_good).map(({ keys, message, remedy }) =>
      at(keys, `${message}; ${remedy}`),
    ),
  ];
  const own = mistakes.map(({ line, message }) => ({
    code: 'manifest',
    message: `${MANIFEST_FILE}:${line}: ${message}`,
  }));
  const unstorable = filtered.map((gap) => ({ code: gap.cause, message: describeGap(gap) }));
  return {
    findings,
    refusals: [...unstorable, ...refusals, ...own, ...refuseUnbriefed(checkout)],
    gaps: [...gaps, ...filtered],
    assumptions,
  };
}

/** A release stores git's bytes. Of an encrypted file or an LFS pointer, those are not what an agent reads. */
function findFiltered({ repository: { root }, workspace, candidate }: Checkout): Gap[] {
  const paths = [...candidate.files.filter(({ kind }) => kind === 'file'), ...candidate.loader_keys].map(
    ({ path }) => path,
  );
  const differing = workspace.filtered?.() ?? [];
  const isLocked = perKey((filter: string) => !hasFilter(root, filter));
  const names = [...findConverted(root, paths)].flatMap(([path, filter]) =>
    differing.includes(path) || (filter !== null && isLocked(filter)) ? path : [],
  );
  return names.length > 0 ? [filteredFiles(names)] : [];
}
