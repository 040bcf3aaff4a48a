// What `explain` and `probe` are asked, turned into a workspace, a situation and clients.

import { type ContextState, STATES, TRIGGERS, type Trigger } from '../briefing/types.js';
import { LOADERS } from '../clients/loaders.js';
import type { ClientChoice, Loader, Situation } from '../clients/model/loader.js';
import { chooseClient, type Pins, parseClients } from '../clients/select.js';
import { misuse } from '../errors.js';
import { pinsOf, readManifest } from '../manifest/read.js';
import type { Manifest } from '../manifest/types.js';
import { trueCase } from '../tree/disk.js';
import { ancestors, child, isInside, relative, toViewPath } from '../tree/paths.js';
import { openWorkingTree, type Workspace } from '../tree/workspace.js';
import { listShownClients } from './clients.js';

export interface SituationOptions {
  /** The launch directory. By default, the current one. */
  dir?: string;
  /** `id` or `id@version`, or `all`. By default the manifest's clients, else the main four and any other in use. */
  client?: string | readonly string[];
  /** A file that the agent goes on to touch. A relative path starts at the current directory, or failing that at `dir`. */
  target?: string;
  /** How it touches the target. By default, `read`. */
  trigger?: Trigger;
  /** Whether the user has told the client to trust the folder. By default, true. */
  trusted?: boolean;
  /** Whose context is asked about. By default, `fresh`. The state is reached after the target is touched. */
  state?: ContextState;
}

export interface OpenedSituation {
  workspace: Workspace;
  situation: Situation & { target: string | null };
  choices: ClientChoice[];
  pins: Pins;
  manifest: Manifest | null;
}

/** `among` is what `all` and the default stand for. */
export async function openSituation(
  options: SituationOptions & { home?: boolean },
  among: readonly Loader[] = LOADERS,
): Promise<OpenedSituation> {
  const { client, trigger, trusted = true, state } = options;
  if (state !== undefined && !STATES.includes(state)) throw misuse(`the state must be one of ${STATES.join(', ')}`);
  if (trigger !== undefined && !TRIGGERS.includes(trigger))
    throw misuse(`the trigger must be one of ${TRIGGERS.join(', ')}`);
  if (trigger !== undefined && options.target === undefined)
    throw misuse(`the trigger "${trigger}" needs a file to touch; name one with --target`);
  const { workspace, dir } = openWorkingTree(options.dir ?? '.', { home: options.home });
  const manifest = await readManifest(workspace);
  const pins = pinsOf(manifest);
  const target = options.target === undefined ? null : locateTarget(workspace, dir, options.target);
  const choices =
    client === undefined
      ? listShownClients(workspace, pins)
          .filter((loader) => among.includes(loader))
          .map((loader) => chooseClient(loader, pins))
      : parseClients(client, pins, among);
  return { workspace, situation: { cwd: dir, target, trigger, trusted, state }, choices, pins, manifest };
}

/** Links inside the repository are kept as typed, since a client may treat a path through one differently. */
function locateTarget({ view, root }: Workspace, dir: string, typed: string): string {
  const readings = [toViewPath(typed), toViewPath(typed, dir), trueCase(typed)].map((path) => {
    const top = ancestors(path).findLast((above) => isInside(root, view.realPath(above)));
    return top === undefined
      ? path
      : top === path
        ? view.realPath(top)
        : child(view.realPath(top), relative(top, path));
  });
  const inside = readings.filter((path) => isInside(root, path));
  return (
    inside.find((path) => view.exists(path)) ??
    readings.find((path) => view.exists(path)) ??
    inside[0] ??
    (readings[0] as string)
  );
}
