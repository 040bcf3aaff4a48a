import type { Ledger } from '../../briefing/ledger.js';
import { isRecord, valueAt } from '../../text/structured.js';
import { chain, child, resolve } from '../../tree/paths.js';
import { findUp } from '../../tree/walk.js';
import type { LoadContext } from '../model/loader.js';
import { readLayers, type SettingsLayer } from '../model/parts.js';
import { LOCATIONS, SETTINGS_FILE, SWITCHES } from './facts.js';

export interface EditorSettings {
  /** The open folder, and those above it that count too. */
  dirs: string[];
  isOn(name: keyof typeof SWITCHES): boolean;
  /** Names the switch, and the file that set it. */
  blame(name: keyof typeof SWITCHES): { setting: string; cause?: string };
  /** The folders that are on, as absolute paths. They may hold globs. */
  locate(key: keyof typeof LOCATIONS): string[];
}

/** The open folder's settings win over the user's, for which the manifest stands. */
export function readEditorSettings(
  { view, cwd, home, trusted, declared }: LoadContext,
  ledger: Ledger,
): EditorSettings {
  const files = [
    ...(home ? [child(home, '.config/Code/User/settings.json')] : []),
    ...(trusted ? [child(cwd, SETTINGS_FILE)] : []),
  ];
  const layers = readLayers(view, files, 'json5ish', ledger);
  const valueIn = ({ values }: SettingsLayer, key: string) => values[key] ?? valueAt(values, ...key.split('.'));
  const found = new Map(
    Object.entries(SWITCHES).map(([name, [key, usual]]) => {
      const layer = layers.findLast((one) => valueIn(one, key) !== undefined);
      const isDeclared = name in declared && layer?.origin !== child(cwd, SETTINGS_FILE);
      const value = isDeclared ? declared[name] : layer ? valueIn(layer, key) : usual;
      const origin = isDeclared ? 'manifest' : (layer?.origin ?? 'default');
      return [name, { value: ledger.setting(name, Boolean(value), origin), origin }];
    }),
  );
  const isOn = (name: keyof typeof SWITCHES) => found.get(name)?.value === true;
  ledger.projectRoot =
    (isOn('use_customizations_in_parent_repositories') && trusted && findUp(view, cwd, ['.git'])) || cwd;
  const dirs = chain(ledger.projectRoot, cwd).reverse();
  return {
    dirs,
    isOn,
    blame(name) {
      const { origin = '' } = found.get(name) ?? {};
      return { setting: SWITCHES[name][0], ...(origin.startsWith('/') && { cause: origin }) };
    },
    locate(key) {
      const chosen = layers.map((layer) => valueIn(layer, key)).filter(isRecord);
      const all = Object.assign(Object.fromEntries(LOCATIONS[key].map((place) => [place, true])), ...chosen);
      return Object.keys(all)
        .filter((place) => String(all[place]).toLowerCase() === 'true')
        .flatMap((place) => {
          if (!place.startsWith('~/')) return dirs.map((dir) => resolve(dir, place.trim()));
          return home ? child(home, place.slice(2)) : [];
        });
    },
  };
}
