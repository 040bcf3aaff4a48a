import { isIgnored } from '../../briefing/gitignore.js';
import { readText } from '../../briefing/parts.js';
import { ancestors, basename, child, dirname, isInside, relative, resolve } from '../../tree/paths.js';
import type { Workspace } from '../../tree/workspace.js';
import { extensionOf } from './spelling.js';

const MODULE_EXTENSIONS = 'ts tsx mts cts d.ts js jsx mjs cjs vue svelte json py rb rs go java kt php md mdx'.split(
  ' ',
);

const OTHER_EXTENSIONS = 'c h cpp cs swift sh sql css html txt toml yml yaml'.split(' ');

const indexes = new WeakMap<Workspace, TreeIndex>();

/** Every file and directory of a repository, by path and by name. Paths are absolute. */
export class TreeIndex {
  readonly root: string;
  readonly #workspace: Workspace;
  readonly #paths = new Set<string>();
  readonly #byName = new Map<string, string[]>();
  readonly #endings = new Map<string, readonly string[]>();
  #extensions: Map<string, number> | undefined;
  #submodules: string[] | undefined;

  static of(workspace: Workspace): TreeIndex {
    const index = indexes.get(workspace) ?? new TreeIndex(workspace);
    indexes.set(workspace, index);
    return index;
  }

  private constructor(workspace: Workspace) {
    this.#workspace = workspace;
    this.root = workspace.root;
    this.#paths.add(this.root);
    for (const file of workspace.files()) {
      for (let path = file; path !== '/' && !this.#paths.has(path); path = dirname(path)) {
        this.#paths.add(path);
        const name = basename(path);
        const namesakes = this.#byName.get(name);
        if (namesakes) namesakes.push(path);
        else this.#byName.set(name, [path]);
      }
    }
  }

  /** It answers from memory, and so follows no link. */
  has(path: string): boolean {
    return this.#paths.has(path);
  }

  named(name: string): readonly string[] {
    return this.#byName.get(name) ?? [];
  }

  /** The source files and pages that are referred to by this name, without an extension. */
  withStem(stem: string): readonly string[] {
    return MODULE_EXTENSIONS.flatMap((extension) => this.named(`${stem}.${extension}`));
  }

  /** The paths whose last parts are `tail`. */
  endingIn(tail: string): readonly string[] {
    let found = this.#endings.get(tail);
    if (!found) {
      const parts = tail.split('/');
      const counts = parts.map((part) => this.named(part).length);
      const rarest = counts.indexOf(Math.min(...counts));
      const rest = ['', ...parts.slice(rarest + 1)].join('/');
      found = this.named(parts[rarest] as string)
        .map((path) => path + rest)
        .filter((path) => this.has(path) && path.endsWith(`/${tail}`));
      this.#endings.set(tail, found);
    }
    return found;
  }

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
    if (MODULE_EXTENSIONS.includes(extension) || OTHER_EXTENSIONS.includes(extension)) return true;
    if (!this.#extensions) {
      this.#extensions = new Map();
      for (const [name, paths] of this.#byName) {
        const dot = name.lastIndexOf('.');
        const ending = dot > 0 ? name.slice(dot + 1).toLowerCase() : '';
        if (ending) this.#extensions.set(ending, (this.#extensions.get(ending) ?? 0) + paths.length);
      }
    }
    return (this.#extensions.get(extension) ?? 0) >= 2;
  }

  /** The path as the tree spells it, when only the case of its letters or their Unicode form differs. */
  respell(path: string): string | null {
    let found = this.nearest(path);
    for (const part of relative(found, path).split('/')) {
      const folded = part.normalize().toLowerCase();
      const name = this.namesIn(found).find((other) => other.normalize().toLowerCase() === folded);
      if (name === undefined) return null;
      found = child(found, name);
    }
    return found;
  }

  /** True for a path that a clone is not expected to hold: it is ignored, installed, or in a submodule. */
  isBeyondTree(path: string): boolean {
    const { view } = this.#workspace;
    this.#submodules ??= [...readText(view, child(this.root, '.gitmodules')).matchAll(/^\s*path\s*=\s*(.*\S)/gm)].map(
      (match) => resolve(this.root, match[1] as string),
    );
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
    return ancestors(dir).filter((at) => isInside(this.root, at));
  }
}
