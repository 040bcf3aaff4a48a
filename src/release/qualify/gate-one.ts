// Gate one runs no client: it is `check`, on what git tracks, and the computed values that the manifest states.
import { BASELINE_FILE } from '../../check/baseline.js';
import { runCheck } from '../../check/engine.js';
import type { Finding } from '../../check/finding.js';
import { gitHistory } from '../../check/history.js';
import { applyBaseline, openBaseline } from '../../check/known-findings.js';
import { BriefedError } from '../../errors.js';
import { MANIFEST_FILE } from '../../manifest/names.js';
import type { KeyPath } from '../../manifest/types.js';
import { count } from '../../text/words.js';
import { resolve } from '../../tree/paths.js';
import { describeCandidate } from '../candidate/candidate.js';
import { type Checkout, portableTree } from '../candidate/checkout.js';
import { ROOT_CLASS } from '../candidate/terms.js';
import type { ReleaseRefusal } from '../refusal.js';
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
    checkout: repository.root,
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

/** What keeps a manifest that can be read from describing this candidate. */
export function checkStatedValues(
  { repository, manifest, candidate }: Checkout,
  lastGood: Release | null,
): ReleaseRefusal[] {
  const at = (line: number, message: string) => ({ code: 'manifest', message: `${MANIFEST_FILE}:${line}: ${message}` });
  const refusals = manifest.placeholders.map(({ line, message }) => at(line, message));
  const refuse = (keys: KeyPath, message: string) => refusals.push(at(manifest.lineOf(...keys), message));
  const mend = 'update it, or remove it';

  if (candidate.terms.clients.length === 0) refuse(['clients'], 'no client is pinned; add one under "clients"');
  for (const { client, version } of qualifiedPins(candidate)) {
    if (!manifest.clients[client]?.version)
      refuse(['clients', client], `${client} is not pinned; add version: "${version}"`);
  }
  const { candidate_sha256, last_known_good: stated = {} } = manifest.bundle;
  if (candidate_sha256 && candidate_sha256 !== candidate.candidate_sha256) {
    refuse(
      ['bundle', 'candidate_sha256'],
      `the candidate's digest is ${candidate.candidate_sha256}, not this one; ${mend}`,
    );
  }
  const locked = lastGood && lockOf(lastGood).last_known_good;
  // Once the candidate is promoted, the manifest still names the release before it.
  const keys =
    locked?.candidate_sha256 === candidate.candidate_sha256 ? [] : (Object.keys(stated) as (keyof typeof stated)[]);
  for (const key of keys) {
    if (stated[key] === locked?.[key] || (key === 'release_id' && stated[key] === locked?.label)) continue;
    const truth = locked ? `the lock file says ${locked[key]}` : 'nothing has been released yet';
    refuse(['bundle', 'last_known_good', key], `bundle.last_known_good.${key} does not hold: ${truth}; ${mend}`);
  }
  const { commit } = manifest.repository;
  try {
    if (
      commit &&
      describeCandidate(portableTree(repository, commit), candidate.terms).candidate_sha256 !==
        candidate.candidate_sha256
    ) {
      refuse(['repository', 'commit'], `the commit ${commit} holds other instructions than the candidate; ${mend}`);
    }
  } catch (error) {
    if (!(error instanceof BriefedError)) throw error;
    refuse(['repository', 'commit'], error.message);
  }
  return refusals;
}
