import { posix } from 'node:path';
import type { Ledger } from '../../briefing/ledger.js';
import { stringsOf } from '../../text/structured.js';
import { child, resolve, toViewPath } from '../../tree/paths.js';
import { findUp } from '../../tree/walk.js';
import { declaredSettings } from '../gemini-family/declared.js';
import { IMPORT_MAX_DEPTH, type ImportFormat } from '../gemini-family/imports.js';
import {
  expandVariables,
  includedDirectories,
  noteUnreadSettings,
  readFileNames,
  readSettingsObject,
  refuseValue,
  systemFiles,
} from '../gemini-family/settings.js';
import type { LoadContext } from '../model/loader.js';
import { lastValue, readText, type SettingsLayer } from '../model/parts.js';
import { CONTEXT_KEYS, DEFAULT_NAME, SETTINGS_FILE } from './facts.js';

export interface GeminiSettings {
  /** `~/.gemini`. Null when the user's own files do not count. */
  userDir: string | null;
  layers: readonly SettingsLayer[];
  names: readonly string[];
  markers: readonly string[];
  importFormat: ImportFormat;
  /** The launch directory and then the included ones, as real paths. Tools reach nothing outside them. */
  workspace: readonly string[];
  respectGitIgnore: boolean;
  respectGeminiIgnore: boolean;
  customIgnoreFiles: readonly string[];
}

export function readGeminiSettings(context: LoadContext, ledger: Ledger): GeminiSettings {
  const { view, cwd, home, env } = context;
  const userDir = home && child(env.GEMINI_CLI_HOME ? toViewPath(env.GEMINI_CLI_HOME) : home, '.gemini');
  const layers = readLayers(context, userDir, ledger);

  // The setting adds to GEMINI.md, and cannot remove it.
  const fileName = readFileNames(layers, ledger);
  const added = fileName.written.map((name) => expandVariables(context, name).trim());
  const names = [...new Set([...added.filter(Boolean).map((name) => posix.normalize(name)), DEFAULT_NAME])];

  // The names that are asked for are resolved from the launch directory first, and there a loop of links is fatal.
  const asked = (fileName.value ? added : [DEFAULT_NAME]).map((name) => resolve(cwd, name));
  const loop = asked.find((path) => view.resolve(path).kind === 'loop');
  if (loop) ledger.fail('client-fails', { cause: loop });

  // A lone string is read letter by letter, and its `.` matches in every directory.
  const boundary = lastValue(layers, 'context', 'memoryBoundaryMarkers');
  const listed = typeof boundary.value === 'string' ? [...boundary.value] : stringsOf(boundary.value ?? '.git');
  const markers = listed.map((marker) => expandVariables(context, marker));
  const format = lastValue(layers, 'context', 'importFormat');
  const filtering = (key: string) => lastValue(layers, 'context', 'fileFiltering', key).value;

  ledger.setting('context.fileName', names, fileName.origin);
  ledger.setting('discovery_boundary', markers, boundary.origin);
  ledger.setting('import_max_depth', IMPORT_MAX_DEPTH, 'default');
  const importFormat = ledger.setting('context.importFormat', format.value === 'flat' ? 'flat' : 'tree', format.origin);
  const included = includedDirectories(context, layers, ledger);
  for (const { origin, written, path } of included) {
    // Gemini's manual promises a warning. A directory in the home folder cannot be seen without that folder.
    if (!view.isDir(path) && (home !== null || !/^[~$]/.test(written)))
      refuseValue(origin, `context.includeDirectories names ${written}, which is not a directory`, ledger);
  }
  noteUnreadSettings(context, findUp(view, cwd, ['.git']), SETTINGS_FILE, CONTEXT_KEYS, ledger);

  return {
    userDir,
    layers,
    names,
    markers: markers.filter((marker) => !marker.startsWith('/') && !marker.includes('..')),
    importFormat,
    workspace: [...new Set([cwd, ...included.map(({ path }) => view.realPath(path))])],
    respectGitIgnore: filtering('respectGitIgnore') !== false,
    respectGeminiIgnore: filtering('respectGeminiIgnore') !== false,
    customIgnoreFiles: stringsOf(filtering('customIgnoreFilePaths')),
  };
}

/** Lowest precedence first. Any of them that is broken, or starts with a BOM, stops the client. */
function readLayers(
  { view, cwd, env, declared }: LoadContext,
  userDir: string | null,
  ledger: Ledger,
): SettingsLayer[] {
  const read = (path: string | null = null): SettingsLayer[] => {
    const layer = path === null ? null : readSettingsObject(view, path, ledger);
    if (path === null || layer === null) return [];
    if (layer !== 'invalid' && !readText(view, path).startsWith('\uFEFF')) return [layer];
    if (layer !== 'invalid') ledger.problem(path, 'invalid', 'it starts with a BOM', 1);
    ledger.fail('client-fails', { cause: path });
    return [];
  };
  const system =
    userDir === null ? null : systemFiles(env, { variable: 'GEMINI_CLI', mac: 'GeminiCli', folder: 'gemini-cli' });
  return [
    ...read(system?.defaults),
    ...read(userDir && child(userDir, 'settings.json')),
    { origin: 'manifest', values: declaredSettings(declared) },
    ...read(child(cwd, '.gemini') === userDir ? null : child(cwd, SETTINGS_FILE)),
    ...read(system?.settings),
  ];
}
