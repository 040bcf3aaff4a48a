import type { Briefing, Source } from '../briefing/types.js';
import type { ClientChoice } from '../clients/model/loader.js';
import { relative, resolve } from '../tree/paths.js';
import type { Workspace } from '../tree/workspace.js';

const ACCOUNTED_FOR = new Set(['duplicate', 'sent-through-link', 'over-budget', 'too-large']);

/** True when the client gets the text, may get it, or would but for a size limit. */
export function arrives({ status, reason }: Source): boolean {
  return status !== 'skipped' || ACCOUNTED_FOR.has(reason);
}

/** Which real files each client gets in at least one launch. */
export class Reach {
  readonly #workspace: Workspace;
  readonly #files = new Map<ClientChoice, Set<string>>();

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
  }

  add(client: ClientChoice, briefing: Briefing): void {
    const files = this.#files.get(client) ?? new Set();
    for (const source of briefing.sources) if (arrives(source)) files.add(source.real_path);
    this.#files.set(client, files);
  }

  /** The real paths, as absolute ones. */
  of(client: ClientChoice): string[] {
    return [...(this.#files.get(client) ?? [])].map((path) => resolve(this.#workspace.root, path));
  }

  has(client: ClientChoice, path: string): boolean {
    const { view, root } = this.#workspace;
    return this.#files.get(client)?.has(relative(root, view.isFile(path) ? view.realPath(path) : path)) ?? false;
  }

  isEmpty(client: ClientChoice): boolean {
    return !this.#files.get(client)?.size;
  }

  byAny(path: string): boolean {
    return [...this.#files.keys()].some((client) => this.has(client, path));
  }
}
