import type { Ledger } from '../../briefing/ledger.js';
import { isRecord, parseData, stringsOf } from '../../text/structured.js';
import { child, resolve } from '../../tree/paths.js';
import { declaredSettings } from '../gemini-family/declared.js';
import { IMPORT_MAX_DEPTH, type ImportFormat } from '../gemini-family/imports.js';
import {
  expandVariables,
  includedDirectories,
  readFileNames,
  readSettingsObject,
  systemFiles,
} from '../gemini-family/settings.js';
import type { LoadContext } from '../model/loader.js';
import { lastValue, readText, type SettingsLayer } from '../model/parts.js';
import { CONTEXT_KEYS, DEFAULT_NAMES, SETTINGS_FILE } from './facts.js';

export interface QwenSettings {
  /** `~/.qwen`. Null when the user's own files do not count. */
  userDir: string | null;
  layers: readonly SettingsLayer[];
  names: readonly string[];
  importFormat: ImportFormat;
  /** The further directories that are searched as if the client started there, as real paths. */
  included: readonly string[];
  ignoreFiles: readonly string[];
  listsDirectories: boolean;
}

export function readQwenSettings(context: LoadContext, ledger: Ledger): QwenSettings {
  const { view, home, env } = context;
  const userDir =
    home && resolve(context.cwd, env.QWEN_HOME?.replace(/^~(?=\/|$)/, () => home) || child(home, '.qwen'));
  const layers = readLayers(context, userDir, ledger);

  // The setting replaces both default names.
  const fileName = readFileNames(layers, ledger);
  const given = fileName.written.map((name) => expandVariables(context, name, false).trim());
  const names = (Array.isArray(fileName.value) ? given.length > 0 : given[0]) ? given : [...DEFAULT_NAMES];
  const format = lastValue(layers, 'context', 'importFormat');
  const loads = lastValue(layers, 'context', 'loadFromIncludeDirectories');

  ledger.setting('context.fileName', names, fileName.origin);
  ledger.setting('import_max_depth', IMPORT_MAX_DEPTH, 'default');
  const importFormat = ledger.setting('context.importFormat', format.value === 'flat' ? 'flat' : 'tree', format.origin);
  const listed = includedDirectories(context, layers, ledger, false).filter(({ path }) => view.isDir(path));
  const loadsIncluded = ledger.setting('context.loadFromIncludeDirectories', Boolean(loads.value), loads.origin);
  const customIgnore = lastValue(layers, 'context', 'fileFiltering', 'customIgnoreFiles').value;
  return {
    userDir,
    layers,
    names: names.filter(Boolean),
    importFormat,
    included: loadsIncluded ? listed.map(({ path }) => view.realPath(path)) : [],
    listsDirectories: lastValue(layers, 'tools', 'listDirectory', 'enabled').value === true,
    ignoreFiles: ['.qwenignore', ...stringsOf(customIgnore ?? ['.agentignore', '.aiignore'])],
  };
}

/** Lowest precedence first. A project's file that does not parse counts as empty. Any other fault stops the client. */
function readLayers(context: LoadContext, userDir: string | null, ledger: Ledger): SettingsLayer[] {
  const { view, cwd, home, env, declared, trusted } = context;
  const project = cwd === home ? null : child(cwd, SETTINGS_FILE);
  const read = (path: string | null = null): SettingsLayer[] => {
    const layer = path === null ? null : readSettingsObject(view, path, ledger);
    if (path === null || layer === null) return [];
    if (layer !== 'invalid') return path === project && !trusted ? [] : [layer, oldSettings(layer)];
    const text = readText(view, path);
    const isReset = path === project && view.read(path) && (text.trim() === '' || !parseData(text, 'jsonc').ok);
    if (!isReset) ledger.fail('client-fails', { cause: path });
    return [];
  };
  const system =
    userDir === null ? null : systemFiles(env, { variable: 'QWEN_CODE', mac: 'QwenCode', folder: 'qwen-code' });
  const user = read(userDir && child(userDir, 'settings.json'));
  return [
    ...read(system?.defaults),
    ...user.toSpliced(1, 0, { origin: 'manifest', values: declaredSettings(declared) }),
    ...read(project),
    ...read(system?.settings),
  ];
}

/** A file without a `$version` of 2 or more may still use the old top-level names, and those win over the new. */
function oldSettings({ origin, values }: SettingsLayer): SettingsLayer {
  const old = Object.entries(CONTEXT_KEYS).filter(([, name]) => values[name] !== undefined);
  const isCurrent = Number(values.$version) >= 2 || old.every(([, name]) => isRecord(values[name]));
  return {
    origin,
    values: isCurrent ? {} : { context: Object.fromEntries(old.map(([key, name]) => [key, values[name]])) },
  };
}
