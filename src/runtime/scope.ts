import { resolve } from 'node:path';
import { checkDiscoverOptions, discoverInstructions, POSITION_CHECKS } from './discover.js';
import { checkOptions } from './options.js';
import { findSite } from './places.js';
import { loadedEvent, toInstructions } from './trace.js';
import type { DiscoverOptions, Instructions } from './types.js';

/** Where the agent goes. `cwd` is resolved from the scope's own, and a new one clears the target. */
export type ScopeMove = Pick<DiscoverOptions, 'cwd' | 'target'>;

/** `files` and `skipped` hold only what is new or changed, and `digest` covers just those files. */
export interface ScopeUpdate extends Instructions {
  /** The paths that applied before this move and no longer do. */
  left: string[];
}

/** Follows one conversation through a repository, and remembers what it has been given. */
export interface InstructionScope {
  /** All that applies after the last move. Empty before the first. */
  readonly current: Instructions;
  readonly frozen: boolean;
  /** Reads the files afresh, where the agent now is. A move that fails changes nothing. */
  move(to?: ScopeMove): Promise<ScopeUpdate>;
  /** Holds `current` as it is. Until `thaw`, a move only notes the position. */
  freeze(): void;
  thaw(): void;
  /** Forgets what was given, as after a compaction. The next move returns all that applies. */
  reset(): void;
  /** A scope for a sub-agent, which starts here and has been given nothing. That of a frozen scope is frozen too. */
  fork(): InstructionScope;
}

/** Follows one conversation, and returns only the files that are new to it. It takes the options of `discoverInstructions`. Nothing is read before the first move. */
export function createScope(options: DiscoverOptions): InstructionScope {
  checkDiscoverOptions('createScope', options);
  return new Scope({ ...options, root: resolve(options.root), cwd: resolve(options.cwd ?? options.root) }, null, false);
}

type Position = DiscoverOptions & { cwd: string };

class Scope implements InstructionScope {
  #position: Position;
  #current: Instructions | null;
  #frozen: boolean;
  /** By path: the digest of the text that was last given, or the reason that was last given for a skip. */
  readonly #given = new Map<string, string>();
  /** Tool calls run side by side, and each file must go to just one of them. */
  #queue: Promise<unknown> = Promise.resolve();

  constructor(position: Position, current: Instructions | null, frozen: boolean) {
    this.#position = position;
    this.#current = current;
    this.#frozen = frozen;
  }

  get current(): Instructions {
    return this.#current ?? toInstructions([], []);
  }

  get frozen(): boolean {
    return this.#frozen;
  }

  async move(to: ScopeMove = {}): Promise<ScopeUpdate> {
    checkOptions('scope.move', to, POSITION_CHECKS);
    const update = this.#queue.then(() => this.#moveNow(to));
    this.#queue = update.catch(() => {});
    return update;
  }

  freeze(): void {
    this.#frozen = true;
  }

  thaw(): void {
    this.#frozen = false;
  }

  reset(): void {
    this.#given.clear();
  }

  fork(): InstructionScope {
    return new Scope(this.#position, this.#frozen ? this.#current : null, this.#frozen);
  }

  async #moveNow({ cwd, target }: ScopeMove): Promise<ScopeUpdate> {
    const from = this.#position;
    const kept = cwd === undefined ? from.target : null;
    const position = { ...from, cwd: resolve(from.cwd, cwd ?? '.'), target: target === undefined ? kept : target };
    const before = this.current;
    const held = this.#frozen ? this.#current : null;
    if (held) findSite(position);
    const found = held ?? (await discoverInstructions({ ...position, onEvent: undefined }));
    this.#position = position;
    this.#current = found;

    const files = found.files.filter(({ path, digest }) => this.#given.get(path) !== digest);
    const skipped = found.skipped.filter(({ path, reason }) => this.#given.get(path) !== reason);
    for (const { path, reason } of skipped) this.#given.set(path, reason);
    for (const { path, digest } of files) this.#given.set(path, digest);
    const update = toInstructions(files, skipped);
    if (files.length + skipped.length > 0) position.onEvent?.(loadedEvent(update));
    const paths = new Set(found.files.map(({ path }) => path));
    return { ...update, left: before.files.map(({ path }) => path).filter((path) => !paths.has(path)) };
  }
}
