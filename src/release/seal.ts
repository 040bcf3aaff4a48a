import { join } from 'node:path';
import { fingerprintControls } from '../contract/enforcement/control-files.js';
import { readRunRecord } from '../contract/evidence/read.js';
import { BriefedError } from '../errors.js';
import { MANIFEST_FILE } from '../manifest/names.js';
import { toJson } from '../storage/write.js';
import { sha256 } from '../text/hash.js';
import { contentIn } from '../tree/overlay.js';
import { child } from '../tree/paths.js';
import { VERSION } from '../version.js';
import { readSigners } from './approval/rules.js';
import { BUNDLE } from './bundle/formats.js';
import { type Bundle, readReleased } from './bundle/read.js';
import type { Checkout } from './candidate/checkout.js';
import { listExistingPaths } from './candidate/existing-paths.js';
import { traceInputs } from './candidate/inputs.js';
import { listSteeringKeys } from './candidate/loader-keys.js';
import { waiversOf } from './qualify/plan.js';
import { SNAPSHOT_FORMAT, type Snapshot } from './store/formats.js';
import type { Release } from './store/read.js';
import { objectChange, type StoreChange, storeRelease } from './store/write.js';

/** The snapshot of a candidate, and every object that it names. */
export function seal(
  checkout: Checkout,
  bundle: Bundle,
  previous: Release | null,
): { release: Release; objects: StoreChange[] } {
  const { workspace, manifest, candidate } = checkout;
  const signers = readSigners(checkout);
  const { baseline } = readReleased(bundle);
  const run = readRunRecord(join(bundle.dir, BUNDLE.trials));
  const objects: StoreChange[] = [];
  const keep = (bytes: Uint8Array | null | undefined) => {
    if (!bytes) throw new BriefedError('unreadable', 'a file of the release can no longer be read; try again');
    objects.push(objectChange(bytes));
    return sha256(bytes);
  };
  for (const { path } of candidate.files) keep(contentIn(workspace, path)?.bytes);
  const snapshot: Snapshot = {
    schema: SNAPSHOT_FORMAT.id,
    briefed_version: VERSION,
    commit: bundle.index.repository.commit ?? '',
    bundle_sha256: bundle.digest,
    bundle_url: bundle.index.url ?? null,
    baseline_sha256: sha256(toJson(baseline)),
    manifest_sha256: keep(workspace.view.read(child(workspace.root, MANIFEST_FILE))),
    ...(signers !== null && { signers_sha256: keep(Buffer.from(signers)) }),
    ...(manifest.bases.length > 0 && {
      bases: manifest.bases.map(({ path, place, text }) => ({ path, place, sha256: keep(Buffer.from(text)) })),
    }),
    bystanders_sha256: keep(listExistingPaths(workspace)),
    inputs: traceInputs(workspace, candidate.terms),
    steering_keys: listSteeringKeys(candidate.terms),
    tested: {
      plan_sha256: bundle.index.plan_sha256,
      trials: 'value' in run ? run.value.trials_per_case : 0,
      controls: fingerprintControls(workspace, manifest),
    },
    waivers: waiversOf(manifest),
    candidate,
  };
  const stored = storeRelease(snapshot, baseline, previous);
  return { release: stored.release, objects: [...objects, ...stored.objects] };
}
