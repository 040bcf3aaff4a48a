import { spawnSync } from 'node:child_process';
import { existsSync, lstatSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { readText } from '../clients/model/parts.js';
import { makeScratch, removeTree } from '../storage/scratch.js';
import { diskStore } from '../tree/disk.js';
import { EMPTY_GIT_DIR } from '../tree/layout.js';
import { child, comparePaths, dirname, isInside } from '../tree/paths.js';
import { FileView, MAX_READ_BYTES } from '../tree/view.js';
import { VIRTUAL_HOME, type Workspace } from '../tree/workspace.js';
import { isSystemPath } from './sandbox/bubblewrap.js';
import type { Mount } from './sandbox/types.js';
import type { Selection } from './selection.js';

/** How much of a changed file is kept. */
const MAX_KEPT_BYTES = 4 * 1024 * 1024;

/** A file that a run added, changed or removed. `path` is a view path. */
export interface CopyChange {
  path: string;
  kind: 'added' | 'modified' | 'removed';
  /** What it held afterwards. Null for anything but a regular file. */
  content: Uint8Array | null;
}

/** A disposable copy of the selected files. Each lies at `base` followed by its view path. */
export class Copy {
  readonly base: string = makeScratch();
  readonly #workspace: Workspace;
  readonly #selection: Selection;
  readonly #made = new Set<string>();
  readonly #stamps: Map<string, string>;

  /** Without a sandbox the copy is seen where it lies, so absolute links have to be pointed into it. */
  constructor(workspace: Workspace, selection: Selection, isSandboxed: boolean) {
    this.#workspace = workspace;
    this.#selection = selection;
    try {
      // Before any link exists: a `.git` file can name a folder whose HEAD is a link to one of the user's files.
      for (const dir of selection.gitDirs) this.#writeGitSkeleton(dir);
      for (const path of selection.paths)
        if (!isInside(VIRTUAL_HOME, path)) this.#write(path, this.base + path, isSandboxed ? '' : this.base);
      this.#stamps = this.#stamp();
    } catch (error) {
      this.remove();
      throw error;
    }
  }

  /** Writes the files that a layout gives the user into a run's home directory. */
  fillHome(home: string): void {
    for (const path of this.#selection.paths) {
      if (isInside(VIRTUAL_HOME, path)) this.#write(path, home + path.slice(VIRTUAL_HOME.length), '');
    }
  }

  /** Shows the copy at the workspace's own paths: the repository writable, and what lies outside it read-only. */
  mounts(): Mount[] {
    const { view, root } = this.#workspace;
    const isOutside = (path: string) => !isInside(root, path) && !isInside(VIRTUAL_HOME, path) && !isSystemPath(path);
    const gitDirs = [...this.#selection.gitDirs].filter(isOutside);
    const outside = [...this.#selection.paths].filter(
      (path) => isOutside(path) && !gitDirs.some((dir) => isInside(dir, path)),
    );
    return [
      ...gitDirs.sort(comparePaths).map((at): Mount => ({ kind: 'scratch', from: this.base + at, at })),
      ...outside.sort(comparePaths).map((at): Mount => {
        const target = view.readLink(at);
        if (target !== null) return { kind: 'link', target, at };
        return view.isDir(at) ? { kind: 'dir', at } : { kind: 'read-only', from: this.base + at, at };
      }),
      { kind: 'writable', from: this.base + root, at: root },
    ];
  }

  /** Null while nothing has been written. A file that was written with the bytes it had is not listed. */
  changes(): CopyChange[] | null {
    const now = this.#stamp();
    const touched = [...new Set([...now.keys(), ...this.#stamps.keys()])].filter(
      (path) => now.get(path) !== this.#stamps.get(path),
    );
    if (touched.length === 0) return null;
    const disk = new FileView(diskStore());
    return touched.sort(comparePaths).flatMap((path): CopyChange[] => {
      const isFile = now.has(path) && disk.entryKind(this.base + path) === 'file';
      const content = isFile ? disk.readPart(this.base + path, MAX_KEPT_BYTES) : null;
      if (!this.#stamps.has(path) || !now.has(path))
        return [{ path, kind: now.has(path) ? 'added' : 'removed', content }];
      return isFile && disk.digest(this.base + path) === this.#workspace.view.digest(path)
        ? []
        : [{ path, kind: 'modified', content }];
    });
  }

  remove(): void {
    removeTree(this.base);
  }

  #write(path: string, to: string, linkPrefix: string): void {
    const { view } = this.#workspace;
    const kind = view.entryKind(path);
    this.#makeDir(kind === 'dir' ? to : dirname(to));
    if (kind === 'link') {
      const target = view.readLink(path) ?? '';
      if (!existsSync(to)) symlinkSync(target.startsWith('/') ? linkPrefix + target : target, to);
    } else if (kind === 'special') spawnSync('mkfifo', [to]);
    else if (kind === 'file') {
      // An instruction is read through the view's cache, so that prediction and attribution see the bytes copied.
      const bytes = this.#selection.instructions.has(path) ? view.read(path) : view.readPart(path, MAX_READ_BYTES);
      writeFileSync(to, bytes ?? '', { mode: bytes === null ? 0 : view.isExecutable(path) ? 0o755 : 0o644 });
    }
  }

  /** Writes as much as makes git recognise the same repository. No history, hook, remote or credential is copied. */
  #writeGitSkeleton(dir: string): void {
    const { view } = this.#workspace;
    const to = this.base + dir;
    this.#makeDir(to);
    const layout = readText(view, child(dir, 'config')).match(/^[ \t]*(?:bare|worktree)[ \t]*=.*$/gm);
    if (layout) writeFileSync(`${to}/config`, `[core]\nrepositoryformatversion = 0\n${layout.join('\n')}\n`);
    if (view.isFile(child(dir, 'HEAD'))) writeFileSync(`${to}/HEAD`, EMPTY_GIT_DIR.HEAD);
    for (const name of ['objects', 'refs']) if (view.isDir(child(dir, name))) this.#makeDir(`${to}/${name}`);
    for (const name of ['commondir', 'gitdir', 'info/exclude']) {
      if (view.entryKind(child(dir, name)) === 'file') this.#write(child(dir, name), `${to}/${name}`, '');
    }
  }

  #makeDir(dir: string): void {
    if (!this.#made.has(dir)) mkdirSync(dir, { recursive: true });
    this.#made.add(dir);
  }

  /** A write changes a file's ctime, and no program can set that back. */
  #stamp(): Map<string, string> {
    const disk = diskStore();
    const stamps = new Map<string, string>();
    const pending = [this.#workspace.root];
    for (let dir = pending.pop(); dir !== undefined; dir = pending.pop()) {
      for (const { name, kind } of disk.list(this.base + dir) ?? []) {
        const path = child(dir, name);
        if (kind === 'dir' && name !== '.git') pending.push(path);
        const stats = kind === 'dir' ? undefined : lstatSync(this.base + path, { throwIfNoEntry: false });
        if (stats) stamps.set(path, `${stats.ino} ${stats.size} ${stats.ctimeMs}`);
      }
    }
    return stamps;
  }
}
