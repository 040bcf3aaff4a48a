// The installed clients, against the digests that a manifest pins and a release approved.
import { findDriver, requireDriver } from '../clients/drivers.js';
import { BriefedError, orRefusal } from '../errors.js';
import { type InstalledClient, verifyInstalled } from '../lab/install/installed.js';
import { describeProgram, type LocateOptions, locateClient, requireClient } from '../lab/install/locate.js';
import { guestPlatform, isForeignPlatform, spellPlatform } from '../lab/platform.js';
import { findOnPath } from '../lab/process.js';
import { MANIFEST_FILE } from '../manifest/names.js';
import type { Manifest } from '../manifest/types.js';
import type { Driver } from '../protocol/driver.js';
import type { ReleaseRefusal } from './refusal.js';
import type { ReleasePin } from './store/formats.js';
import type { Release } from './store/read.js';

export interface Binary {
  client: string;
  version: string;
  /** The binary's digest as it is on disk now. */
  binary_sha256: string | null;
  /** False when its files have changed since they were installed. */
  intact: boolean;
  /** As in `linux-x64`. */
  platform: string;
  provenance: unknown;
}

/** A client of a release on this machine. `differs` is the right version with another digest. */
export interface ClientState {
  client: string;
  version: string;
  /** `installed` has no approved digest for this platform to be held to. */
  state: 'matches' | 'installed' | 'differs' | 'missing';
  /** The program of this client on PATH, when it is not the released binary. It is digested, not run. */
  other_on_path: string | null;
}

function describeBinary(installed: InstalledClient): Binary {
  const { client, version, origin, executable, runtime, code, installed_at } = installed;
  const { intact, sha256 } = verifyInstalled(installed);
  const provenance = { ...origin, executable, runtime: runtime.kind, code_sha256: code?.sha256 ?? null, installed_at };
  return {
    client,
    version,
    binary_sha256: sha256,
    intact,
    platform: spellPlatform(installed.platform ?? guestPlatform(false)),
    provenance,
  };
}

export async function requireBinaries(pins: readonly ReleasePin[], options: LocateOptions): Promise<Binary[]> {
  const binaries: Binary[] = [];
  for (const { client, version } of pins)
    binaries.push(describeBinary(await requireClient(requireDriver(client), version, options)));
  return binaries;
}

function approvedDigest(release: Release | null, client: string, version: string, platform: string): string | null {
  const isSame = (one: Release['baseline']['clients'][number]) =>
    one.client === client && one.version === version && one.platform === platform;
  return release?.baseline.clients.find(isSame)?.binary_sha256 ?? null;
}

/** A digest in the manifest is a reviewed decision, so it overrides the one that the last release approved. */
export function checkBinaries(
  binaries: readonly Binary[],
  manifest: Manifest,
  lastGood: Release | null,
): ReleaseRefusal[] {
  return binaries.flatMap(({ client, version, binary_sha256: digest, intact, platform }) => {
    const refuse = (message: string) => ({ code: 'binary-digest', message: `${client}@${version} ${message}` });
    const pinned = manifest.clients[client]?.binary_sha256;
    const approved = pinned ?? approvedDigest(lastGood, client, version, platform);
    if (!intact) return refuse('has changed since it was installed; "briefed clients install" mends it');
    if (approved === null || approved === digest) return [];
    const line = manifest.lineOf('clients', client, 'binary_sha256');
    return pinned
      ? refuse(
          `has the digest ${digest}, not the binary_sha256 at ${MANIFEST_FILE}:${line}; install it again, or correct that`,
        )
      : refuse(
          `has the digest ${digest}, not the one that was released; install it again, or accept it as binary_sha256 in ${MANIFEST_FILE}`,
        );
  });
}

export async function inspectClients(
  pins: readonly ReleasePin[],
  release: Release | null,
  options: LocateOptions = {},
): Promise<ClientState[]> {
  const states: ClientState[] = [];
  for (const { client, version } of pins) {
    const driver = findDriver(client);
    const installed = driver && (await locateClient(driver, version, options).catch(unlessInstalling(options)));
    const binary = installed && describeBinary(installed);
    const approved = approvedDigest(release, client, version, binary?.platform ?? spellPlatform(guestPlatform()));
    const differs = binary && (!binary.intact || (approved !== null && approved !== binary.binary_sha256));
    states.push({
      client,
      version,
      state: !binary ? 'missing' : differs ? 'differs' : approved ? 'matches' : 'installed',
      other_on_path:
        driver && approved && !isForeignPlatform(guestPlatform()) ? findOtherOnPath(driver, version, approved) : null,
    });
  }
  return states;
}

function findOtherOnPath(driver: Driver, version: string, approved: string): string | null {
  const program = findOnPath(driver.command);
  const found = program && orRefusal(() => describeProgram(driver, version, program).sha256);
  return found === approved ? null : program;
}

/** Asking a program on PATH for its version needs a sandbox. A machine without one just has no usable client. */
function unlessInstalling({ install }: LocateOptions): (error: unknown) => null {
  return (error) => {
    if (install || !(error instanceof BriefedError)) throw error;
    return null;
  };
}
