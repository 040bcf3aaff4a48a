// No client reads the manifest. A setting there is only what every user is assumed to have set.

import type { ClientChoice, Loader, Situation } from '../clients/model/loader.js';
import type { Workspace } from '../tree/workspace.js';
import { type PredictOptions, predict } from './predict.js';

/** A setting that exists only in the manifest, and without which an answer would be another. */
export interface Assumption {
  client: string;
  /** The setting's name in the manifest. */
  setting: string;
  value: unknown;
  /** The client's own file in the repository that could set it. Null when only each user can. */
  shared: { path: string; key: string } | null;
}

/** Where the repository can make a setting, given by its name in the manifest or by the client's own. */
export function findSharedPlace(
  { sharedKeys = {}, settingsFiles: [file] }: Loader,
  setting: string,
): Assumption['shared'] {
  const key = Object.entries(sharedKeys).find((names) => names.includes(setting))?.[1];
  return file && key !== undefined ? { path: file.path, key } : null;
}

/** The list in the repository's settings through which a client can be given more files. */
export function findFileList(loader: Loader): Assumption['shared'] {
  return loader.addsFilesBy ? findSharedPlace(loader, loader.addsFilesBy.setting) : null;
}

/** The declared settings on which it depends what a client is told in a situation. */
export function findAssumptions(
  workspace: Workspace,
  choice: ClientChoice,
  situation: Situation,
  options?: PredictOptions,
): Assumption[] {
  const { loader, declared = {} } = choice;
  const names = Object.keys(declared).filter((name) => Object.hasOwn(loader.settings, name));
  if (names.length === 0) return [];
  const toldWithout = (left: readonly string[]) => {
    const kept = Object.fromEntries(Object.entries(declared).filter(([name]) => !left.includes(name)));
    const { sources } = predict(workspace, { ...choice, declared: kept }, situation, options);
    const told = sources.filter(({ status }) => status !== 'skipped');
    return JSON.stringify(told.map(({ path, status, phase, included_bytes }) => [path, status, phase, included_bytes]));
  };
  const assumed = toldWithout([]);
  if (toldWithout(names) === assumed) return [];
  // Two settings may each suffice, and then neither is missed alone.
  const needed = names.length === 1 ? names : names.filter((name) => toldWithout([name]) !== assumed);
  return (needed.length > 0 ? needed : names).map((setting) => ({
    client: loader.id,
    setting,
    value: declared[setting],
    shared: findSharedPlace(loader, setting),
  }));
}

export function distinctAssumptions(assumptions: readonly Assumption[]): Assumption[] {
  return [...new Map(assumptions.map((one) => [`${one.client} ${describeAssumed(one)}`, one])).values()];
}

/** `project_doc_max_bytes to 65536`. */
export function describeAssumed({ setting, value }: Assumption): string {
  return `${setting} to ${JSON.stringify(value)}`;
}
