import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { BriefedError, errorCode } from '../../errors.js';
import type { Driver } from '../../protocol/driver.js';
import { diskStore } from '../../tree/disk.js';
import { guestPlatform, isForeignPlatform } from '../platform.js';
import { findOnPath, isNodeScript, isProgram } from '../process.js';
import { RunDirectory } from '../run-directory.js';
import { requireSandbox } from '../sandbox/sandbox.js';
import { distributionOf, findRunnable, installClient, type Progress } from './install.js';
import { digestClient, type InstalledClient } from './installed.js';
import { packageFolder } from './package-managers.js';

export interface LocateOptions extends Progress {
  /** Install the version if the cache lacks it. */
  install?: boolean;
  /** A program to use in place of the cache. */
  bin?: string;
  /** Accept a client on PATH whatever its version. */
  anyVersion?: boolean;
}

/** Finds a client: the program named, else the cache, else a new install if that is allowed and possible, else PATH. */
export async function locateClient(
  driver: Driver,
  version: string,
  options: LocateOptions = {},
): Promise<InstalledClient | null> {
  if (options.bin !== undefined) {
    if (!isProgram(options.bin))
      throw new BriefedError('bad-binary', `${options.bin} is not a program that can be run`);
    const client = describeProgram(driver, version, resolve(options.bin));
    return { ...client, version: (await askVersion(client, options)) ?? version };
  }
  if (!options.install)
    return findRunnable(driver, version, guestPlatform(options.sandbox)) ?? findUsersOwn(driver, version, options);
  try {
    return await installClient(driver, version, options);
  } catch (error) {
    const own = errorCode(error) === 'no-package-manager' && (await findUsersOwn(driver, version, options));
    if (own) return own;
    throw error;
  }
}

async function findUsersOwn(driver: Driver, version: string, options: LocateOptions): Promise<InstalledClient | null> {
  const onPath = findOnPath(driver.command);
  // A program on a Mac's PATH does not run in a Linux container.
  if (!onPath || isForeignPlatform(guestPlatform(options.sandbox))) return null;
  const client = describeProgram(driver, version, onPath);
  const actual = await askVersion(client, options);
  return actual !== null && (options.anyVersion || actual === version) ? { ...client, version: actual } : null;
}

/** Like `locateClient`, but a client that is not there is an error. */
export async function requireClient(
  driver: Driver,
  version: string,
  options: LocateOptions = {},
): Promise<InstalledClient> {
  const client = await locateClient(driver, version, options);
  if (client) return client;
  throw new BriefedError(
    'not-installed',
    `${driver.id}@${version} is not installed; pass --install, or run "briefed clients install ${driver.id}@${version}"`,
  );
}

/** Works out how much has to be shown in a sandbox for a program that someone else installed. */
export function describeProgram(driver: Driver, version: string, program: string): InstalledClient {
  const path = realpathSync(program);
  const modules = /^.*?\/node_modules(?=\/)/.exec(path)?.[0];
  const environment = join(path, '../../pyvenv.cfg');
  const pythonHome = existsSync(environment)
    ? /^home *= *(.+)$/m.exec(readFileSync(environment, 'utf8'))?.[1]
    : undefined;

  // npm puts a launcher on PATH. The real executable is in a package inside it or beside it.
  const bases = modules ? [packageFolder(path), dirname(modules)] : [];
  const places = distributionOf(driver, version, guestPlatform(false)).executables.flatMap((one) =>
    bases.map((base) => join(base, one)),
  );
  const executable = places.find((one) => existsSync(one)) ?? path;
  const folder = modules ?? (pythonHome ? dirname(environment) : path);
  const firstLine =
    Buffer.from(diskStore().read(executable, 200, 0) ?? [])
      .toString('latin1')
      .split('\n')[0] ?? '';
  const isScript = /^#!.*\bnode\b/.test(firstLine) || isNodeScript(executable);
  const runtime: InstalledClient['runtime'] = pythonHome
    ? { kind: 'python', prefix: dirname(pythonHome) }
    : isScript
      ? { kind: 'node', node: null }
      : { kind: 'native' };
  const place = { folder, executable: relative(folder, executable), runtime };
  const { sha256 } = digestClient(place, null);
  if (sha256 === null) throw new BriefedError('bad-binary', `${program} cannot be read`);
  return {
    schema: 'briefed/install/v1',
    client: driver.id,
    version,
    ...place,
    sha256,
    code: null,
    origin: { kind: 'path', source: program, integrity: null },
    installed_at: null,
  };
}

async function askVersion(client: InstalledClient, { sandbox, signal }: LocateOptions): Promise<string | null> {
  const directory = new RunDirectory(client, requireSandbox(sandbox));
  try {
    const commands = [{ argv: [...directory.argv, '--version'] }];
    const { code, stdout } = await directory.run({
      commands,
      cwd: directory.home,
      env: directory.environment(directory.home),
      mounts: [],
      timeoutSeconds: 20,
      signal,
    });
    return code === 0 ? (/\d+\.\d+\.\d+(?:-[\w.-]*\w)?/.exec(stdout)?.[0] ?? null) : null;
  } finally {
    directory.remove();
  }
}
