import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { BriefedError, misuse, orRefusal } from '../../errors.js';
import type { Waiver } from '../../manifest/contract-types.js';
import { EVIDENCE_DIR } from '../../project/own-output.js';
import { BUNDLE, INDEX_FORMAT } from '../../release/bundle/formats.js';
import { listBundles, readPart, requireBundle } from '../../release/bundle/read.js';
import { type BundleFault, DIGEST, verifyBundle } from '../../release/bundle/verify.js';
import type { ReleaseRefusal } from '../../release/refusal.js';
import { openRepository } from '../../storage/repository.js';
import { type Recovery, recover } from '../../storage/transaction.js';
import type { ReleaseOptions } from './common.js';

export interface VerifyOptions extends ReleaseOptions {
  /** A bundle's folder or the start of its digest, or a repository's folder. By default, every bundle in `dir`. */
  bundle?: string;
  /** The digest that the bundle must have. By default, its folder's name. */
  digest?: string;
}

export interface VerifiedBundle {
  path: string;
  /** Null when the list of digests is missing. */
  bundle_sha256: string | null;
  intact: boolean;
  /** Whether its digest was held to a name or to `digest`. Otherwise a bundle that was rewritten whole would pass. */
  anchored: boolean;
  files: number;
  faults: BundleFault[];
  /** Null unless it is intact. */
  release_id: string | null;
  /** Why it was not release evidence when it was written. An intact bundle may record a failure. */
  refusals: ReleaseRefusal[];
  waivers: Waiver[];
}

export interface VerifyResult {
  schema: 'briefed/release-verify/v1';
  status: 'pass' | 'fail';
  bundles: VerifiedBundle[];
  recovered: Recovery | null;
}

/** Checks that no file of a bundle was changed, removed or added. It needs no client, network or repository. */
export async function releaseVerify({ dir, bundle, digest }: VerifyOptions = {}): Promise<VerifyResult> {
  if (digest !== undefined && !DIGEST.test(digest)) throw misuse('--digest takes all 64 hex digits');
  const named = bundle === undefined ? null : requireBundle(() => openRepository(dir), bundle);
  const isBundle =
    named !== null &&
    (DIGEST.test(basename(named)) ||
      basename(dirname(named)) === basename(EVIDENCE_DIR) ||
      [BUNDLE.sums, BUNDLE.index, BUNDLE.sources].some((path) => existsSync(join(named, path))));
  const repository = isBundle && !existsSync(join(named, '.git')) ? null : openRepository(named ?? dir);
  const recovered = repository && (await recover(repository));
  const dirs = repository ? listBundles(repository) : [named as string];
  if (dirs.length === 0) {
    throw new BriefedError(
      'unknown-bundle',
      `${EVIDENCE_DIR} holds no bundle; to hold this checkout to the lock file, run "briefed release status --check"`,
    );
  }
  const bundles = dirs.map((path) => describeBundle(path, digest ?? basename(path)));
  return {
    schema: 'briefed/release-verify/v1',
    status: bundles.every(({ intact }) => intact) ? 'pass' : 'fail',
    bundles,
    recovered,
  };
}

function describeBundle(path: string, expected: string): VerifiedBundle {
  const { digest, files, faults } = verifyBundle(path, expected);
  const read = orRefusal(() => readPart(path, BUNDLE.index, INDEX_FORMAT));
  // A later format may list its digests otherwise, and is then not damaged.
  if (read instanceof BriefedError && (faults.length === 0 || read.code === 'newer-format')) throw read;
  const index = read instanceof BriefedError || faults.length > 0 ? null : read;
  return {
    path,
    bundle_sha256: digest,
    intact: faults.length === 0,
    anchored: DIGEST.test(expected),
    files,
    faults,
    release_id: index?.release_id ?? null,
    refusals: index?.refusals ?? [],
    waivers: index?.waivers ?? [],
  };
}
