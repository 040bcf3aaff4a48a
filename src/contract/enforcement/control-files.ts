import { CLIENTS } from '../../clients/facts.js';
import { isSettingsLike } from '../../clients/names.js';
import type { Manifest } from '../../manifest/types.js';
import { parentsOf } from '../../storage/paths.js';
import { relative, resolve } from '../../tree/paths.js';
import { findPrivate } from '../../tree/privacy.js';
import type { Workspace } from '../../tree/workspace.js';
import type { FileFingerprint } from '../records.js';
import { filesOfControl } from './plan.js';

type Declared = Pick<Manifest, 'enforcement'>;

export function declaresControls({ enforcement }: Declared): boolean {
  return (enforcement?.actions.length ?? 0) > 0;
}

const FOLDERS = CLIENTS.flatMap(({ controlFolders = [] }) => controlFolders);

/** Whether a file is one that the enforcement probes put to the test. None is, until a control is declared. */
export function controlMatcher(manifest: Declared): (path: string) => boolean {
  if (!declaresControls(manifest)) return () => false;
  const named = new Set(listNamedFiles(manifest));
  return (path) =>
    [path, ...parentsOf(path)].some((at) => named.has(at)) ||
    isSettingsLike(`/${path}`) ||
    FOLDERS.some((folder) => `/${path}`.includes(`/${folder}/`));
}

/** The files that the probes put to the test. A personal settings file counts only when a control names it. */
export function fingerprintControls(workspace: Workspace, declared: Declared): FileFingerprint[] {
  if (!declaresControls(declared)) return [];
  const { view, root } = workspace;
  const named = listNamedFiles(declared);
  const isControl = controlMatcher(declared);
  const found = workspace.files().filter((path) => isControl(relative(root, path)));
  const personal = findPrivate(workspace, found);
  return [...new Set([...found.filter((path) => !personal.has(path)), ...named.map((path) => resolve(root, path))])]
    .filter((path) => view.isFile(path))
    .sort()
    .map((path) => ({ path: relative(root, path), sha256: view.digest(path), bytes: view.size(path) }));
}

function listNamedFiles({ enforcement }: Declared): string[] {
  return (enforcement?.actions ?? []).flatMap(({ controls }) => controls.flatMap(filesOfControl));
}
