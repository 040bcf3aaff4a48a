import { EVIDENCE_DIR } from '../../project/own-output.js';
import { openCheckout } from '../../release/candidate/checkout.js';
import { dirtyPaths } from '../../release/dirty.js';
import { explainDrift } from '../../release/drift-cause.js';
import { assessEvidence } from '../../release/evidence.js';
import { leadingStages } from '../../release/promote.js';
import { lastKnownGood, nameOf, stagesPassed } from '../../release/releases.js';
import { findDamage, readHistory } from '../../release/store/read.js';
import { lockOf } from '../../release/store/write.js';
import { findUntestedSince } from '../../release/untested.js';
import { entryAt } from '../../storage/disk.js';
import { headCommit, openRepository } from '../../storage/repository.js';
import { recover } from '../../storage/transaction.js';
import { aboutCandidate } from './common.js';
import type { StatusResult } from './status.js';

/** All of the status that needs no client, with the pins of the last release, or before any of the candidate. */
export async function readStatus(dir: string | undefined) {
  const repository = openRepository(dir);
  const recovered = await recover(repository);
  const checkout = await openCheckout(repository);
  const { candidate, manifest } = checkout;
  const [lastGood, history] = [lastKnownGood(repository), readHistory(repository)];
  const released = lastGood?.snapshot.candidate;
  const isReleased = released?.candidate_sha256 === candidate.candidate_sha256;

  const { bundle, refusals, awaited, approvals, gateOne } = assessEvidence(checkout, lastGood);
  const passed = isReleased ? manifest.stages : leadingStages(manifest.stages, stagesPassed(history, candidate));
  const standing = refusals.some(({ code }) => code === 'not-qualified')
    ? 'unqualified'
    : refusals.length > 0
      ? 'refused'
      : 'qualified';
  const damage = lastGood ? findDamage(repository, lastGood.snapshot) : [];
  const difference = lastGood
    ? explainDrift(repository, lastGood.snapshot, checkout)
    : { drift: [], model_drift: [], changed_inputs: [], released_with: null };
  const { root, waivers, incomplete, assumptions } = aboutCandidate(checkout, gateOne, recovered);
  const unrecorded =
    released && !released.context_keys
      ? [...candidate.files.filter(({ context }) => context), ...(candidate.context_keys ?? [])]
      : [];
  const isAsRecorded = lastGood !== null && difference.drift.length + difference.model_drift.length === 0;
  const holdsRelease = (isAsRecorded || difference.model_drift.length > 0) && damage.length === 0;
  const bundlePath = `${EVIDENCE_DIR}/${lastGood?.snapshot.bundle_sha256}`;
  const untested = lastGood && holdsRelease ? findUntestedSince(lastGood, checkout) : [];
  const status: Omit<StatusResult, 'clients'> = {
    schema: 'briefed/release-status/v1',
    root,
    candidate: {
      ...nameOf(candidate),
      state:
        isReleased || (isAsRecorded && standing === 'unqualified')
          ? 'released'
          : passed.length > 0 && standing !== 'refused'
            ? 'staged'
            : standing,
      stage: passed.at(-1)?.id ?? null,
      stages: manifest.stages.map((stage) => ({ id: stage.id, passed: passed.includes(stage) })),
      commit: headCommit(repository),
      dirty: dirtyPaths(checkout).length > 0,
      bundle_sha256: bundle?.digest ?? null,
      approvals,
      refusals: isReleased ? refusals.filter(({ code }) => code !== 'not-qualified') : [...refusals, ...awaited],
      graphs: candidate.graphs.map(({ class: id, briefing }) => ({
        client: briefing.client,
        class: id,
        hashes: briefing.hashes,
      })),
    },
    last_known_good: lastGood && lockOf(lastGood).last_known_good,
    evidence: lastGood && {
      path: entryAt(repository, bundlePath) && bundlePath,
      url: lastGood.snapshot.bundle_url ?? null,
    },
    matches_lock: holdsRelease && untested.length === 0,
    untested,
    unrecorded: unrecorded.map(({ path }) => path),
    ...difference,
    damage,
    history,
    waivers,
    incomplete,
    assumptions,
    recovered,
  };
  return { status, pins: (released ?? candidate).terms.clients, lastGood };
}
