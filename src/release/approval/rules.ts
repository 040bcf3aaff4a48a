// Who may approve a candidate, and how.
import { BriefedError } from '../../errors.js';
import { MANIFEST_FILE } from '../../manifest/names.js';
import { policyOf } from '../../manifest/policy.js';
import type { Manifest } from '../../manifest/types.js';
import { decodeData } from '../../text/decode.js';
import { hashJson } from '../../text/hash.js';
import { child } from '../../tree/paths.js';
import type { Checkout } from '../candidate/checkout.js';
import { needsApprovals } from '../qualify/plan.js';
import type { Gate, Snapshot } from '../store/formats.js';
import { readHistory, readLock, readObject, readRelease, readReleasedManifest } from '../store/read.js';

export interface ApprovalRules {
  isRequired: boolean;
  /** An empty list lets anybody approve. */
  owners: Record<Gate, readonly string[]>;
  /** The text of the list of allowed signers. Null where approvals are unsigned. */
  signers: string | null;
  /** The release that gives the signers and the owners. Null when the working tree does. */
  release: string | null;
  /** Whether promoting would put other signers or owners in force. */
  isChanging: boolean;
  /** Of all that the working tree says of judging and approving. A signature covers it, so it cannot change afterwards. */
  terms_sha256: string;
}

/**
 * Once a release lists signers, its owners and its need for approvals hold for the next one too, so that a change
 * cannot name itself, drop the list or waive its own approval.
 */
export function findRules(checkout: Checkout): ApprovalRules {
  const { repository, manifest } = checkout;
  const today = rulesOf(manifest, readSigners(checkout));
  const terms_sha256 = hashJson([today, policyOf(manifest), manifest.stages, manifest.check]);
  const last = lastPromoted(checkout);
  if (!last?.signers_sha256) return { ...today, release: null, isChanging: today.signers !== null, terms_sha256 };
  const release = last.candidate.release_id;
  const released = readReleasedManifest(repository, last);
  if (!released)
    throw new BriefedError('damaged', `the manifest of ${release} cannot be read; use the briefed that released it`);
  const held = rulesOf(
    released,
    readObject(repository, last.signers_sha256, "the release's allowed signers").toString(),
  );
  const isChanging = hashJson(held) !== hashJson(today);
  // Waived approvals would let anybody replace the list, and the list would then protect nothing.
  const isRequired = held.isRequired || today.isRequired || isChanging;
  return { ...held, isRequired, release, isChanging, terms_sha256 };
}

/** The working tree's list, as ssh-keygen can read it. */
export function readSigners({ manifest, workspace: { view, root } }: Checkout): string | null {
  const { allowed_signers: path } = manifest.repository;
  if (path === undefined) return null;
  const bytes = view.read(child(root, path));
  const text = bytes && decodeData(bytes).replaceAll('\r\n', '\n');
  const lines = text?.split('\n').filter((line) => /^\s*[^#\s]/.test(line)) ?? [];
  const fault = !text
    ? 'is empty, or is no file that git would track'
    : lines.length === 0 || lines.some((line) => !/\S\s+(?:ssh|ecdsa|sk)-\S+\s+AAAA/.test(line))
      ? 'must have an owner and then a public key on each line, such as "@platform ssh-ed25519 AAAA..."'
      : null;
  if (fault) throw new BriefedError('bad-signers', `${path}, the allowed_signers of ${MANIFEST_FILE}, ${fault}`);
  return text;
}

function rulesOf(manifest: Manifest, signers: string | null) {
  const { owners, gate_owners } = manifest.repository;
  return {
    isRequired: needsApprovals(manifest),
    owners: { integrity: owners, behavior: owners, ...gate_owners },
    signers,
  };
}

/** Not the last known good: a rollback must not bring back a key that was removed since. */
function lastPromoted({ repository }: Checkout): Snapshot | null {
  const digest =
    readHistory(repository).findLast(({ action }) => action === 'promote')?.snapshot_sha256 ??
    readLock(repository)?.last_known_good.snapshot_sha256;
  return digest ? readRelease(repository, digest).snapshot : null;
}
