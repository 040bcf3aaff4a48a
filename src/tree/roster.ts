import type { FileView } from './view.js';

/**
 * A quick list of a repository's files, as absolute paths. It may still hold a file that has been deleted, since to
 * know that takes a look at every one. So confirm with `isThere` what you go on to use.
 */
export interface Roster {
  /** Sorted. */
  all(): readonly string[];
  /** At least those whose path from the root holds a match of `hint`, which must have no anchor. In any order. */
  matching(hint: RegExp): string[];
  /** Whether anything still stands at a listed path, or at a directory of one. It is quicker than a view. */
  confirms(path: string): boolean;
}

export function rosterOf(files: () => readonly string[]): Roster {
  return { all: files, matching: (hint) => files().filter((path) => hint.test(path)), confirms: () => true };
}

export function isThere(view: FileView, path: string): boolean {
  const kind = view.entryKind(path);
  return kind !== 'missing' && kind !== 'dir';
}

/** The files that `accepts` takes, sorted. It is asked only about those that `hint` finds. */
export function findFiles(
  { view, roster }: { view: FileView; roster: Roster },
  hint: RegExp,
  accepts: (path: string) => boolean,
): string[] {
  return roster
    .matching(hint)
    .filter((path) => accepts(path) && isThere(view, path))
    .sort();
}

/** The index of the first of the sorted paths that is not less than `prefix`. */
export function firstFrom(sorted: readonly string[], prefix: string): number {
  let low = 0;
  let high = sorted.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((sorted[middle] as string) < prefix) low = middle + 1;
    else high = middle;
  }
  return low;
}
