// The part of a release that is no instruction file: skills with all that they bundle, sub-agents, prompts and programs.
import { isProgram } from '../../briefing/context.js';
import { isUnreadFolder, listContextFiles } from '../../clients/context-files.js';
import { isForeign } from '../../project/directories.js';
import type { Launches } from '../../project/launches.js';
import { basename, child, dirname, isInside, relative, resolve, startingWith } from '../../tree/paths.js';
import { followLinks } from '../../tree/walk.js';
import type { ReleaseFile } from '../store/formats.js';

type Role = NonNullable<ReleaseFile['context']>;

/** By path from the root. Links are listed themselves, and so is each file that they lead to. */
export function listContextRoles({ workspace, launches }: Launches): Map<string, Role> {
  const { view, root } = workspace;
  const named = listContextFiles(workspace).filter(
    ({ folder, owner }) => !isUnreadFolder(folder) && !isForeign(`${relative(root, owner)}/`),
  );
  const [definitions, inputs] = [new Set(named.map(({ path }) => path)), new Set<string>()];
  for (const item of launches.flatMap(({ briefing }) => briefing.context ?? [])) {
    if (item.reason === 'folder-not-read' || item.reason === 'plugin-part' || item.reason === 'undocumented') continue;
    if (item.key === null) definitions.add(resolve(root, item.path));
    for (const input of item.inputs ?? []) (isProgram(item) ? inputs : definitions).add(resolve(root, input));
  }
  const skills = new Set(
    [...definitions].flatMap((path) => (/^skill\.md$/i.test(basename(path)) ? view.realPath(dirname(path)) : [])),
  );
  for (const dir of skills)
    if (dir !== root) for (const path of startingWith(workspace.files(), `${dir}/`)) definitions.add(path);

  const roles = new Map<string, Role>();
  for (const [role, paths] of [
    ['definition', definitions],
    ['input', inputs],
  ] as const) {
    for (const path of [...paths].flatMap((one) => followLinks(view, one)))
      if (isInside(root, path) && !isInside(child(root, '.git'), path)) roles.set(relative(root, path), role);
  }
  return roles;
}
