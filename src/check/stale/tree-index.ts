import { perKey, perObject } from '../../memo.js';
import { isIgnored } from '../../tree/gitignore.js';
import { basename, chain, child, dirname, isInside, relative, resolve } from '../../tree/paths.js';
import type { DirEntry } from '../../tree/store.js';
import { declaredSubmodules } from '../../tree/submodules.js';
import type { Workspace } from '../../tree/workspace.js';
import { extensionOf } from './spelling.js';

const MODULE_EXTENSIONS = 'ts tsx mts cts d.ts js jsx mjs cjs vue svelte json py rb rs go java kt php md mdx'.split(
  ' ',
);

const KNOWN_EXTENSIONS = [...MODULE_EXTENSIONS, ...'c h cpp cs swift sh sql css html txt toml yml yaml'.split(' ')];

/** A directory's names by their composed form in lower case. The first of several stands for them. */
const foldedNames = perObject(
  (listing: readonly DirEntry[]) =>
    new Map(listing.toReversed().map(({ name }) => [name.normalize().toLowerCase(), name])),
);

/** Trees that differ only in their texts share one list of files, and so one index. */
const indexByName = perObject((files: readonly string[]) =>
  perKey((root: string) => {
    const byName = new Map<string, string[]>();
    const dirs = new Set([root, '']);
    let lastDir = '';
    const add = (path: string) => {
      const slash = path.lastIndexOf('/');
      const name = path.slice(slash + 1);
      const namesakes = byName.get(name);
      if (namesakes) namesakes.push(path);
      else byName.set(name, [path]);
      const dir = path.slice(0, slash);
      if (dir === lastDir) return;
      if (!dirs.has(dir) && dirs.add(dir)) add(dir);
      lastDir = dir;
    };
    files.forEach(add);
    return byName;
  }),
);

const ownExtensions = perObject((files: readonly string[]) => {
  const seen = new Set<string>();
  const found = files.flatMap((path) => (/\.\w{1,10}$/.test(path) ? extensionOf(path) : []));
  return new Set(found.filter((extension) => seen.has(extension) || !seen.add(extension)));
});

/** Every file and directory of a repository, by path and by name. Paths are absolute. */
export class TreeIndex {
  static readonly of: (workspace: Workspace) => TreeIndex = perObject((workspace) => new TreeIndex(workspace));

  readonly root: string;
  readonly #workspace: Workspace;
  readonly #byName: ReadonlyMap<string, readonly string[]>;
  readonly #namesakes = perKey((name: string) => new Set(this.#byName.get(name)));
  #submodules: string[] | undefined;

  private constructor(workspace: Workspace) {
    this.#workspace = workspace;
    this.root = workspace.root;
    this.#byName = indexByName(workspace.files())(this.root);
  }

  /** No link is followed. */
  has(path: string): boolean {
    return path === this.root || this.#namesakes(basename(path)).has(path);
  }

  /** The directories from which a relative path leads to something. */
  holding(dirs: readonly string[], path: string): string[] {
    if (/(?:^|\/)\.{0,2}(?:\/|$)/.test(path)) return dirs.filter((dir) => this.has(resolve(dir, path)));
    return this.#byName.has(basename(path)) ? dirs.filter((dir) => this.has(child(dir, path))) : [];
  }

  named(name: string): readonly string[] {
    return this.#byName.get(name) ?? [];
  }

  /** The source files and pages that are referred to by this name, without an extension. */
  withStem(stem: string): readonly string[] {
    return MODULE_EXTENSIONS.flatMap((extension) => this.named(`${stem}.${extension}`));
  }

  /** The paths whose last parts are `tail`. */
  readonly endingIn: (tail: string) => readonly string[] = perKey((tail) => {
    if (!this.#byName.has(basename(tail))) return [];
    const parts = tail.split('/');
    const counts = parts.map((part) => this.#byName.get(part)?.length ?? 0);
    const rarest = counts.indexOf(Math.min(...counts));
    const rest = ['', ...parts.slice(rarest + 1)].join('/');
    const guesses = (this.#byName.get(parts[rarest] as string) ?? []).map((path) => path + rest);
    return guesses.filter((path) => path.endsWith(`/${tail}`) && this.has(path));
  });

  /** The deepest directory on the way to a path that is there. */
  nearest(path: string): string {
    let dir = dirname(path);
    while (dir !== '/' && !this.has(dir)) dir = dirname(dir);
    return dir;
  }

  namesIn(dir: string): string[] {
    return this.#workspace.view.list(dir).map(({ name }) => name);
  }

  /** True for an extension that is well known, or that several files of the repository have. */
  usesExtension(extension: string): boolean {
    return (
      KNOWN_EXTENSIONS.includes(extension) ||
      (extension !== '' && ownExtensions(this.#workspace.files()).has(extension))
    );
  }

  /** The path as the tree spells it, when only the case of its letters or their Unicode form differs. */
  respell(path: string): string | null {
    let found = this.nearest(path);
    for (const part of relative(found, path).split('/')) {
      const folded = part.normalize().toLowerCase();
      const name = foldedNames(this.#workspace.view.list(found)).get(folded);
      if (name === undefined) return null;
      found = child(found, name);
    }
    return found;
  }

  /** True for a path that a clone is not expected to hold: it is ignored, installed, or in a submodule. */
  isBeyondTree(path: string): boolean {
    const { view } = this.#workspace;
    this.#submodules ??= declaredSubmodules(view, this.root).map((name) => resolve(this.root, name));
    return (
      /(?:^|\/)(?:node_modules|\.git|\.?venv|__pycache__)(?:\/|$)/.test(relative(this.root, path)) ||
      this.#submodules.some((dir) => isInside(dir, path)) ||
      (view.entryKind(this.nearest(path)) === 'link' && !isInside(this.root, view.realPath(path))) ||
      isIgnored(view, this.root, path) ||
      (!extensionOf(path) && isIgnored(view, this.root, child(path, '_')))
    );
  }

  /** `dir` and the directories above it, as far as the root. */
  upFrom(dir: string): string[] {
    return chain(this.root, dir).reverse();
  }
}
