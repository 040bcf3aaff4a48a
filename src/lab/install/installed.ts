import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Platform } from '../../protocol/driver.js';
import { checkFormat, type Format, readStoredFile } from '../../storage/format.js';
import { cacheDirectory, removeTree } from '../../storage/scratch.js';
import { hashJson } from '../../text/hash.js';
import { compareVersions, isVersion } from '../../text/versions.js';
import { diskStore } from '../../tree/disk.js';
import { relative, toViewPath } from '../../tree/paths.js';
import { FileView } from '../../tree/view.js';
import { walkTree } from '../../tree/walk.js';
import { guestPlatform, isForeignPlatform, spellPlatform } from '../platform.js';

export const RECORD_NAME = 'briefed-install.json';
const INSTALL_FORMAT: Format<InstallRecord> = { id: 'briefed/install/v1', remedy: 'install the client again' };

/** Where a client came from. `path` is a program that briefed did not install. */
export interface Origin {
  kind: 'npm' | 'conda' | 'pypi' | 'path';
  /** The package as it was asked for, or the program's path. */
  source: string;
  /** The digest that the package manager checked, where it reports one. */
  integrity: string | null;
}

/** What is kept beside an installed client. Paths are relative to its folder. */
export interface InstallRecord {
  schema: 'briefed/install/v1';
  client: string;
  version: string;
  executable: string;
  /** Of the real executable. For a Python client, whose executable is written at install time, of its code. */
  sha256: string;
  /** For a client written in a script language: the folder of its code, and a digest of all in it. */
  code: { folder: string; sha256: string } | null;
  /** `node` is the version of Node kept in the cache for it; null means the Node that runs briefed. */
  runtime: { kind: 'native' } | { kind: 'node'; node: string | null } | { kind: 'python'; prefix: string };
  origin: Origin;
  installed_at: string | null;
}

/** A client that can be run. */
export interface InstalledClient extends InstallRecord {
  /** The folder on this machine that holds it, or the program itself when it stands alone. */
  folder: string;
  /** The platform that it is built for. Absent for a program that briefed did not install. */
  platform?: Platform;
}

/** The builds for another system than this machine's have a part of the cache to themselves. */
function cacheFor(platform: Platform): string {
  return isForeignPlatform(platform) ? join(cacheDirectory(), spellPlatform(platform)) : cacheDirectory();
}

export function clientFolder(id: string, version: string, platform = guestPlatform()): string {
  return join(cacheFor(platform), 'clients', id, version);
}

export function nodeFolder(version: string, platform: Platform): string {
  return join(cacheFor(platform), 'node', version);
}

/** Null unless the cache holds a whole install of this version. */
export function findInstalled(id: string, version: string, platform = guestPlatform()): InstalledClient | null {
  const folder = clientFolder(id, version, platform);
  const record = checkFormat(INSTALL_FORMAT, readStoredFile(join(folder, RECORD_NAME)));
  return 'value' in record && hasRuntime(record.value, platform) ? { ...record.value, folder, platform } : null;
}

function hasRuntime({ runtime }: InstallRecord, platform: Platform): boolean {
  if (runtime.kind === 'python') return existsSync(runtime.prefix);
  return runtime.kind === 'native' || runtime.node === null || existsSync(nodeFolder(runtime.node, platform));
}

/** Oldest first. */
export function listInstalled(id: string): InstalledClient[] {
  const folder = join(cacheFor(guestPlatform()), 'clients', id);
  const versions = existsSync(folder) ? readdirSync(folder).filter(isVersion).sort(compareVersions) : [];
  return versions.flatMap((version) => findInstalled(id, version) ?? []);
}

export function removeInstalled(id: string, version: string): void {
  removeTree(clientFolder(id, version));
}

/** Digests a client as it is on disk now. `sha256` is null when the executable has gone. */
export function digestClient(
  client: Pick<InstalledClient, 'folder' | 'executable' | 'runtime'>,
  codeFolder: string | null,
): { sha256: string | null; code: string | null } {
  const view = new FileView(diskStore());
  const top = codeFolder === null ? null : view.realPath(toViewPath(join(client.folder, codeFolder)));
  const code = top && hashJson(walkTree(view, top).map((path) => [relative(top, path), view.digest(path)]));
  const executable = view.digest(toViewPath(join(client.folder, client.executable)));
  return { sha256: executable && client.runtime.kind === 'python' ? (code ?? executable) : executable, code };
}

/** Whether a client is still what was installed. */
export function verifyInstalled(client: InstalledClient): { intact: boolean; sha256: string | null } {
  const { sha256, code } = digestClient(client, client.code?.folder ?? null);
  return { intact: sha256 === client.sha256 && code === (client.code?.sha256 ?? null), sha256 };
}
