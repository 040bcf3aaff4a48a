// Which new instruction file took the text of one that is gone, as when CLAUDE.md becomes AGENTS.md.
import { listInstructionFiles } from '../clients/inventory.js';
import { readText } from '../clients/model/parts.js';
import { governedDirectory } from '../clients/names.js';
import { once, perKey } from '../memo.js';
import { relative, resolve } from '../tree/paths.js';
import type { Workspace } from '../tree/workspace.js';
import type { Pair } from './sides.js';

export type SuccessorOf = (path: string) => string | null;

/** Among more new files than this in one directory, only the same bytes count as a rename. */
const MAX_COMPARED = 50;

/**
 * Paths are from the root. A successor instructs the same directory, and holds at least half of the old file's lines.
 * Git is not asked, since it sees no rename to a name that is not staged.
 */
export function successorFinder({ before, after }: Pair<Workspace>): SuccessorOf {
  const directoryOf = ({ root }: Workspace, path: string) =>
    relative(root, governedDirectory(resolve(root, path), root));
  const created = once(() =>
    listInstructionFiles(after)
      .map((path) => relative(after.root, path))
      .filter((path) => !holds(before, path)),
  );
  const createdIn = perKey((dir: string) => created().filter((path) => directoryOf(after, path) === dir));
  const digestOfNew = perKey((path: string) => digestIn(after, path));

  return perKey((path: string) => {
    const digest = holds(after, path) ? null : digestIn(before, path);
    if (digest === null) return null;
    const candidates = createdIn(directoryOf(before, path));
    const copy = candidates.find((candidate) => digestOfNew(candidate) === digest);
    if (copy !== undefined || candidates.length > MAX_COMPARED) return copy ?? null;
    const lines = [...linesIn(before, path)];
    const [closest] = candidates
      .map((candidate) => ({ candidate, kept: lines.filter(Set.prototype.has, linesIn(after, candidate)).length }))
      .sort((a, b) => b.kept - a.kept);
    return closest && closest.kept * 2 >= Math.max(1, lines.length) ? closest.candidate : null;
  });
}

function holds({ view, root }: Workspace, path: string): boolean {
  return view.isFile(resolve(root, path));
}

function digestIn({ view, root }: Workspace, path: string): string | null {
  return view.digest(resolve(root, path));
}

function linesIn({ view, root }: Workspace, path: string): Set<string> {
  return new Set(readText(view, resolve(root, path)).match(/\S.*/g));
}
