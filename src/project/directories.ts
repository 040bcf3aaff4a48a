import { listContextOwners } from '../clients/context-files.js';
import { listInstructionFiles } from '../clients/inventory.js';
import type { ClientChoice } from '../clients/model/loader.js';
import { CLIENT_FOLDERS, governedDirectory, hasBorrowedName } from '../clients/names.js';
import { basename, child, comparePaths, dirname, isInside, relative } from '../tree/paths.js';
import type { Workspace } from '../tree/workspace.js';

const FOREIGN_FOLDER =
  /(?:^|\/)(?:_?vendor(?:ed)?|third[-_]?party|3rdparty|bower_components|site-packages|Pods|testdata|test[-_]data|(?:[\w.]+[-_])?fixtures?|__(?:[a-z]*fixtures?|snapshots|mocks)__|(?:tests?|__tests__|specs?|e2e)\/(?:[^/]+\/)*(?:data|resources|assets|samples|snapshots|golden|cases|scenarios))\//i;

/** True for what lies in a folder of vendored code or test data. `path` is relative to the root. */
export function isForeign(path: string): boolean {
  return FOREIGN_FOLDER.test(path);
}

const CARRIER_FOLDER = /(?:^|\/)(?:\.(?:ruler|rulesync|apm)|\.[\w-]+\/skills\/[^/]+)\//;

/** True for a file that a skill carries or a generator compiles. Nobody launches a client there, whatever its name. */
export function isCarried({ view, root }: Workspace, path: string): boolean {
  const dir = dirname(path);
  const name = relative(root, path);
  return CARRIER_FOLDER.test(name) || (/(?:^|\/)skills\//.test(name) && view.isFile(child(dir, 'SKILL.md')));
}

/**
 * The directories in which a launch can differ from a launch in the one above: the root, and each that holds
 * instructions, skills or a client's settings. Sorted, as absolute paths. `counts` is asked about each such file.
 */
export function listLaunchDirectories(
  workspace: Workspace,
  clients: readonly ClientChoice[],
  counts: (path: string) => boolean,
): string[] {
  const { root } = workspace;
  const found = new Set([root]);
  for (const path of listInstructionFiles(workspace)) {
    if (isInside(root, path) && !hasBorrowedName(path) && !isCarried(workspace, path) && counts(path))
      found.add(governedDirectory(path, root));
  }
  for (const owner of listContextOwners(workspace))
    if (isInside(root, owner) && !isCarried(workspace, child(owner, 'any-file')) && counts(child(owner, 'any-file')))
      found.add(owner);
  const settings = clients.flatMap(({ loader }) => loader.settingsFiles.map(({ path }) => `/${path}`));
  settings.sort((a, b) => b.length - a.length);
  const names = new Set(settings.map(basename));
  for (const path of workspace.files().filter((file) => names.has(basename(file)))) {
    const tail = settings.find((candidate) => path.endsWith(candidate));
    const dir = tail && path.slice(0, -tail.length);
    if (dir && isInside(root, dir) && !CLIENT_FOLDERS.includes(basename(dir)) && counts(path)) found.add(dir);
  }
  return [...found].sort(comparePaths);
}
