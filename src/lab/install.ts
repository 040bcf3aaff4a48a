import { chmodSync, existsSync, readdirSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { BriefedError, errorCode } from '../errors.js';
import type { Distribution, Driver } from '../protocol/driver.js';
import { isVersion, nearestVersion } from '../text/versions.js';
import {
  clientFolder,
  digestClient,
  findInstalled,
  type InstalledClient,
  type InstallRecord,
  nodeFolder,
  RECORD_NAME,
} from './installed.js';
import { installWithConda, installWithNpm, installWithPip, listReleases, packageFolder } from './package-managers.js';
import { publish } from './scratch.js';

/** The Node that is fetched for a client that needs a newer one than is running. */
const SPARE_NODE = '24.21.0';
const NODE_PACKAGE = `node-${process.platform === 'darwin' && process.arch === 'arm64' ? 'bin-' : ''}${process.platform}-${process.arch}`;

export interface Progress {
  signal?: AbortSignal;
  onProgress?: (message: string) => void;
  /** A folder for npm's downloads, in place of the user's own npm cache. */
  npmCache?: string;
}

export function distributionOf(driver: Driver, version: string): Distribution {
  return driver.distribution(version, { os: process.platform, arch: process.arch });
}

/** The Node that runs a client and the relay. */
export function nodeFor({ runtime }: InstallRecord): string {
  return runtime.kind === 'node' && runtime.node
    ? join(nodeFolder(runtime.node), 'node_modules', NODE_PACKAGE, 'bin/node')
    : process.execPath;
}

/** Puts an exact version in the cache, unless it is there. It appears whole or not at all. */
export async function installClient(
  driver: Driver,
  version: string,
  progress: Progress = {},
): Promise<InstalledClient> {
  if (!isVersion(version))
    throw new BriefedError('unknown-version', `"${version}" is not an exact version of ${driver.id}`);
  const isThere = () => findInstalled(driver.id, version) !== null;
  try {
    await publish(clientFolder(driver.id, version), isThere, async (dir) => {
      progress.onProgress?.(`Installing ${driver.id}@${version}`);
      const record = await fetchClient(driver, version, dir, progress);
      writeFileSync(join(dir, RECORD_NAME), `${JSON.stringify(record, null, 2)}\n`);
    });
  } catch (error) {
    throw errorCode(error) === 'install-failed'
      ? await explainFailure(driver, version, error as Error, progress)
      : error;
  }
  return findInstalled(driver.id, version) as InstalledClient;
}

/** Installs a client into a folder of the caller's, outside the cache. */
export async function fetchClient(
  driver: Driver,
  version: string,
  dir: string,
  progress: Progress,
): Promise<InstallRecord> {
  const distribution = distributionOf(driver, version);
  const { origin, runtime } = await fetchPackage(distribution, version, dir, progress);
  const executable = distribution.executables
    .map((path) => (distribution.kind === 'npm' ? path : `env/${path}`))
    .find((path) => existsSync(join(dir, path)));
  if (!executable)
    throw new BriefedError(
      'install-failed',
      `its package has no executable for ${process.platform} on ${process.arch}`,
    );
  chmodSync(join(dir, executable), 0o755);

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

async function fetchPackage(
  distribution: Distribution,
  version: string,
  dir: string,
  progress: Progress,
): Promise<Pick<InstallRecord, 'origin' | 'runtime'>> {
  const { signal } = progress;
  if (distribution.kind === 'conda')
    return { origin: await installWithConda(distribution.package, version, dir, signal), runtime: { kind: 'native' } };
  if (distribution.kind === 'pypi') {
    const { origin, prefix } = await installWithPip(distribution.package, version, dir, signal);
    return { origin, runtime: { kind: 'python', prefix } };
  }
  const origin = await installWithNpm(
    distribution.spec ?? `${distribution.package}@${version}`,
    distribution.executables,
    dir,
    signal,
    progress.npmCache,
  );
  if (distribution.node === undefined) return { origin, runtime: { kind: 'native' } };
  if (Number.parseInt(process.versions.node, 10) >= distribution.node)
    return { origin, runtime: { kind: 'node', node: null } };

  const folder = nodeFolder(SPARE_NODE);
  await publish(
    folder,
    () => existsSync(folder),
    async (into) => {
      progress.onProgress?.(`Installing Node ${SPARE_NODE}`);
      await installWithNpm(`${NODE_PACKAGE}@${SPARE_NODE}`, [], into, signal);
    },
  );
  return { origin, runtime: { kind: 'node', node: SPARE_NODE } };
}

/** The Python package that has the executable's name. */
function pythonCode(dir: string, executable: string): string | null {
  const folders = readdirSync(join(dir, 'env/lib')).map(
    (python) => `env/lib/${python}/site-packages/${basename(executable)}`,
  );
  return folders.find((folder) => existsSync(join(dir, folder))) ?? null;
}

async function explainFailure(
  driver: Driver,
  version: string,
  error: Error,
  { signal }: Progress,
): Promise<BriefedError> {
  const releases = await listReleases(distributionOf(driver, version), signal).catch(() => []);
  return (
    unknownRelease(driver.id, version, releases) ??
    new BriefedError('install-failed', `cannot install ${driver.id}@${version}: ${error.message}`)
  );
}

/** The error for a version that was never published. Pre-releases are not listed, so nothing is known of one. */
export function unknownRelease(id: string, version: string, published: readonly string[]): BriefedError | null {
  const nearest = version.includes('-') ? undefined : nearestVersion(version, published);
  if (nearest === undefined || published.includes(version)) return null;
  return new BriefedError('unknown-version', `${id} has no release ${version}; the nearest is ${id}@${nearest}`);
}
