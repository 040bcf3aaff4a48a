// Chooses what a client's copy of a repository holds. It goes by names and text alone, never by a loader model.

import { listContextFiles, listContextFilesIn } from '../clients/context-files.js';
import { listClientFiles, listInstructionFiles } from '../clients/inventory.js';
import { readText } from '../clients/model/parts.js';
import { isInstructionLike, isSettingsLike } from '../clients/names.js';
import { BriefedError } from '../errors.js';
import { ancestors, basename, child, dirname, isInside, resolve, toNativePath } from '../tree/paths.js';
import type { FileView } from '../tree/view.js';
import { findUp, listRecursively } from '../tree/walk.js';
import { openWorkingTree, VIRTUAL_HOME, VIRTUAL_ROOT, type Workspace } from '../tree/workspace.js';
import { pathsInProse, wordsInSettings } from './mentions.js';

/** The most paths that are copied. */
const MAX_COPIED_PATHS = 500_000;
/** A larger file is copied only when it may be an instruction, or is the target. */
const MAX_COPIED_FILE_BYTES = 16 * 1024 * 1024;
/** A larger file is not searched for the paths that it names. */
const MAX_SEARCHED_BYTES = 8 * 1024 * 1024;
const PROSE = /\.(?:md|mdc|markdown|txt)$/i;
/** A plugin or a setting can bring these from any folder. */
const DEFINITION = /\/SKILL\.md$|\/(?:skills|agents?|droids|commands|output-styles)\/.*\.(?:md|toml)$/;
const USUALLY_IGNORED = /^(?:node_modules|\.venv|\.env(?:\..*)?)$/;
const ROOT_MARKERS = ['.hg', '.jj', '.sl', '.svn'];

export interface Selection {
  /** Entries to copy as they are, by paths that hold no link above their last part. A directory is copied empty. */
  paths: Set<string>;
  /** The `.git` directories, of which only a skeleton is made. */
  gitDirs: Set<string>;
  /** The real paths of the instruction-like files, and of all that they link to or name. */
  instructions: Set<string>;
  /** The files that may define a skill, a sub-agent, a command or a style, as a client would spell them. */
  definitions: Set<string>;
}

/** `needed` are further paths that must be there, such as the launch directory and the target. */
export function selectFiles(workspace: Workspace, needed: readonly string[]): Selection {
  const { root } = workspace;
  const selector = new Selector(workspace);
  // A tree that is not on disk has no secrets around it, so it is taken whole, with the user's files it describes.
  selector.addTree(root === VIRTUAL_ROOT ? '/' : root);
  return selectInstructions(workspace, needed, selector);
}

/** Like `selectFiles`, without the ordinary files. */
export function selectInstructions(
  workspace: Workspace,
  needed: readonly string[],
  selector = new Selector(workspace),
): Selection {
  const { view, root } = workspace;
  const searchDirs = [...new Set([root, ...needed].flatMap(ancestors))];
  for (const dir of searchDirs) {
    selector.addGit(dir);
    for (const marker of ROOT_MARKERS) selector.add(child(dir, marker));
  }
  const personal =
    workspace.home === VIRTUAL_HOME
      ? listRecursively(view, VIRTUAL_HOME, { followLinks: false }).filter((path) => PROSE.test(path))
      : [];
  const nearby = searchDirs.flatMap((dir) => listClientFiles(view, dir));
  for (const path of [
    ...listInstructionFiles(workspace),
    ...workspace.files().filter(isSettingsLike),
    ...nearby,
    ...personal,
  ]) {
    selector.addInstruction(path, searchDirs);
  }
  for (const path of needed) selector.add(path);
  // No client looks for skills above a git root.
  const owners = searchDirs.filter((dir) => isInside(findUp(view, root, ['.git']) ?? '/', dir));
  if (workspace.home === VIRTUAL_HOME) owners.push(VIRTUAL_HOME);
  for (const { path } of [...owners.flatMap((dir) => listContextFilesIn(view, dir)), ...listContextFiles(workspace)]) {
    selector.add(path);
    selector.selection.definitions.add(path);
  }
  for (const path of selector.selection.paths)
    if (DEFINITION.test(path) && view.isFile(path)) selector.selection.definitions.add(path);
  return selector.selection;
}

class Selector {
  readonly selection: Selection = {
    paths: new Set(),
    gitDirs: new Set(),
    instructions: new Set(),
    definitions: new Set(),
  };
  readonly #workspace: Workspace;
  readonly #view: FileView;
  readonly #searched = new Set<string>();
  readonly #followed = new Set<string>();

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
    this.#view = workspace.view;
  }

  /** Adds all that git does not ignore. Where git cannot say, adds all but dependencies and `.env` files. */
  addTree(top: string): void {
    const { root } = this.#workspace;
    const pending = [{ dir: top, ignored: this.#workspace.ignored() }];
    for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
      const { dir } = next;
      const entries = this.#view.scan(dir);
      // Git says nothing of what lies in a submodule or an inner repository, so each is asked for itself.
      const isInner = root !== VIRTUAL_ROOT && dir !== root && entries.some(({ name }) => name === '.git');
      const ignored = isInner ? openWorkingTree(toNativePath(dir)).workspace.ignored() : next.ignored;
      if (dir !== '/') this.#keep(dir);
      for (const { name, kind } of entries) {
        const path = child(dir, name);
        if (name === '.git') this.addGit(dir);
        else if (ignored ? ignored.has(path) : USUALLY_IGNORED.test(name)) continue;
        else if (kind === 'dir') pending.push({ dir: path, ignored });
        else if (kind === 'link' || (kind === 'file' && this.#view.size(path) <= MAX_COPIED_FILE_BYTES))
          this.#keep(path);
      }
    }
  }

  /** A `.git` directory, or a `.git` file with the directories that it leads to. */
  addGit(dir: string): void {
    const view = this.#view;
    const marker = child(dir, '.git');
    if (view.entryKind(marker) !== 'dir') this.add(marker);
    const pointer = /^gitdir: *(.+?)\s*$/m.exec(readText(view, marker))?.[1];
    const gitDir = pointer === undefined ? marker : resolve(dir, pointer);
    const common = readText(view, child(gitDir, 'commondir')).trim();
    for (const path of [gitDir, resolve(gitDir, common)])
      if (view.isDir(path)) this.selection.gitDirs.add(view.realPath(path));
  }

  /** Adds a path, with every link on the way to what it leads to. */
  add(path: string): void {
    const view = this.#view;
    for (const step of ancestors(path).reverse().slice(1)) {
      const kind = view.entryKind(step);
      if (kind === 'missing' || kind === 'denied') return;
      const parent = view.realPath(dirname(step));
      const entry = child(parent, basename(step));
      if (kind !== 'dir' || step === path) this.#keep(entry);
      if (kind === 'link' && !this.#followed.has(entry)) {
        this.#followed.add(entry);
        this.add(resolve(parent, view.readLink(entry) ?? ''));
      }
    }
  }

  /** An instruction or settings file, and then all that it names. Settings may name files in any of `searchDirs`. */
  addInstruction(first: string, searchDirs: readonly string[]): void {
    const view = this.#view;
    const pending = [first];
    for (let path = pending.pop(); path !== undefined; path = pending.pop()) {
      if (view.entryKind(path) === 'missing') continue;
      this.add(path);
      // Known by its real directory, so that a link to a folder above cannot make the spellings endless.
      const key = child(view.realPath(dirname(path)), basename(path));
      if (this.#searched.has(key) || !view.isFile(path)) continue;
      this.#searched.add(key);
      const dirs = [...new Set([dirname(path), dirname(view.realPath(path))])];
      const text = view.size(path) > MAX_SEARCHED_BYTES ? '' : readText(view, path);
      if (isSettingsLike(path)) {
        pending.push(...this.#namedInSettings(text, [...dirs, ...searchDirs]));
        continue;
      }
      this.selection.instructions.add(view.realPath(path));
      for (const written of pathsInProse(text))
        pending.push(...dirs.map((dir) => resolve(dir, written)).filter((found) => !view.isDir(found)));
    }
  }

  /** A setting can give any file the role of instructions. Of what git ignores, only prose is taken for that. */
  #namedInSettings(text: string, dirs: readonly string[]): string[] {
    const view = this.#view;
    const words = wordsInSettings(text);
    const named = words
      .flatMap((word) => dirs.map((dir) => resolve(dir, word.replace(/\/[^/]*[*{].*$/, ''))))
      .filter((path) => view.exists(path));
    const isFolderOfItsOwn = (path: string) => view.isDir(path) && !dirs.includes(path);
    for (const path of named) if (/marker/i.test(text) && !dirs.includes(path)) this.add(path);
    const inFolders = named
      .filter(isFolderOfItsOwn)
      .flatMap((dir) => view.list(dir).map(({ name }) => child(dir, name)));
    const names = new Set(words.map(basename).filter((name) => PROSE.test(name)));
    return [
      ...named.filter((path) => PROSE.test(path)),
      ...inFolders.filter(
        (path) => isInstructionLike(path) || (PROSE.test(path) && isInside(this.#workspace.root, path)),
      ),
      ...(names.size > 0 ? this.#workspace.files().filter((path) => names.has(basename(path))) : []),
    ];
  }

  #keep(path: string): void {
    if (this.selection.paths.add(path).size <= MAX_COPIED_PATHS) return;
    throw new BriefedError(
      'repository-too-large',
      `${this.#workspace.root} has more than ${MAX_COPIED_PATHS} files, which is the most that briefed copies for a client`,
    );
  }
}
