import { chmodSync, existsSync, readdirSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { BriefedError, errorCode, errorMessage } from '../../errors.js';
import type { Distribution, Driver, Platform } from '../../protocol/driver.js';
import { fillOnce } from '../../storage/write.js';
import { isVersion, nearestVersion } from '../../text/versions.js';
import type { Watched } from '../options.js';
import { guestPlatform, isForeignPlatform } from '../platform.js';
import { isNodeScript } from '../process.js';
import type { SandboxChoice } from '../sandbox/types.js';
import {
  clientFolder,
  digestClient,
  findInstalled,
  type InstalledClient,
  type InstallRecord,
  nodeFolder,
  type Origin,
  RECORD_NAME,
} from './installed.js';
import { installWithConda, installWithNpm, installWithPip, listReleases, packageFolder } from './package-managers.js';

/** The Node that is fetched for a client that needs a newer one than is running. */
const SPARE_NODE = '24.21.0';

export interface Progress extends Watched {
  /** A folder for npm's downloads, in place of the user's own npm cache. */
  npmCache?: string;
  /** Decides the platform whose builds are installed. */
  sandbox?: SandboxChoice;
}

function nodePackage({ os, arch }: Platform): string {
  return `node-${os === 'darwin' && arch === 'arm64' ? 'bin-' : ''}${os}-${arch}`;
}

export function distributionOf(driver: Driver, version: string, platform = guestPlatform()): Distribution {
  return driver.distribution(version, platform);
}

/** The Node that runs a client and the relay. */
export function nodeFor({ runtime, platform = guestPlatform(false) }: InstalledClient): string {
  return runtime.kind === 'node' && runtime.node
    ? join(nodeFolder(runtime.node, platform), 'node_modules', nodePackage(platform), 'bin/node')
    : process.execPath;
}

/** A version in the cache, if it can be run. The Node that installed it may have been newer than the one running now. */
export function findRunnable(driver: Driver, version: string, platform = guestPlatform()): InstalledClient | null {
  const client = findInstalled(driver.id, version, platform);
  if (client?.runtime.kind !== 'node' || client.runtime.node || isNodeRecent(driver, version)) return client;
  return existsSync(nodeFolder(SPARE_NODE, platform))
    ? { ...client, runtime: { kind: 'node', node: SPARE_NODE } }
    : null;
}

/** Puts an exact version in the cache, unless it is there. It appears whole or not at all. */
export async function installClient(
  driver: Driver,
  version: string,
  progress: Progress = {},
): Promise<InstalledClient> {
  if (!isVersion(version))
    throw new BriefedError('unknown-version', `"${version}" is not an exact version of ${driver.id}`);
  const platform = guestPlatform(progress.sandbox);
  const isThere = () => findInstalled(driver.id, version, platform) !== null;
  try {
    await fillOnce(clientFolder(driver.id, version, platform), isThere, async (dir) => {
      progress.onProgress?.(`Installing ${driver.id}@${version}`);
      const record = await fetchClient(driver, version, dir, progress);
      writeFileSync(join(dir, RECORD_NAME), `${JSON.stringify(record, null, 2)}\n`);
    });
    if (!findRunnable(driver, version, platform)) await installSpareNode(progress);
  } catch (error) {
    throw await explainFailure(driver, version, error, progress);
  }
  return findRunnable(driver, version, platform) as InstalledClient;
}

/** Installs a client into a folder of the caller's, outside the cache. */
export async function fetchClient(
  driver: Driver,
  version: string,
  dir: string,
  progress: Progress,
): Promise<InstallRecord> {
  const platform = guestPlatform(progress.sandbox);
  const distribution = distributionOf(driver, version, platform);
  const { origin, python } = await fetchPackage(distribution, version, dir, progress);
  const executable = distribution.executables
    .map((path) => (distribution.kind === 'npm' ? path : `env/${path}`))
    .find((path) => existsSync(join(dir, path)));
  if (!executable)
    throw new BriefedError('install-failed', `its package has no executable for ${platform.os} on ${platform.arch}`);
  chmodSync(join(dir, executable), 0o755);

  let runtime: InstallRecord['runtime'] = python ? { kind: 'python', prefix: python } : { kind: 'native' };
  if (isNodeScript(executable))
    runtime = { kind: 'node', node: isNodeRecent(driver, version) ? null : await installSpareNode(progress) };
  const codeFolder =
    runtime.kind === 'native'
      ? null
      : runtime.kind === 'node'
        ? packageFolder(executable)
        : pythonCode(dir, executable);
  const { sha256, code } = digestClient({ folder: dir, executable, runtime }, codeFolder);
  return {
    schema: 'briefed/install/v1',
    client: driver.id,
    version,
    executable,
    sha256: sha256 as string,
    code: codeFolder && code ? { folder: codeFolder, sha256: code } : null,
    runtime,
    origin,
    installed_at: new Date().toISOString(),
  };
}

/** `python` is the prefix of the Python that the install depends on. */
async function fetchPackage(
  distribution: Distribution,
  version: string,
  dir: string,
  { signal, npmCache, sandbox }: Progress,
): Promise<{ origin: Origin; python?: string }> {
  const { kind, package: name, executables } = distribution;
  const platform = guestPlatform(sandbox);
  if (kind !== 'npm' && isForeignPlatform(platform))
    throw new BriefedError('no-package-manager', 'its Linux build can be installed only on Linux; use --no-sandbox');
  if (kind === 'conda') return { origin: await installWithConda(name, version, dir, signal) };
  if (kind === 'pypi') return installWithPip(name, version, dir, signal);
  return {
    origin: await installWithNpm(`${name}@${version}`, executables, dir, { platform, signal, cache: npmCache }),
  };
}

function isNodeRecent(driver: Driver, version: string): boolean {
  const distribution = distributionOf(driver, version);
  return distribution.kind !== 'npm' || Number.parseInt(process.versions.node, 10) >= (distribution.node ?? 0);
}

async function installSpareNode({ signal, onProgress, sandbox }: Progress): Promise<string> {
  const platform = guestPlatform(sandbox);
  const folder = nodeFolder(SPARE_NODE, platform);
  await fillOnce(
    folder,
    () => existsSync(folder),
    async (into) => {
      onProgress?.(`Installing Node ${SPARE_NODE}`);
      await installWithNpm(`${nodePackage(platform)}@${SPARE_NODE}`, [], into, { platform, signal });
    },
  );
  return SPARE_NODE;
}

/** The Python package that has the executable's name. */
function pythonCode(dir: string, executable: string): string | null {
  const folders = readdirSync(join(dir, 'env/lib')).map(
    (python) => `env/lib/${python}/site-packages/${basename(executable)}`,
  );
  return folders.find((folder) => existsSync(join(dir, folder))) ?? null;
}

/** Several clients may be installed at once, so every failure names its own. */
async function explainFailure(driver: Driver, version: string, error: unknown, { signal }: Progress): Promise<unknown> {
  const cannot = `cannot install ${driver.id}@${version}: ${errorMessage(error)}`;
  const code = errorCode(error);
  if (code === 'no-package-manager')
    return new BriefedError(code, `${cannot}; or put that version of ${driver.command} on PATH`);
  if (['EACCES', 'EPERM', 'EROFS', 'ENOTDIR', 'ENOSPC'].includes(code ?? ''))
    return new BriefedError('bad-cache', `${cannot}; set BRIEFED_CACHE_DIR to a folder that you can write to`);
  if (code !== 'install-failed') return error;
  const releases = await listReleases(distributionOf(driver, version), signal).catch(() => []);
  return unknownRelease(driver.id, version, releases) ?? new BriefedError(code, cannot);
}

/** The error for a version that was never published. Pre-releases are not listed, so nothing is known of one. */
export function unknownRelease(id: string, version: string, published: readonly string[]): BriefedError | null {
  const nearest = version.includes('-') ? undefined : nearestVersion(version, published);
  if (nearest === undefined || published.includes(version)) return null;
  return new BriefedError('unknown-version', `${id} has no release ${version}; the nearest is ${id}@${nearest}`);
}
