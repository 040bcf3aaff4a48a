import type { Ledger } from '../../briefing/ledger.js';
import { parseData } from '../../text/structured.js';
import { child } from '../../tree/paths.js';
import type { LoadContext } from '../model/loader.js';
import { readSettings, readText, type SettingsLayer } from '../model/parts.js';
import { KEYS, SETTINGS_NAME } from './facts.js';
import { findOption } from './options.js';

export interface Option {
  /** A lone value counts as a list of one. */
  values: string[];
  origin: string;
}

/**
 * Gives a function from an option's name to its value. Nothing is merged: the first source that sets an option
 * decides it. They are `.env` files, the environment, and .aider.conf.yml in the launch directory, the git root and
 * the home directory. Directories between the launch and the root are not searched.
 */
export function readOptions(context: LoadContext, root: string | null, ledger: Ledger) {
  const { view, cwd, home, env, declared } = context;
  const dirs = [...new Set([cwd, root, home])].filter((dir) => dir !== null);
  const files = (dir: string | null) => (dir === null ? [] : readFile(context, child(dir, SETTINGS_NAME), ledger));
  const ordered: SettingsLayer[] = [
    ...dirs.map((dir) => child(dir, '.env')).map((path) => fromVariables(path, readDotenv(readText(view, path)))),
    fromVariables('environment', env),
    ...files(cwd),
    ...files(root === cwd ? null : root),
    { origin: 'manifest', values: declared },
    ...files(home === cwd || home === root ? null : home),
  ];

  return (key: (typeof KEYS)[number]): Option => {
    for (const { origin, values } of ordered) {
      const list = [values[key] ?? values[`--${key}`] ?? []].flat().map(spell);
      if (list.length > 0) return { values: list, origin };
    }
    return { values: [], origin: 'default' };
  };
}

/** Any fault in the file stops aider from starting. */
function readFile(context: LoadContext, path: string, ledger: Ledger): SettingsLayer[] {
  const { view } = context;
  if (!view.exists(path)) return [];
  const layer = readSettings(view, path, 'yaml', ledger);
  if (layer && layer !== 'invalid') {
    const detail = findFault(context, layer);
    if (!detail) return [layer];
    ledger.problem(path, 'invalid', detail);
  }
  ledger.fail('client-fails', { cause: path });
  return [];
}

/** The values of options are not checked. */
function findFault({ view, since }: LoadContext, { origin, values }: SettingsLayer): string | null {
  const entries = Object.entries(values);
  // An empty file is no mapping, and neither is one that holds only comments.
  if (entries.length === 0 && !/^\s*\{/m.test(readText(view, origin))) return 'it holds no settings';
  // Other versions have other options.
  if (!since('0.86.2') || since('0.86.3')) return null;
  const unknown = entries.find(([key, value]) => [value ?? []].flat().length > 0 && findOption(key) === null);
  return unknown ? `aider has no option "${unknown[0]}"` : null;
}

/** Spells a value as Python prints it. */
function spell(value: unknown): string {
  if (value === null) return 'None';
  return typeof value === 'boolean' ? (value ? 'True' : 'False') : String(value);
}

function fromVariables(origin: string, variables: LoadContext['env']): SettingsLayer {
  const entries = KEYS.map((key) => [key, splitList(variables[`AIDER_${key.toUpperCase().replaceAll('-', '_')}`])]);
  return { origin, values: Object.fromEntries(entries) };
}

/** A variable holds a list as JSON, or as bare words between brackets. */
function splitList(text: string | undefined): unknown {
  if (!text?.startsWith('[') || !text.endsWith(']')) return text;
  const parsed = parseData(text, 'json');
  if (parsed.ok) return parsed.value;
  return text
    .slice(1, -1)
    .split(',')
    .map((item) => item.trim());
}

/** Only aider's own variables are taken, and only values on one line. Nothing else in the file is kept. */
function readDotenv(text: string): Record<string, string> {
  const lines = text.matchAll(/^[ \t]*(?:export[ \t]+)?(AIDER_\w+)[ \t]*=[ \t]*(.*)$/gm);
  return Object.fromEntries(
    [...lines].map(([, name = '', raw = '']) => {
      const quoted = /^(["'])((?:\\.|(?!\1)[^\\])*)\1/.exec(raw);
      return [name, quoted?.[2]?.replace(/\\(["'\\])/g, '$1') ?? raw.replace(/\s#.*/, '').trim()];
    }),
  );
}
