import { findDriver, requireDriver } from '../clients/drivers.js';
import { LOADERS } from '../clients/loaders.js';
import type { ClientChoice } from '../clients/model/loader.js';
import { RUNNABLE } from '../clients/runnable.js';
import { parseClients } from '../clients/select.js';
import { misuse } from '../errors.js';
import { installClient } from '../lab/install/install.js';
import {
  findInstalled,
  type InstalledClient,
  listInstalled,
  type Origin,
  removeInstalled,
  verifyInstalled,
} from '../lab/install/installed.js';
import type { Watched } from '../lab/options.js';
import { mapInParallel } from '../lab/parallel.js';
import { findOnPath } from '../lab/process.js';
import { pinsOf, readManifest } from '../manifest/read.js';
import { cacheDirectory } from '../storage/scratch.js';
import { openWorkingTree } from '../tree/workspace.js';

export interface ClientsOptions extends Watched {
  /** `id` or `id@version`, or `all`. */
  client?: string | readonly string[];
  /** The repository whose manifest pins the versions. By default, the current directory. */
  dir?: string;
}

export interface CachedClient {
  client: string;
  version: string;
  /** The real executable. */
  path: string;
  sha256: string;
  origin: Origin;
  /** The version of Node that is kept for it, if it needs a newer one. */
  node: string | null;
  installed_at: string | null;
}

export interface ClientList {
  schema: 'briefed/clients/v1';
  cache: string;
  clients: {
    client: string;
    title: string;
    /** False for a client that is modelled from its documentation. */
    runnable: boolean;
    measured: string[];
    pinned: string | null;
    installed: CachedClient[];
    /** A program of that name on PATH. */
    on_path: string | null;
  }[];
}

export interface ClientInstall {
  schema: 'briefed/clients-install/v1';
  cache: string;
  clients: (CachedClient & { status: 'installed' | 'present' })[];
}

export interface ClientVerification {
  schema: 'briefed/clients-verify/v1';
  cache: string;
  passed: boolean;
  clients: {
    client: string;
    version: string;
    /** `changed` differs from what was installed, and `not-pinned` from the manifest's digest. */
    status: 'intact' | 'changed' | 'not-pinned' | 'missing';
    expected_sha256: string | null;
    sha256: string | null;
  }[];
}

/** Lists every known client, with the versions that were measured and those that are on this machine. */
export async function listClients(options: Pick<ClientsOptions, 'dir'> = {}): Promise<ClientList> {
  const pins = pinsOf(await manifestOf(options));
  const clients = LOADERS.map(({ id, title, versions }) => {
    const driver = findDriver(id);
    const installed = listInstalled(id).map(describe);
    return {
      client: id,
      title,
      runnable: driver !== undefined,
      measured: [...versions],
      pinned: pins[id]?.version ?? null,
      installed,
      on_path: driver ? findOnPath(driver.command) : null,
    };
  });
  return { schema: 'briefed/clients/v1', cache: cacheDirectory(), clients };
}

/** Installs exact versions into the cache: those named, else the manifest's. One that was damaged is installed anew. */
export async function installClients(options: ClientsOptions = {}): Promise<ClientInstall> {
  const choices = await choose(options);
  if (choices.length === 0)
    throw misuse(
      `name the clients to install, such as "codex" or "all"; they are ${RUNNABLE.map(({ id }) => id).join(', ')}`,
    );
  const clients = await mapInParallel(choices, async ({ loader, version }) => {
    const held = findInstalled(loader.id, version);
    const isIntact = held !== null && verifyInstalled(held).intact;
    if (held && !isIntact) removeInstalled(loader.id, version);
    const client = await installClient(requireDriver(loader.id), version, options);
    return { ...describe(client), status: isIntact ? ('present' as const) : ('installed' as const) };
  });
  return { schema: 'briefed/clients-install/v1', cache: cacheDirectory(), clients };
}

/** Digests clients again: those named, else the manifest's and all in the cache. */
export async function verifyClients(options: ClientsOptions = {}): Promise<ClientVerification> {
  const manifest = await manifestOf(options);
  const chosen = (await choose(options)).map(({ loader, version }) => ({ client: loader.id, version }));
  const cached = options.client === undefined ? RUNNABLE.flatMap(({ id }) => listInstalled(id)) : [];
  const wanted = new Map(
    [...chosen, ...cached].map(({ client, version }) => [`${client}@${version}`, { client, version }]),
  );
  const clients = [...wanted.values()].map(({ client, version }): ClientVerification['clients'][number] => {
    const pin = manifest?.clients[client];
    const pinned = pin?.version === version ? (pin.binary_sha256 ?? null) : null;
    const held = findInstalled(client, version);
    if (!held) return { client, version, status: 'missing', expected_sha256: pinned, sha256: null };
    const { intact, sha256 } = verifyInstalled(held);
    const status = !intact ? 'changed' : pinned !== null && pinned !== sha256 ? 'not-pinned' : 'intact';
    return { client, version, status, expected_sha256: status === 'not-pinned' ? pinned : held.sha256, sha256 };
  });
  return {
    schema: 'briefed/clients-verify/v1',
    cache: cacheDirectory(),
    passed: clients.every(({ status }) => status === 'intact'),
    clients,
  };
}

function manifestOf({ dir = '.' }: ClientsOptions) {
  return readManifest(openWorkingTree(dir).workspace);
}

async function choose(options: ClientsOptions): Promise<ClientChoice[]> {
  const pins = pinsOf(await manifestOf(options));
  const specs = options.client ?? Object.keys(pins).filter(findDriver);
  const choices = specs.length === 0 ? [] : parseClients(specs, pins, RUNNABLE);
  for (const { loader } of choices) requireDriver(loader.id);
  return choices;
}

function describe({
  client,
  version,
  folder,
  executable,
  sha256,
  origin,
  runtime,
  installed_at,
}: InstalledClient): CachedClient {
  return {
    client,
    version,
    path: `${folder}/${executable}`,
    sha256,
    origin,
    node: runtime.kind === 'node' ? runtime.node : null,
    installed_at,
  };
}
