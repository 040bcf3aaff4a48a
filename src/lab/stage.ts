import { homedir } from 'node:os';
import { BriefedError } from '../errors.js';
import { isInside, toViewPath } from '../tree/paths.js';
import type { Workspace } from '../tree/workspace.js';
import { Copy, type CopyChange } from './copy.js';
import { stageFiles } from './private-files.js';
import { requireSandbox } from './sandbox/sandbox.js';
import type { Sandbox, SandboxChoice } from './sandbox/types.js';
import { type Selection, selectFiles } from './selection.js';

export interface StageOptions {
  /** Paths that runs will need although git may ignore them: launch directories and targets. */
  needed?: readonly string[];
  /** Private files that runs need as they are, such as those of a control. */
  kept?: readonly string[];
  /** False runs clients with no isolation but a copy and an empty home. */
  sandbox?: SandboxChoice;
}

/** What it takes to map the text of a request back to files. */
export type StagedFiles = Pick<Stage, 'workspace' | 'original' | 'selection'>;

/** The files that clients are run on. It makes copies as they are needed; `close` removes them all. */
export class Stage {
  /** The files as clients get them, with stand-ins for private ones. */
  readonly workspace: Workspace;
  /** The files as they are. A stand-in has the length of its file, so byte ranges hold for both. */
  readonly original: Workspace;
  /** For any text of a run that is kept or shown. */
  readonly scrub: (text: string) => string;
  readonly selection: Selection;
  readonly sandbox: Sandbox | null;
  /** The time spent so far on making and removing copies, and how many were made. */
  readonly copying = { milliseconds: 0, copies: 0 };
  readonly #open = new Set<Copy>();
  #shared: Copy | undefined;
  #isSharingSafe = true;

  constructor(workspace: Workspace, options: StageOptions = {}) {
    if (isInside(workspace.root, toViewPath(homedir()))) {
      throw new BriefedError(
        'bad-directory',
        `${workspace.root} holds your home directory, which is never shown to a client; name a project that has its own .git`,
      );
    }
    if (process.platform === 'win32')
      throw new BriefedError(
        'no-sandbox',
        'clients cannot be run on Windows itself; use WSL, with bubblewrap or a container',
      );
    this.original = workspace;
    this.sandbox = requireSandbox(options.sandbox);
    this.selection = this.#timed(() => selectFiles(workspace, options.needed ?? []));
    const staged = this.#timed(() => stageFiles(workspace, this.selection, options));
    this.workspace = staged.workspace;
    this.scrub = staged.scrub;
  }

  /**
   * Runs a task on a copy that no earlier task has changed. Tasks that are not expected to write share one copy.
   * If one writes all the same, none can know who did or who saw it, so each is run again on a copy of its own.
   */
  async withCopy<Result>(
    mayShare: boolean,
    task: (copy: Copy) => Promise<Result>,
  ): Promise<{ result: Result; changes: CopyChange[] }> {
    if (mayShare && this.#isSharingSafe) {
      this.#shared ??= this.#makeCopy();
      const result = await task(this.#shared);
      if (this.#shared.changes() === null) return { result, changes: [] };
      this.#isSharingSafe = false;
    }
    const copy = this.#makeCopy();
    try {
      return { result: await task(copy), changes: copy.changes() ?? [] };
    } finally {
      this.#open.delete(copy);
      this.#timed(() => copy.remove());
    }
  }

  close(): void {
    for (const copy of this.#open) this.#timed(() => copy.remove());
    this.#open.clear();
  }

  #makeCopy(): Copy {
    const copy = this.#timed(() => new Copy(this.workspace, this.selection, this.sandbox !== null));
    this.copying.copies++;
    this.#open.add(copy);
    return copy;
  }

  #timed<Result>(work: () => Result): Result {
    const started = performance.now();
    const result = work();
    this.copying.milliseconds += Math.round(performance.now() - started);
    return result;
  }
}

/** Runs a task with a stage, and removes its copies however the task ends. */
export async function withStage<Result>(
  workspace: Workspace,
  options: StageOptions,
  task: (stage: Stage) => Promise<Result>,
): Promise<Result> {
  const stage = new Stage(workspace, options);
  try {
    return await task(stage);
  } finally {
    stage.close();
  }
}
