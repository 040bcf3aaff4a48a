import type { Platform } from '../protocol/driver.js';
import type { SandboxChoice } from './sandbox/types.js';

/** The platform whose builds of the clients are run. Every sandbox is Linux, on this machine's processor. */
export function guestPlatform(sandbox?: SandboxChoice): Platform {
  return { os: sandbox === false ? process.platform : 'linux', arch: process.arch };
}

/** As in `linux-x64`. */
export function spellPlatform({ os, arch }: Platform): string {
  return `${os}-${arch}`;
}

export function isForeignPlatform({ os }: Platform): boolean {
  return os !== process.platform;
}
