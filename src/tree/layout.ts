import { fileNode, type IndexNode, indexStore } from './memory.js';
import { basename, resolve } from './paths.js';
import { VIRTUAL_HOME, VIRTUAL_ROOT, virtualWorkspace, type Workspace } from './workspace.js';

export type LayoutEntry =
  string | Uint8Array | { link: string } | { dir: true } | { text: string; executable: boolean } | { base64: string };

/** A repository written as data. Paths are relative to its root, and `../x` lies above it. */
export interface Layout {
  tree: Record<string, LayoutEntry>;
  /** The directories that are git repositories. By default, the root. */
  git?: readonly string[];
  /** Linked worktrees: each key is a worktree of the repository that its value names. */
  worktrees?: Record<string, string>;
  /** The user's own files, relative to the home directory. */
  home?: Record<string, LayoutEntry>;
  /** The user's environment. */
  env?: Record<string, string>;
}

/** The least that git accepts as a repository, relative to its git directory. */
export const EMPTY_GIT_DIR = {
  HEAD: 'ref: refs/heads/main\n',
  objects: { dir: true },
  refs: { dir: true },
} as const satisfies Record<string, LayoutEntry>;

export function layoutWorkspace(layout: Layout, root: string = VIRTUAL_ROOT): Workspace {
  const workspace = virtualWorkspace(indexStore(layoutNodes(layout, root, VIRTUAL_HOME)), root);
  return { ...workspace, home: layout.home ? VIRTUAL_HOME : null, env: layout.env ?? {} };
}

/** Every node of a layout by absolute path, with the files that make its git directories valid. */
export function layoutNodes(layout: Layout, root: string, home: string): [string, IndexNode][] {
  const under = (dir: string, entries: Record<string, LayoutEntry>) =>
    Object.entries(entries).map(([path, entry]): [string, IndexNode] => [resolve(dir, path), toNode(entry)]);

  const worktrees = Object.entries(layout.worktrees ?? {}).flatMap(([path, owner]) => {
    const checkout = resolve(root, path);
    const gitDir = resolve(root, `${owner}/.git/worktrees/${basename(checkout)}`);
    return [
      ...under(checkout, { '.git': `gitdir: ${gitDir}\n` }),
      ...under(gitDir, { HEAD: 'ref: refs/heads/linked\n', commondir: '../..\n', gitdir: `${checkout}/.git\n` }),
    ];
  });
  return [
    [root, { kind: 'dir' }],
    ...(layout.git ?? ['.']).flatMap((dir) => under(resolve(root, `${dir}/.git`), EMPTY_GIT_DIR)),
    ...worktrees,
    ...under(root, layout.tree),
    ...under(home, layout.home ?? {}),
  ];
}

function toNode(entry: LayoutEntry): IndexNode {
  if (typeof entry === 'string') return fileNode(Buffer.from(entry));
  if (entry instanceof Uint8Array) return fileNode(entry);
  if ('link' in entry) return { kind: 'link', target: () => entry.link };
  if ('base64' in entry) return fileNode(Buffer.from(entry.base64, 'base64'));
  return 'dir' in entry ? { kind: 'dir' } : fileNode(Buffer.from(entry.text), entry.executable);
}
