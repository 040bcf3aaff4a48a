import type { Ledger } from '../../briefing/ledger.js';
import { stringsOf, valueAt } from '../../text/structured.js';
import { ancestors, child, dirname, isInside, resolve, toViewPath } from '../../tree/paths.js';
import type { FileView } from '../../tree/view.js';
import type { LoadContext } from '../model/loader.js';
import { lastValue, readSettings, readText, type SettingsLayer } from '../model/parts.js';

/** Like `readSettings`, but `null` and an empty file are faults too. Comments are allowed, trailing commas are not. */
export function readSettingsObject(view: FileView, path: string, ledger: Ledger): SettingsLayer | 'invalid' | null {
  const layer = readSettings(view, path, 'jsonc', ledger);
  if (layer === null || layer === 'invalid' || readText(view, path).includes('{')) return layer;
  ledger.problem(path, 'invalid', 'it does not hold an object');
  return 'invalid';
}

/** Replaces `$NAME`, `${NAME}` and, for Gemini CLI alone, `${NAME:-default}`. A name that is not set stays as it is written. */
export function expandVariables({ env, home }: LoadContext, text: string, takesDefaults = true): string {
  return text.replace(
    /\$(?:(\w+)|\{(\w+)(?::-([^}]*))?\})/g,
    (whole, bare?: string, braced?: string, fallback?: string) => {
      if (fallback !== undefined && !takesDefaults) return whole;
      const name = bare ?? braced ?? '';
      const value = valueAt(env, name) ?? (name === 'HOME' ? home : null);
      return (typeof value === 'string' && (value !== '' || fallback === undefined) ? value : fallback) ?? whole;
    },
  );
}

/** `context.includeDirectories`, which every layer adds to. A relative one starts at the launch directory. */
export function includedDirectories(
  context: LoadContext,
  layers: readonly SettingsLayer[],
  ledger: Ledger,
  takesDefaults = true,
) {
  const listed = layers.flatMap(({ origin, values }) =>
    stringsOf(valueAt(values, 'context', 'includeDirectories')).map((written) => ({ origin, written })),
  );
  const setting = listed.map(({ written }) => written);
  ledger.setting('context.includeDirectories', setting, listed.at(-1)?.origin ?? 'default');
  return listed.map(({ origin, written }) => {
    const path = expandVariables(context, written, takesDefaults).replace(/^~(?=\/|$)/, () => context.home ?? '/~');
    return { origin, written, path: resolve(context.cwd, path) };
  });
}

/** Project settings come from the launch directory alone. Records those above it that would have changed the briefing. */
export function noteUnreadSettings(
  { view, cwd }: LoadContext,
  root: string | null,
  file: string,
  keys: readonly string[],
  ledger: Ledger,
): void {
  if (root === null) return;
  for (const dir of ancestors(cwd).slice(1)) {
    const path = child(dir, file);
    if (!isInside(root, dir) || !view.exists(path)) continue;
    const layer = readSettings(view, path, 'jsonc', ledger.fork());
    const key =
      layer === 'invalid' ? undefined : keys.find((name) => valueAt(layer?.values, 'context', name) !== undefined);
    if (key) ledger.problem(path, 'not-applied', `context.${key}`);
  }
}

/** Records a value for which the client refuses to start. */
export function refuseValue(origin: string, detail: string, ledger: Ledger): void {
  const isFile = origin.startsWith('/');
  if (isFile) ledger.problem(origin, 'invalid', detail);
  ledger.fail('client-fails', isFile ? { cause: origin } : {});
}

/** `context.fileName`, with its strings as `written`. A value of any other kind stops the client. */
export function readFileNames(layers: readonly SettingsLayer[], ledger: Ledger) {
  const { value, origin } = lastValue(layers, 'context', 'fileName');
  const written = stringsOf(value);
  if (value && written.length !== [value].flat().length)
    refuseValue(origin, 'context.fileName must be a string or a list of strings', ledger);
  return { value, origin, written };
}

/** An organisation's two files. `names` are the client's in variables, in a folder on macOS, and in one elsewhere. */
export function systemFiles(
  env: LoadContext['env'],
  names: { variable: string; mac: string; folder: string },
): { defaults: string; settings: string } {
  const others = `${process.platform === 'win32' ? 'C:/ProgramData' : '/etc'}/${names.folder}`;
  const dir = process.platform === 'darwin' ? `/Library/Application Support/${names.mac}` : others;
  const settings = toViewPath(env[`${names.variable}_SYSTEM_SETTINGS_PATH`] || `${dir}/settings.json`);
  const chosen = env[`${names.variable}_SYSTEM_DEFAULTS_PATH`];
  return { settings, defaults: chosen ? toViewPath(chosen) : child(dirname(settings), 'system-defaults.json') };
}
