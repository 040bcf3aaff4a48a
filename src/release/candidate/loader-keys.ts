import { isSame } from '../../briefing/pairing.js';
import type { SettingsFile } from '../../clients/model/facts.js';
import type { Loader } from '../../clients/model/loader.js';
import { isForeign } from '../../project/directories.js';
import { decodeText, isBlank } from '../../text/decode.js';
import { parseData, valueAt } from '../../text/structured.js';
import { child, dirname, relative } from '../../tree/paths.js';
import type { Workspace } from '../../tree/workspace.js';
import type { LoaderKeys, ReleaseTerms, Snapshot } from '../store/formats.js';
import { choiceOf } from './terms.js';

type Steered = Pick<Loader, 'settingsFiles'>;

/** A client as if its keys of context were all that steered it. */
export function contextSettingsOf({ contextKeys = [] }: Pick<Loader, 'contextKeys'>): Steered {
  return {
    settingsFiles: contextKeys.map(({ path, format, keys, guarding = [] }) => ({
      path,
      format,
      keys: [...keys, ...guarding],
    })),
  };
}

/** A `*` in `tail` stands for any text in a name. */
function endsWithPath(path: string, tail: string): boolean {
  const [start = '', ending] = tail.split('*');
  return ending === undefined
    ? path.endsWith(`/${tail}`)
    : path.endsWith(ending) && `${dirname(path)}/`.endsWith(`/${start}`);
}

/** What the clients make of the file at a path from the root. Null when it is none of their settings files. */
export function settingsFileAt(loaders: readonly Steered[], path: string): SettingsFile | null {
  const files = loaders
    .flatMap(({ settingsFiles }) => settingsFiles)
    .filter((file) => endsWithPath(`/${path}`, file.path));
  if (!files[0]) return null;
  const keys = new Map(files.flatMap((file) => file.keys).map((keyPath) => [keyPath.join('\n'), keyPath]));
  return { path, format: files[0].format, keys: [...keys.keys()].sort().map((id) => keys.get(id) ?? []) };
}

/** The clients' settings files in every directory. One that is a link is listed under the path that it leads to. */
export function listSettingsFiles(workspace: Workspace, loaders: readonly Steered[]): SettingsFile[] {
  const { view, root } = workspace;
  const tails = [...new Set(loaders.flatMap(({ settingsFiles }) => settingsFiles.map(({ path }) => path)))];
  const paths = [
    ...tails.map((tail) => child(root, tail)),
    ...workspace
      .files()
      .filter((path) => /\.(?:jsonc?|toml|ya?ml)$/.test(path) && tails.some((tail) => endsWithPath(path, tail))),
  ];
  const found = new Map<string, SettingsFile>();
  for (const path of paths) {
    const file = view.isFile(path) && !isForeign(relative(root, path)) && settingsFileAt(loaders, relative(root, path));
    const real = relative(root, view.realPath(path));
    if (file) found.set(real, { ...file, path: real });
  }
  return [...found.keys()].sort().flatMap((path) => found.get(path) ?? []);
}

/** A file that sets no loader key is no part of a release, whatever else it holds. */
export function readLoaderKeys(workspace: Workspace, loaders: readonly Steered[]): LoaderKeys[] {
  return listSettingsFiles(workspace, loaders).flatMap(({ path, format, keys }): LoaderKeys[] => {
    const bytes = workspace.view.read(child(workspace.root, path));
    if (!bytes || isBlank(bytes)) return [];
    const parsed = parseData(decodeText(bytes), format);
    if (!parsed.ok) return [{ path, format, values: null }];
    const values = keys
      .map((keyPath) => ({ keys: [...keyPath], value: valueAt(parsed.value, ...keyPath) }))
      .filter(({ value }) => value !== undefined);
    return values.length > 0 ? [{ path, format, values: JSON.parse(JSON.stringify(values)) }] : [];
  });
}

export function listSteeringKeys({ clients }: ReleaseTerms): NonNullable<Snapshot['steering_keys']> {
  return clients
    .map((pin) => choiceOf(pin).loader)
    .flatMap(({ settingsFiles, contextKeys = [] }) => [...settingsFiles, ...contextKeys])
    .map(({ path, keys }) => ({ path, keys: keys.map((keyPath) => [...keyPath]) }));
}

/**
 * The released loaders, with only the keys that steer them today and did so then. Of a key that briefed has learned
 * of since, the release does not say what it held. And no snapshot can make a permission pass for a loader's key.
 */
export function loadersOfRelease({ candidate, steering_keys: known }: Snapshot): Steered[] {
  const wasKnown = (path: string, keyPath: readonly string[]) =>
    known?.some((file) => file.path === path && file.keys.some((one) => isSame(one, keyPath))) ?? true;
  return candidate.terms.clients.map((pin) => {
    const { settingsFiles, contextKeys = [] } = choiceOf(pin).loader;
    return {
      settingsFiles: [...settingsFiles, ...(candidate.context_keys ? contextKeys : [])]
        .map(({ path, format, keys }) => ({ path, format, keys: keys.filter((one) => wasKnown(path, one)) }))
        .filter(({ keys }) => keys.length > 0),
    };
  });
}
