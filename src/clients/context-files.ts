// What looks like a skill, a sub-agent, a command or a style, whichever client is asked. Observation relies on these
// tests too, so they are wider than what any loader reads. All paths are absolute.
import { perObject } from '../memo.js';
import { escapeRegExp } from '../text/globs.js';
import { ancestors, basename, child, dirname } from '../tree/paths.js';
import type { FileView } from '../tree/view.js';
import { listRecursively } from '../tree/walk.js';
import type { Workspace } from '../tree/workspace.js';
import { CLIENTS } from './facts.js';
import type { FolderKind } from './model/facts.js';
import { readText } from './model/parts.js';
import { RULE_FOLDERS } from './names.js';

export interface ContextFile {
  /** `memory` is any other text in a folder that no client reads. */
  kind: FolderKind | 'memory';
  /** The name that its path gives it. Its frontmatter may give another. */
  name: string;
  path: string;
  /** The folder that holds it, such as `.claude/skills`, and the directory that holds that. */
  folder: string;
  owner: string;
}

/** Each folder that some client reads, with the kind that it holds. */
const READ_FOLDERS = CLIENTS.flatMap(({ contextFolders = {} }) =>
  Object.entries(contextFolders).flatMap(([kind, folders]) =>
    folders.map((folder) => [folder, kind as FolderKind] as const),
  ),
);

const LIKELY_NAMES = {
  skill: 'skill',
  skills: 'skill',
  agent: 'agent',
  subagents: 'agent',
  memories: 'memory',
  rules: 'memory',
} as const;

/** Folders that look right beside a client's own, and that no client reads. Each comes with that client's id. */
const UNREAD_FOLDERS = CLIENTS.flatMap(({ id, knownFolder }) =>
  Object.entries(knownFolder ? LIKELY_NAMES : {}).map(([name, kind]) => ({
    id,
    kind,
    folder: `${knownFolder}/${name}`,
  })),
).filter(
  ({ folder }) =>
    !READ_FOLDERS.some(([read]) => read === folder) && !RULE_FOLDERS.some((rules) => rules.folder === folder),
);

export const CONTEXT_FOLDERS = new Map<string, ContextFile['kind']>([
  ...READ_FOLDERS,
  ...UNREAD_FOLDERS.map(({ folder, kind }) => [folder, kind] as const),
]);

const IN_FOLDER = new RegExp(`/(${[...CONTEXT_FOLDERS.keys()].map(escapeRegExp).join('|')})(?:/|$)`);

/** The folder of skills or their like that holds a path, or is that path. */
export function contextFolderOf(path: string): Pick<ContextFile, 'folder' | 'owner'> | null {
  const found = path.includes('/.') ? IN_FOLDER.exec(path) : null;
  return found && { folder: found[1] as string, owner: path.slice(0, found.index) || '/' };
}

export function nameByPath(path: string): string {
  return /^skill\.md$/i.test(basename(path))
    ? basename(dirname(path))
    : basename(path).replace(/(?:\.agent)?\.\w+$/, '');
}

/** Those in the clients' folders of one directory, through links too. */
export function listContextFilesIn(view: FileView, owner: string): readonly ContextFile[] {
  return view.remember(`context files ${owner}`, () => {
    const names = new Set(view.list(owner).map(({ name }) => name));
    return [...CONTEXT_FOLDERS].flatMap(([folder, kind]) => {
      const top = child(owner, folder);
      const paths = names.has(dirname(folder)) ? listRecursively(view, top, { followLinks: true }) : [];
      const skills = new Set(paths.filter((path) => /\/skill\.md$/i.test(path)).map(dirname));
      const isDefinition = (path: string) => {
        if (/\/(?:readme|agents|claude|license)\.md$/i.test(path)) return false;
        if (kind !== 'skill') return path.endsWith('.md') || (kind === 'agent' && path.endsWith('.toml'));
        if (dirname(path) === top) return path.endsWith('.md') && /^description:/m.test(readText(view, path));
        // A skill that lies in another is a part of that one, unless a client lists it.
        return /\/skill\.md$/i.test(path) && !ancestors(dirname(dirname(path))).some((dir) => skills.has(dir));
      };
      return paths.filter(isDefinition).map((path) => ({ kind, name: nameByPath(path), path, folder, owner }));
    });
  });
}

/** The directories of a repository that have such a folder. */
export const listContextOwners: (workspace: Workspace) => readonly string[] = perObject(({ files, root }) => {
  const owners = files().flatMap((path) => contextFolderOf(path)?.owner ?? []);
  return [...new Set([root, ...owners])].sort();
});

export function listContextFiles(workspace: Workspace): ContextFile[] {
  return listContextOwners(workspace).flatMap((owner) => listContextFilesIn(workspace.view, owner));
}

/** With `client`, only beside that client's own folders. */
export function isUnreadFolder(folder: string, client?: string): boolean {
  return UNREAD_FOLDERS.some((one) => one.folder === folder && (client ?? one.id) === one.id);
}
