// Gate one runs no client: it is `check`, on what git tracks, and the computed values that the manifest states.
import { BASELINE_FILE } from '../../check/baseline.js';
import { runCheck } from '../../check/engine.js';
import type { Finding } from '../../check/finding.js';
import { gitHistory } from '../../check/history.js';
import { applyBaseline, openBaseline } from '../../check/known-findings.js';
import { MANIFEST_FILE } from '../../manifest/names.js';
import type { KeyPath, ManifestMistake } from '../../manifest/types.js';
import { count } from '../../text/words.js';
import { resolve } from '../../tree/paths.js';
import type { Checkout } from '../candidate/checkout.js';
import { ROOT_CLASS } from '../candidate/terms.js';
import type { ReleaseRefusal } from '../refusal.js';
import { findUnheldValues } from '../stated.js';
import type { Release } from '../store/read.js';
import { lockOf } from '../store/write.js';
import { qualifiedPins } from './plan.js';

export interface GateOne {
  findings: Finding[];
  refusals: ReleaseRefusal[];
}

export function runGateOne({
  repository,
  workspace,
  manifest,
}: Pick<Checkout, 'workspace' | 'manifest'> & { repository: { root: string } }): GateOne {
  // A class that is implied is released too, so a fault in it must weigh as much.
  const execution_classes =
    manifest.execution_classes.length > 0 ? manifest.execution_classes : [{ ...ROOT_CLASS, target_path: undefined }];
  const all = runCheck({
    workspace,
    manifest: { ...manifest, execution_classes },
    history: gitHistory(repository.root),
  }).findings;
  const baseline = openBaseline(workspace, resolve(workspace.root, manifest.check.baseline ?? BASELINE_FILE), false);
  const { findings } = applyBaseline({ workspace, manifest, baseline, all, shown: all, judges: () => true });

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
  return { findings, refusals };
}

/** Gate one on a checkout, with what keeps its manifest from describing this candidate. */
export function judgeIntegrity(checkout: Checkout, lastGood: Release | null): GateOne {
  const { manifest, candidate } = checkout;
  const { findings, refusals } = runGateOne(checkout);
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
  return { findings, refusals: [...refusals, ...own] };
}
