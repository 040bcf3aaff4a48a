// What a repository shows of how agents are used in it.

import { CONCEALED, conceal } from '../../briefing/conceal.js';
import { isSent, type Setting } from '../../briefing/types.js';
import type { ClientChoice } from '../../clients/model/loader.js';
import { isInstructionLike, isSettingsLike } from '../../clients/names.js';
import { MANIFEST_FILE } from '../../manifest/names.js';
import { ALL_WAITING, predict } from '../../predict/predict.js';
import { isForeign } from '../../project/directories.js';
import { planLaunches } from '../../project/launch-plan.js';
import { defineProject } from '../../project/project.js';
import { decodeData } from '../../text/decode.js';
import { child, isInside, relative } from '../../tree/paths.js';
import type { Workspace } from '../../tree/workspace.js';
import { ROOT_CLASS } from '../candidate/terms.js';
import type { ReleaseClass, ReleasePin } from '../store/formats.js';

const MAX_TARGET_BYTES = 16 * 1024;

export interface FoundClient extends ClientChoice {
  /** The values in force of the settings that a manifest may declare. */
  settings: Setting[];
  /** What it loads, or may load, when launched at the root. */
  sources: string[];
  /** How its own file at the root leads to AGENTS.md. */
  bridges: ReleasePin['imports'];
}

export function describeClient(workspace: Workspace, choice: ClientChoice): FoundClient {
  const { sources, settings } = conceal(workspace, predict(workspace, choice, { cwd: workspace.root }));
  const bridges = sources.filter(isSent).flatMap(({ path, real_path, imported_by }) => {
    if (imported_by !== null) return path === 'AGENTS.md' ? { from: imported_by, to: path, bridge: 'at-import' } : [];
    return real_path === 'AGENTS.md' && workspace.view.readLink(child(workspace.root, path))
      ? { from: path, to: real_path, bridge: 'symlink' }
      : [];
  });
  const own = sources.filter(
    (source) =>
      (isSent(source) || source.status === 'conditional') && !source.path.startsWith('../') && !isForeign(source.path),
  );
  return {
    ...choice,
    settings: settings.filter(
      ({ name, value }) => Object.hasOwn(choice.loader.settings, name) && value !== null && value !== CONCEALED,
    ),
    sources: [...new Set(own.map(({ path }) => path))],
    bridges,
  };
}

export function rootClass(workspace: Workspace): ReleaseClass {
  return { ...ROOT_CLASS, target_path: findTarget(workspace, workspace.root, false) };
}

/** A class for each other directory with instructions of its own. The fullest come first: they lose text soonest. */
export function nestedClasses(workspace: Workspace, clients: readonly ClientChoice[], most: number): ReleaseClass[] {
  const { root } = workspace;
  const bytesAt = (cwd: string) =>
    Math.max(
      0,
      ...clients.map((choice) =>
        predict(workspace, choice, { cwd }, { account: [], omitsWaiting: ALL_WAITING }).sources.reduce(
          (sum, { included_bytes }) => sum + included_bytes,
          0,
        ),
      ),
    );
  const taken = new Set([ROOT_CLASS.id]);
  return planLaunches(defineProject(workspace, null, { clients }))
    .directories.map(({ cwd }) => cwd)
    .filter((dir) => dir !== root && !relative(root, dir).includes('\\'))
    .map((dir) => ({ dir, bytes: bytesAt(dir) }))
    .sort((a, b) => b.bytes - a.bytes)
    .slice(0, most)
    .map(({ dir }) => {
      const cwd = relative(root, dir);
      const stem =
        cwd
          .toLowerCase()
          .replace(/[^a-z0-9]+/g, '-')
          .slice(-40)
          .replace(/^-|-$/g, '') || 'folder';
      let id = stem;
      for (let number = 2; taken.has(id); number++) id = `${stem}-${number}`;
      taken.add(id);
      return { id, root: '.', cwd, target_path: findTarget(workspace, dir, true) };
    });
}

/** A short text file that is likely to stay, and holds no secret. */
function findTarget(workspace: Workspace, dir: string, goesDeep: boolean): string | null {
  const { view, root } = workspace;
  const rank = (path: string) =>
    path.split('/').length * 2 - Number(/(?:^|\/)(?:README\.md|package\.json)$/.test(path));
  const isUsable = (path: string) => {
    if (isInstructionLike(path) || isSettingsLike(path) || view.entryKind(path) !== 'file') return false;
    const size = view.size(path);
    return size > 0 && size <= MAX_TARGET_BYTES && !view.read(path)?.includes(0);
  };
  const target = workspace
    .files()
    .filter((path) => isInside(dir, path))
    .map((path) => relative(dir, path))
    .filter(
      (path) =>
        /^[\w/-]+(?:\.\w+)+$/.test(path) &&
        !/secret|credential|\.(?:env|pem|key|svg|ipynb|pdf)$/i.test(path) &&
        (goesDeep || !path.includes('/')),
    )
    .sort((a, b) => rank(a) - rank(b))
    .map((path) => child(dir, path))
    .find(isUsable);
  return target ? relative(root, target) : null;
}

/** The owners whom CODEOWNERS names for the root's instructions, or for everything. */
export function findOwners({ view, root }: Workspace): string[] {
  const bytes = ['.github/CODEOWNERS', 'CODEOWNERS', 'docs/CODEOWNERS']
    .map((path) => view.read(child(root, path)))
    .find(Boolean);
  const rules = decodeData(bytes ?? new Uint8Array())
    .split('\n')
    .map((line) => line.replace(/#.*/, '').trim().split(/\s+/));
  const covering = ['*', '**', '*.md', 'AGENTS.md', '**/AGENTS.md', MANIFEST_FILE];
  return rules.findLast(([pattern = '']) => covering.includes(pattern.replace(/^\//, '')))?.slice(1) ?? [];
}
