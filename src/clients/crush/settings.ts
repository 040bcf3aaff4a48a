import type { Ledger } from '../../briefing/ledger.js';
import { isRecord, stringsOf } from '../../text/structured.js';
import { ancestors, child, resolve } from '../../tree/paths.js';
import {
  EMPTY,
  eachKey,
  type FieldType,
  type FieldTypes,
  findMisfit,
  MAPPING,
  TEXT,
  TRUTH,
} from '../model/field-types.js';
import type { LoadContext } from '../model/loader.js';
import { isUsableUnchecked, readSettings, readText, type SettingsLayer } from '../model/parts.js';
import { SETTINGS_NAMES } from './facts.js';

/**
 * The user's two files, then those of every directory from `/` down to the launch: the git root is no boundary.
 * Not modelled: Crush passes over a file that has another owner than the launch directory.
 */
export function readLayers(context: LoadContext, ledger: Ledger): SettingsLayer[] {
  const { view, cwd, declared } = context;
  const project = ancestors(cwd)
    .reverse()
    .flatMap((dir) => SETTINGS_NAMES.map((name) => child(dir, name)));
  // One loop of links ends the search, and what it had found is forgotten.
  const loop = project.find((path) => view.resolve(path).kind === 'loop');
  if (loop) ledger.problem(loop, 'unreadable', 'it is a loop of links');
  const read = (path: string | null) => (path ? readLayer(context, path, ledger) : []);
  const fromManifest = {
    origin: 'manifest',
    values: { options: { context_paths: stringsOf(declared.context_paths) } },
  };
  return [
    ...read(userFile(context, 'CRUSH_GLOBAL_CONFIG', 'XDG_CONFIG_HOME', '.config')),
    ...read(userFile(context, 'CRUSH_GLOBAL_DATA', 'XDG_DATA_HOME', '.local/share')),
    ...(declared.context_paths === undefined ? [] : [fromManifest]),
    ...(loop ? [] : project.flatMap(read)),
  ];
}

function userFile({ env, home, cwd }: LoadContext, own: string, xdg: string, usual: string): string | null {
  if (env[own]) return resolve(cwd, `${env[own]}/crush.json`);
  if (env[xdg]) return resolve(cwd, `${env[xdg]}/crush/crush.json`);
  return home && child(home, `${usual}/crush/crush.json`);
}

/** Anything but strict JSON, or an empty file, stops Crush from starting. */
function readLayer({ view }: LoadContext, path: string, ledger: Ledger): SettingsLayer[] {
  if (!view.exists(path) || (isUsableUnchecked(view, path, ledger) && view.size(path) === 0)) return [];
  const layer = readSettings(view, path, 'json', ledger);
  if (layer && layer !== 'invalid') {
    const { options, ...rest } = foldKeys(layer.values);
    const folded = { origin: path, values: { ...rest, options: isRecord(options) ? foldKeys(options) : options } };
    const detail = findFault(readText(view, path), folded);
    if (!detail) return [folded];
    ledger.problem(path, 'invalid', detail);
  }
  ledger.fail('client-fails', { cause: path });
  return [];
}

/** Go matches the keys of JSON in any case. */
function foldKeys(values: Readonly<Record<string, unknown>>): Record<string, unknown> {
  return Object.fromEntries(Object.entries(values).map(([key, value]) => [key.toLowerCase(), value]));
}

function findFault(text: string, { values }: SettingsLayer): string | null {
  if (text.startsWith('\uFEFF')) return 'it starts with a byte order mark';
  if (text.trim() === 'null') return 'it does not hold an object';
  return findMisfit(values, TYPES);
}

const PATHS: FieldType = {
  name: 'a list of text',
  fits: (value) => Array.isArray(value) && value.every((path) => typeof path === 'string' || path === null),
};

/** The keys that were measured. */
const TYPES: FieldTypes = {
  ...eachKey('options options.tui permissions tools models models.* providers providers.*', MAPPING, EMPTY),
  ...eachKey('mcp mcp.* mcp.*.env lsp lsp.*', MAPPING, EMPTY),
  ...eachKey('options.context_paths options.skills_paths options.disabled_tools', PATHS, EMPTY),
  ...eachKey('permissions.allowed_tools mcp.*.args lsp.*.args', PATHS, EMPTY),
  ...eachKey('mcp.*.command lsp.*.command', TEXT, EMPTY),
  'options.debug': [TRUTH, EMPTY],
};
