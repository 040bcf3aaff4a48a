import { readText } from '../../clients/model/parts.js';
import { basename, child } from '../../tree/paths.js';
import type { Workspace } from '../../tree/workspace.js';
import type { Runner } from './invocations.js';
import type { TaskFile } from './task-file.js';
import { readTaskFile, TASK_FILE_NAMES } from './task-files.js';
import { TreeIndex } from './tree-index.js';

/** The repository's task files, each parsed when it is first needed. */
export class TaskIndex {
  readonly #workspace: Workspace;
  readonly #files = new Map<string, TaskFile>();

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
  }

  get tree(): TreeIndex {
    return TreeIndex.of(this.#workspace);
  }

  /** The file that a command started in `dir` reads. Only make does not look upward. */
  from(runner: Runner, dir: string): TaskFile | null {
    for (const at of runner === 'make' ? [dir] : this.tree.upFrom(dir)) {
      const path = TASK_FILE_NAMES[runner].map((name) => child(at, name)).find((file) => this.tree.has(file));
      if (path) return this.#read(runner, path);
    }
    return null;
  }

  /** The packages that `--filter` or `--workspace` selects. Null for a selector with a pattern in it. */
  select(written: string): TaskFile[] | null {
    const selector = written.replace(/^\.\/|\/$/g, '');
    if (!/^[\w@][\w@./-]*\w$/.test(selector) || selector.includes('...')) return null;
    const byDirectory = this.tree.endingIn(`${selector}/package.json`).map((path) => this.#read('script', path));
    if (byDirectory.some(({ name }) => name === selector)) return byDirectory;
    // The scope may be left out.
    const byName = this.mentioning('script', `${selector}"`).filter(
      ({ name = '' }) => name === selector || basename(name) === selector,
    );
    return [...new Set([...byName, ...byDirectory])];
  }

  all(runner: Runner): TaskFile[] {
    return this.#paths(runner).map((path) => this.#read(runner, path));
  }

  /** The task files that can have to do with a name. A makefile may get the name from another file. */
  mentioning(runner: Runner, name: string): TaskFile[] {
    const { view } = this.#workspace;
    const paths = this.#paths(runner).filter((path) => runner !== 'script' || readText(view, path).includes(name));
    return paths.map((path) => this.#read(runner, path));
  }

  #paths(runner: Runner): string[] {
    return TASK_FILE_NAMES[runner].flatMap((name) => this.tree.endingIn(name));
  }

  #read(runner: Runner, path: string): TaskFile {
    const file = this.#files.get(path) ?? readTaskFile(this.#workspace.view, runner, path);
    this.#files.set(path, file);
    return file;
  }
}
