// The pins that briefed computes. Teams store them in allowlists, so none may move without cause.
import type { InstalledClient } from '../../lab/install/installed.js';
import type { Driver, LaunchSetup } from '../../protocol/driver.js';
import { hashJson, sha256 } from '../../text/hash.js';
import { basename, resolve } from '../../tree/paths.js';
import { VERSION } from '../../version.js';
import type { Case } from '../case.js';
import { fingerprintSettings } from '../fingerprint.js';

export const OWN_RELEASE = `briefed@${VERSION}`;

/**
 * The last release that changed what a trial's result means. Raising it voids every allowlist, so raise it only when
 * a run that passed before could now be judged otherwise. A changed launch or prompt moves a pin of its own.
 */
const ADAPTER_REVISION = 'briefed@0.1.0';

/** The pins of a trial that briefed itself drove. Only the digest is compared with an allowlist. */
export const OWN_ADAPTER = { adapter_commit: OWN_RELEASE, adapter_sha256: sha256(ADAPTER_REVISION) } as const;

/** A CI job names its container image here, since a process cannot find that out. */
export function imageDigest(): string | null {
  return process.env.BRIEFED_IMAGE_DIGEST || null;
}

/** Coarse on purpose: two runners of one pool must agree. */
export function environmentDigest(isolation: 'sandbox' | 'none' | 'service', container?: string | null): string {
  // Nothing of the machine around a container is in view, so a Mac and a Linux runner with one image agree.
  if (container) return hashJson({ isolation: 'container', arch: process.arch, image: container });
  const machine = isolation === 'service' ? {} : { os: process.platform, arch: process.arch, image: imageDigest() };
  return hashJson({ isolation, ...machine });
}

/** The launch as the driver would write it anywhere: a port, or the place of a checkout, must not change the digest. */
export function configDigest(
  driver: Driver,
  setup: LaunchSetup,
  { workspace, launch }: Pick<Case, 'workspace' | 'launch'>,
  { code }: Pick<InstalledClient, 'code'>,
): string {
  const places = {
    url: 'http://recorder',
    root: '/repo',
    cwd: resolve('/repo', launch),
    owner: undefined,
    home: '/home',
    out: '/out',
  };
  const steps = setup.steps.map((step) => ('path' in step ? { ...step, path: basename(step.path) } : step));
  const launched = driver.launch({ ...setup, ...places, steps, prompt: '', readHome: () => null });
  return hashJson([
    driver.asApproved?.(launched) ?? launched,
    setup.declared,
    fingerprintSettings(workspace),
    code?.sha256 ?? null,
  ]);
}
