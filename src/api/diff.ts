import { compareSides } from '../diff/compare.js';
import type { DiffOptions, DiffResult } from '../diff/types.js';
import { misuse } from '../errors.js';
import { inspectClone } from '../tree/clone.js';
import { distinctGaps, GapError } from '../tree/gaps.js';
import { isInGit, resolveCommit } from '../tree/git.js';
import { toNativePath } from '../tree/paths.js';
import { openWorkingTree } from '../tree/workspace.js';

export type * from '../diff/types.js';

/** Shows what agents are told differently between two revisions, or by two client versions. It runs no client. */
export async function diff(options: DiffOptions = {}): Promise<DiffResult> {
  if ((options.base ?? options.from ?? options.to) === undefined) {
    throw misuse('say what to compare: --base <revision>, or --from <id@version> --to <id@version>');
  }
  if (options.mergeBase && options.base === undefined) throw misuse('--merge-base needs --base');
  const { workspace } = openWorkingTree(options.dir ?? '.');
  const lacking =
    isInGit(workspace) && (options.base ?? options.head) !== undefined ? inspectClone(workspace.root).gaps() : [];
  try {
    const result = await compareSides(options);
    return { ...result, incomplete: distinctGaps(lacking, result.incomplete) };
  } catch (error) {
    if (!(error instanceof GapError)) throw error;
    const side = (revision: string | undefined) => ({
      revision: revision ?? null,
      commit: revision === undefined ? null : resolveCommit(workspace.root, revision),
    });
    return {
      schema: 'briefed/diff/v1',
      root: toNativePath(workspace.root),
      before: side(options.base ?? options.head),
      after: side(options.head),
      diverged: false,
      clients: [],
      directories: 0,
      changes: [],
      effects: [],
      launches: [],
      compared: false,
      incomplete: distinctGaps(lacking, [error.gap]),
      assumptions: [],
    };
  }
}
