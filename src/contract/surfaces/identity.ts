import { hashJson } from '../../text/hash.js';
import { VERSION } from '../../version.js';

export const OWN_RELEASE = `briefed@${VERSION}`;

/** A CI job names its container image here, since a process cannot find that out. */
export function imageDigest(): string | null {
  return process.env.BRIEFED_IMAGE_DIGEST || null;
}

/** Coarse on purpose: two runners of one pool must agree. */
export function environmentDigest(isolation: 'sandbox' | 'none' | 'service'): string {
  const machine = isolation === 'service' ? {} : { os: process.platform, arch: process.arch, image: imageDigest() };
  return hashJson({ isolation, ...machine });
}
