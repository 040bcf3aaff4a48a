import { clientsInUse } from '../clients/in-use.js';
import { LOADERS } from '../clients/loaders.js';
import type { ClientChoice, Loader } from '../clients/model/loader.js';
import { governedDirectory } from '../clients/names.js';
import { chooseClient, type Pins, parseClients, requireLoader } from '../clients/select.js';
import { pinsOf } from '../manifest/read.js';
import type { Manifest } from '../manifest/types.js';
import type { Workspace } from '../tree/workspace.js';
import { isCarried } from './directories.js';
import type { Scope } from './scope.js';

/** Clients as `--client` takes them, or already chosen. */
export type AskedClients = string | readonly string[] | readonly ClientChoice[];

/** The clients asked for, else the manifest's, else those that the repository evidently uses. */
export function selectClients(
  workspace: Workspace,
  scope: Scope,
  manifest: Manifest | null,
  asked?: AskedClients,
): readonly ClientChoice[] {
  if (isChosen(asked)) return asked;
  const pins = pinsOf(manifest);
  if (asked !== undefined) return parseClients(asked, pins);
  const pinned = Object.keys(pins).map(requireLoader);
  return (pinned.length > 0 ? pinned : findEvident(workspace, scope)).map((loader) => chooseClient(loader, pins));
}

/** For `explain` and `probe`, where a client that the repository has no file for may still be the one in question. */
export function listShownClients(workspace: Workspace, pins: Pins): Loader[] {
  const pinned = LOADERS.filter(({ id }) => id in pins);
  const always = LOADERS.filter(({ isAlwaysShown }) => isAlwaysShown);
  return pinned.length > 0 ? pinned : [...new Set([...always, ...clientsInUse(workspace)])];
}

/** `claude.md` shows the wish for a client as well as `CLAUDE.md` does. */
function findEvident(workspace: Workspace, scope: Scope): Loader[] {
  const inUse = clientsInUse(workspace, (path) => scope.owns(path) && !isCarried(workspace, path));
  const names = new Set(
    scope.files.map((path) => path.slice(governedDirectory(path, workspace.root).length + 1).toLowerCase()),
  );
  return LOADERS.filter(
    (loader) => inUse.includes(loader) || loader.markers.some((marker) => names.has(marker.toLowerCase())),
  );
}

function isChosen(clients: AskedClients | undefined): clients is readonly ClientChoice[] {
  return Array.isArray(clients) && clients.every((client) => typeof client !== 'string');
}
