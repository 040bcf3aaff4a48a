import { BriefedError } from '../errors.js';
import { didYouMean } from '../text/suggest.js';
import { isVersion, nearestVersion } from '../text/versions.js';
import { LOADERS } from './loaders.js';
import { findByName } from './model/facts.js';
import type { ClientChoice, Loader } from './model/loader.js';

/** The version of a loader model that comes from documentation. */
export const UNVERSIONED = 'documented';

/** What a manifest says of a client. */
export interface Pin {
  version?: string;
  requested_model?: string;
  settings?: Readonly<Record<string, unknown>>;
}

/** Pins by client id. */
export type Pins = Readonly<Record<string, Pin>>;

export function findLoader(name: string): Loader | undefined {
  return findByName(LOADERS, name);
}

export function requireLoader(name: string): Loader {
  const loader = findLoader(name);
  if (loader) return loader;
  const ids = LOADERS.map(({ id }) => id);
  const hint = didYouMean(name, [...ids, ...LOADERS.flatMap(({ aliases = [] }) => aliases)]).replace(
    /"(.*)"/,
    (_, near) => `"${findLoader(near)?.id}"`,
  );
  throw new BriefedError('unknown-client', `unknown client "${name}"${hint || `; the clients are ${ids.join(', ')}`}`);
}

/** A client at the version asked for, else the pinned one, else the newest measured. */
export function chooseClient(loader: Loader, pins: Pins = {}, version?: string): ClientChoice {
  const pin = pins[loader.id];
  return {
    loader,
    version: version ?? pin?.version ?? loader.versions.at(-1) ?? UNVERSIONED,
    declared: pin?.settings,
    model: pin?.requested_model,
  };
}

/** Reads `id` or `id@version`. */
export function parseClient(spec: string, pins: Pins = {}): ClientChoice {
  const at = spec.indexOf('@', 1);
  const loader = requireLoader(at < 0 ? spec : spec.slice(0, at));
  if (at < 0) return chooseClient(loader, pins);
  const version = spec
    .slice(at + 1)
    .trim()
    .replace(/^v(?=\d)/, '');
  if (isVersion(version) || (version === UNVERSIONED && loader.versions.length === 0))
    return chooseClient(loader, pins, version);
  const nearest = /\d/.test(version) ? nearestVersion(version, loader.versions) : loader.versions.at(-1);
  const hint = nearest ? `the nearest measured one is ${loader.id}@${nearest}` : `write just "${loader.id}"`;
  throw new BriefedError('unknown-version', `"${version}" is not an exact version of ${loader.id}; ${hint}`);
}

/** Reads the values of `--client`: each may be a comma-separated list, and `all` stands for `everyone`. */
export function parseClients(
  specs: string | readonly string[],
  pins: Pins = {},
  everyone: readonly Loader[] = LOADERS,
): ClientChoice[] {
  const names = [specs]
    .flat()
    .flatMap((list) => list.split(','))
    .map((name) => name.trim())
    .filter(Boolean);
  if (names.length === 0) throw new BriefedError('unknown-client', 'no client was named; try codex, or all');
  const choices = names.flatMap((name) =>
    name === 'all' ? everyone.map((loader) => chooseClient(loader, pins)) : parseClient(name, pins),
  );
  return [...new Map(choices.map((choice) => [`${choice.loader.id}@${choice.version}`, choice])).values()];
}
