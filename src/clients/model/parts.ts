// Small parts that loaders are built from.

import { type Ledger, skipped, type Verdict } from '../../briefing/ledger.js';
import type { Reason } from '../../briefing/reasons.js';
import { perKey, perObject } from '../../memo.js';
import { decodeUtf8 } from '../../text/decode.js';
import { type DataFormat, isRecord, parseData, valueAt } from '../../text/structured.js';
import { basename, child, dirname, isInside } from '../../tree/paths.js';
import type { FileView } from '../../tree/view.js';

/** A file's text as most clients decode it. Empty for what cannot be read. */
export function readText(view: FileView, path: string): string {
  const bytes = view.read(path);
  return bytes ? decodeUtf8(bytes) : '';
}

/** What stands between a client and a file's bytes. `missing` when nothing is there, null when all is well. */
export function obstacle(view: FileView, path: string): Reason | 'missing' | null {
  switch (view.resolve(path).kind) {
    case 'file':
      return view.isReadable(path) ? null : 'unreadable';
    case 'missing':
      return view.entryKind(path) === 'link' ? 'dangling-link' : 'missing';
    case 'loop':
      return view.entryKind(path) === 'link' ? 'link-loop' : 'missing';
    case 'denied':
      return view.entryKind(path) === 'link' ? 'unreadable' : 'missing';
    default:
      return 'not-a-file';
  }
}

/** True for a regular file that can be read. Anything else that stands there is recorded as skipped. */
export function isUsable(view: FileView, path: string, ledger: Ledger): boolean {
  const found = obstacle(view, path);
  if (found && found !== 'missing') ledger.skip(path, found);
  return found === null;
}

/** Like `isUsable`, for a client that opens a path without asking what it is: on a FIFO it waits for ever. */
export function isUsableUnchecked(view: FileView, path: string, ledger: Ledger): boolean {
  if (view.resolve(path).kind === 'special') ledger.fail('client-fails', { cause: path });
  return isUsable(view, path, ledger);
}

/** The first of `names` in `dir` that `accepts` takes. The later ones that exist are recorded as shadowed by it. */
export function pickFirst(
  view: FileView,
  dir: string,
  names: readonly string[],
  ledger: Ledger,
  accepts: (path: string) => boolean = (path) => isUsable(view, path, ledger),
): string | null {
  let picked: string | null = null;
  for (const path of names.map((name) => child(dir, name))) {
    if (picked === null) picked = accepts(path) ? path : null;
    else if (path !== picked && view.isFile(path)) ledger.skip(path, 'shadowed', { cause: picked });
  }
  return picked;
}

/** The verdict on a path whose name is not one of `names`, or null when it is. A name may hold a folder. */
export function judgeName(
  path: string,
  names: readonly string[],
  otherwise = skipped('name-not-read'),
): Verdict | null {
  if (names.some((name) => path.endsWith(`/${name}`))) return null;
  const lowered = path.toLowerCase();
  const meant = names.find((name) => lowered.endsWith(`/${name.toLowerCase()}`));
  if (meant) return skipped('wrong-case', { cause: path.slice(0, -meant.length) + meant });
  return names.some((name) => basename(name) === basename(path)) ? skipped('place-not-searched') : otherwise;
}

/**
 * The verdict on a well-named file that lies off the directories searched. `marker` is what ended the upward search:
 * its path, or null when none was found. Leave it out for a client that never looks upward.
 */
export function judgePlace(path: string, cwd: string, marker?: string | null, dir = dirname(path)): Verdict {
  if (dir === cwd) return skipped('place-not-searched');
  if (isInside(cwd, dir)) return skipped('below-launch');
  if (!isInside(dir, cwd)) return skipped('off-path');
  if (marker === undefined) return skipped('above-launch');
  if (marker === null) return skipped('no-root');
  return isInside(dirname(marker), dir) ? skipped('place-not-searched') : skipped('above-root', { cause: marker });
}

/** One file of settings, or the manifest's. */
export interface SettingsLayer {
  origin: string;
  values: Readonly<Record<string, unknown>>;
}

const parsedSettings = perObject((bytes: Uint8Array) =>
  perKey((format: DataFormat) => parseData(decodeUtf8(bytes), format)),
);

/** Reads a settings file. Null when there is none; `invalid`, with a problem recorded, when it cannot be used. */
export function readSettings(
  view: FileView,
  path: string,
  format: DataFormat,
  ledger: Ledger,
): SettingsLayer | 'invalid' | null {
  if (!view.exists(path)) return null;
  const bytes = view.read(path);
  if (!bytes) {
    ledger.problem(path, 'unreadable', 'it cannot be read as a file');
    return 'invalid';
  }
  const parsed = parsedSettings(bytes)(format);
  if (parsed.ok && isRecord(parsed.value ?? {}))
    return { origin: path, values: (parsed.value ?? {}) as Record<string, unknown> };
  const fault = parsed.ok
    ? { detail: 'it does not hold an object', line: null }
    : { detail: parsed.message, line: parsed.line };
  ledger.problems.push({ path, kind: 'invalid', ...fault });
  return 'invalid';
}

/** Those of some settings files that are there and can be used. */
export function readLayers(
  view: FileView,
  paths: readonly string[],
  format: DataFormat,
  ledger: Ledger,
): SettingsLayer[] {
  return paths.flatMap((path) => {
    const layer = readSettings(view, path, format, ledger);
    return layer && layer !== 'invalid' ? layer : [];
  });
}

/** The value that the last of the layers gives a key, and where it came from. */
export function lastValue(layers: readonly SettingsLayer[], ...keys: string[]): { value: unknown; origin: string } {
  for (let at = layers.length - 1; at >= 0; at--) {
    const { values, origin } = layers[at] as SettingsLayer;
    const value = valueAt(values, ...keys);
    if (value !== undefined) return { value, origin };
  }
  return { value: undefined, origin: 'default' };
}
