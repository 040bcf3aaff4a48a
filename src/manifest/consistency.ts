// What a schema cannot see: names that must be known, be unique or refer to one another.

import { LOADERS } from '../clients/loaders.js';
import type { Loader } from '../clients/model/loader.js';
import { chooseClient, findLoader, UNVERSIONED } from '../clients/select.js';
import { predict } from '../predict/predict.js';
import { layoutWorkspace } from '../tree/layout.js';
import { isInside, resolve } from '../tree/paths.js';
import { findEndpointFaults } from './endpoint-faults.js';
import { type KeyMistake, spellKeys, spellValue, suggestAmong } from './mistakes.js';
import { LINE_TARGET_SETTING } from './names.js';
import type { ClientPin, EndpointSettings, KeyPath, ManifestData } from './types.js';

/** `data.clients` is still keyed as the file spells it. */
export function findInconsistencies(data: ManifestData): KeyMistake[] {
  const classIds = data.execution_classes.map(({ id }) => id);
  const names = Object.keys(data.clients);
  const clients = names.map((name) => findLoader(name) ?? { id: name });
  return [
    ...Object.entries(data.clients).flatMap(([name, pin]) => checkClient(name, pin)),
    ...repeated(clients, (index) => ['clients', names[index] ?? '']),
    ...Object.entries(data.endpoints).flatMap(([name, settings]) => checkEndpoint(name, settings)),
    ...repeated(
      Object.keys(data.endpoints).map((name) => findLoader(name) ?? { id: name }),
      (index) => ['endpoints', Object.keys(data.endpoints)[index] ?? ''],
    ),
    ...repeated(data.execution_classes, (index) => ['execution_classes', index, 'id']),
    ...repeated(data.stages, (index) => ['stages', index, 'id']),
    ...repeated(data.declared_references.commands, (index) => ['declared_references', 'commands', index, 'id']),
    ...data.execution_classes.flatMap(({ id, root, cwd }, index): KeyMistake[] => {
      if (isInside(resolve('/', root), resolve('/', cwd))) return [];
      const message = `class ${id} launches in "${cwd}", outside its root "${root}"; write both from the repository's root`;
      return [{ keys: ['execution_classes', index, 'cwd'], message }];
    }),
    ...data.stages.flatMap((stage, index) =>
      (stage.execution_classes ?? []).flatMap((id, place): KeyMistake[] => {
        if (classIds.includes(id)) return [];
        const message = `stage ${stage.id} names the unknown execution class "${id}"${suggestAmong(id, classIds, 'classes')}`;
        return [{ keys: ['stages', index, 'execution_classes', place], message }];
      }),
    ),
  ];
}

function repeated(items: readonly { id: string }[], keysOf: (index: number) => KeyPath): KeyMistake[] {
  const seen = new Set<string>();
  return items.flatMap(({ id }, index) => {
    if (!seen.has(id)) return seen.add(id) && [];
    return [{ keys: keysOf(index), message: `${spellKeys(keysOf(index))} repeats "${id}"; keep one of the two` }];
  });
}

function checkEndpoint(name: string, settings: EndpointSettings): KeyMistake[] {
  if (!findLoader(name)?.versions.length) {
    const ids = LOADERS.flatMap(({ id, versions }) => (versions.length > 0 ? id : []));
    const message = `"${name}" in endpoints is no client that can be run${suggestAmong(name, ids, 'clients')}`;
    return [{ keys: ['endpoints', name], message }];
  }
  return findEndpointFaults(settings).map(({ key, fault }) => ({
    keys: ['endpoints', name, key],
    message: `endpoints.${name}.${key} ${fault}`,
  }));
}

function checkClient(name: string, pin: ClientPin): KeyMistake[] {
  const loader = findLoader(name);
  const fault = (message: string, ...keys: string[]) => [{ keys: ['clients', name, ...keys], message }];
  if (!loader) {
    const ids = LOADERS.map(({ id }) => (name.includes('_') ? id.replaceAll('-', '_') : id));
    return fault(`unknown client "${name}"${suggestAmong(name, ids, 'clients')}`);
  }
  if (pin.version === UNVERSIONED && loader.versions.length > 0) {
    return fault(`${loader.id} needs an exact version, such as "${loader.versions.at(-1)}"`, 'version');
  }
  if (pin.support === 'qualified' && loader.versions.length === 0) {
    return fault(`${loader.id} cannot be run, so it cannot be qualified; write "support: predicted"`, 'support');
  }
  const known = [...new Set([...Object.keys(loader.settings), LINE_TARGET_SETTING])];
  const declared = Object.entries(pin.settings);
  const defaults = declared.length > 0 ? defaultSettings(loader) : new Map<string, unknown>();
  return declared.flatMap(([key, value]) => {
    if (!known.includes(key) && !defaults.has(key)) {
      return fault(`${loader.id} has no setting "${key}"${suggestAmong(key, known, 'settings')}`, 'settings', key);
    }
    const kind = kindWanted(key === LINE_TARGET_SETTING ? 0 : defaults.get(key), value);
    return kind ? fault(`the setting ${key} must be ${kind}, not ${spellValue(value)}`, 'settings', key) : [];
  });
}

/** What the loader reports in an empty repository. A default shows what kind of value a setting takes. */
function defaultSettings(loader: Loader): Map<string, unknown> {
  const workspace = layoutWorkspace({ tree: {} });
  const { settings } = predict(workspace, chooseClient(loader), { cwd: workspace.root }, { account: [] });
  return new Map(settings.map(({ name, value }) => [name, value]));
}

function kindWanted(model: unknown, value: unknown): string | null {
  if (typeof model === 'number') return Number.isSafeInteger(value) && Number(value) >= 0 ? null : 'a whole number';
  if (typeof model === 'boolean') return typeof value === 'boolean' ? null : 'true or false';
  if (!Array.isArray(model)) return null;
  return [value].flat().every((item) => typeof item === 'string') ? null : 'a list of names';
}
