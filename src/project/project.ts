// The one answer to which files, clients and launch directories count. Every command starts from a `Project`.

import type { ContextState } from '../briefing/types.js';
import type { ClientChoice, Situation } from '../clients/model/loader.js';
import type { Manifest } from '../manifest/types.js';
import { isInside, resolve } from '../tree/paths.js';
import type { Workspace } from '../tree/workspace.js';
import { type AskedClients, selectClients } from './clients.js';
import { isForeign } from './directories.js';
import { defineScope, type Scope } from './scope.js';

export interface Project {
  workspace: Workspace;
  manifest: Manifest | null;
  scope: Scope;
  clients: readonly ClientChoice[];
  /** The ids of the clients that were asked for or pinned. The others are only inferred from the files. */
  named: ReadonlySet<string>;
  /** Where the team says that agents start. An execution class whose directory is gone is left out. */
  classes: readonly Situation[];
}

export interface ProjectOptions {
  /** Only what instructs this directory or one below it counts. It is a view path, and by default the root. */
  dir?: string;
  /** By default the manifest's, else those in use. */
  clients?: AskedClients;
  /** Which of `clients` count as named. By default, all. */
  named?: ReadonlySet<string>;
  /** The manifest whose `check` section applies, when that is not the project's own. */
  settingsFrom?: Manifest | null;
}

type ClassPaths = readonly { cwd: string; target_path?: string | null; state?: ContextState | null }[];

export function defineProject(workspace: Workspace, manifest: Manifest | null, options: ProjectOptions = {}): Project {
  const { dir = workspace.root, settingsFrom = manifest } = options;
  const { exclude = [], include = [] } = settingsFrom?.check ?? {};
  const classes = manifest?.execution_classes ?? [];
  const scope = defineScope(workspace, { dir, exclude, include: [...include, ...listForeignClasses(classes)] });
  const clients = selectClients(workspace, scope, manifest, options.clients);
  const isInferred = options.clients === undefined && Object.keys(manifest?.clients ?? {}).length === 0;
  const named = options.named ?? new Set(isInferred ? [] : clients.map(({ loader }) => loader.id));
  return { workspace, manifest, scope, clients, named, classes: placeClasses(workspace, classes) };
}

/** To start an agent in a folder of test data is to make its instructions count. */
export function listForeignClasses(classes: ClassPaths): string[] {
  return classes.map(({ cwd }) => cwd).filter((cwd) => isForeign(`${cwd}/`));
}

export function placeClasses({ view, root }: Workspace, classes: ClassPaths): Situation[] {
  return classes
    .map(({ cwd, target_path, state }) => ({
      cwd: view.realPath(resolve(root, cwd)),
      target: target_path ? resolve(root, target_path) : null,
      ...(state && { state }),
    }))
    .filter(({ cwd }) => view.isDir(cwd) && isInside(root, cwd));
}
