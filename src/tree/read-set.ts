// What a computation asked of a view. While another view gives the same answers, the computation has the same result.
import { perKey, perObject } from '../memo.js';
import type { FileView } from './view.js';

export class ReadSet {
  /** The paths whose kind or target was asked for, missing ones included. */
  readonly looked = new Set<string>();
  /** The files whose size or bytes were. */
  readonly read = new Set<string>();
  readonly listed = new Set<string>();
  /** The reads behind results that were remembered. */
  readonly parts = new Set<ReadSet>();
  /** True when the list of all the repository's files was used. */
  listsAllFiles = false;
}

interface Tree {
  root: string;
  view: FileView;
  files(): readonly string[];
}

/** Gives a test of whether `after` answers some reads as `before` did. Each path is compared once. */
export function compareReads(before: Tree, after: Tree): (reads: ReadSet) => boolean {
  if (before.view === after.view || before.root !== after.root) return () => before.root === after.root;
  const sameIn = (ask: (view: FileView, path: string) => unknown) =>
    perKey((path: string) => JSON.stringify(ask(before.view, path)) === JSON.stringify(ask(after.view, path)));
  const looks = sameIn((view, path) => [view.entryKind(path), view.resolve(path), view.readLink(path)]);
  const reads = sameIn((view, path) => [view.digest(path), view.isExecutable(path)]);
  const lists = sameIn((view, path) => view.list(path).map(({ name, kind }) => [name, kind]));
  const listsAll = perKey(
    (_: null) => before.files() === after.files() || before.files().join('\0') === after.files().join('\0'),
  );
  const holds: (set: ReadSet) => boolean = perObject(
    (set) =>
      [...set.read].every(reads) &&
      [...set.looked].every(looks) &&
      [...set.listed].every(lists) &&
      [...set.parts].every(holds) &&
      (!set.listsAllFiles || listsAll(null)),
  );
  return holds;
}
