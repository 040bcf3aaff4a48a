import { BriefedError, orRefusal } from '../errors.js';
import { once, perKey, perKeyInBulk } from '../memo.js';
import { inspectClone } from '../tree/clone.js';
import { distinctGaps, type Gap, gitFailure, PARTIAL_CLONE } from '../tree/gaps.js';
import { splitRecords, tryGit } from '../tree/git.js';
import { readObjects } from '../tree/objects.js';
import { isInside } from '../tree/paths.js';
import { FirstParents } from './first-parents.js';
import { askAboutPast } from './past-git.js';
import { findLostSymbols } from './stale/symbol-history.js';

/** How many commits back, along first parents, lie the oldest trees. What came and went between two of them is not seen. */
const FAR_SAMPLES = [768, 1024, 1536, 2048, 3072, 4096];

/** The trees whose files are read. */
const SAMPLES = [0, 1, 2, 3, 4, 6, 8, 16, 32, 64, 128, 256, 512, ...FAR_SAMPLES];

/** The trees whose paths are compared. */
const DISTANCES = [...Array(513).keys(), ...FAR_SAMPLES];

/** How a path left the tree. */
export interface Departure {
  path: string;
  /** Null when the change is not committed yet. */
  commit: string | null;
}

/** What git remembers. Paths are relative to the root. Each new question runs git, so ask about many paths at a time. */
export interface History {
  /**
   * For paths that are not in the tree. A path is `hidden` when git still holds it, as it does a submodule. It is
   * quicker with `within`, a shorter list of the paths or their directories.
   */
  departures(paths: readonly string[], within?: readonly string[]): Map<string, Departure | 'hidden'>;
  /**
   * Where the change moved the path, if git takes it for a rename. It may have moved again since. A directory went
   * where most of its files did, or most of those that `counts` takes.
   */
  destination(departure: Departure, counts?: (path: string) => boolean): string | null;
  /** The text of each file just before a commit, or null where there was no such file. */
  textsBefore(files: readonly Departure[]): (string | null)[];
  /** A sample of the earlier texts of each file, the newest first. */
  earlierTexts(paths: readonly string[]): string[][];
  /** The symbols that code once defined, and that none of `files` holds any more. Each comes with the texts that name it. */
  lostSymbols(
    citations: ReadonlyMap<string, readonly string[]>,
    files: () => readonly string[],
  ): Map<string, Departure>;
  /** Whether an answer so far may have missed a commit, because the clone lacks it or its trees. */
  lacksCommits(): boolean;
  /** Whether an answer so far may have missed an earlier text, or a rename that came with an edit. */
  lacksTexts(): boolean;
  gaps(): Gap[];
}

/**
 * `root` is the view path of a working tree, and `revision` the id of a commit. Without a revision, its uncommitted changes count as the newest. `fault`
 * is why git cannot read the repository at all.
 */
export function gitHistory(root: string, revision?: string, fault?: string | null): History {
  const ask = askAboutPast(root);
  const clone = once(() => inspectClone(root, ask));
  const firstParents = once(() => new FirstParents(root, revision ?? 'HEAD', DISTANCES, clone(), ask));
  const known = new Map<string, Departure | 'hidden' | null>();
  const missed = { commits: false, texts: false };
  const noteUnread = () => {
    missed.texts ||= clone().lacksObjects();
  };
  const movesIn = perKey((commit: string | null) => [
    ...readMoves(root, commit ? [`${commit}^`, commit] : ['HEAD'], noteUnread),
  ]);
  const readTexts = perKeyInBulk((names): (string | null)[] => {
    const objects = orRefusal(() => readObjects(root, names));
    const texts = names.map((_, at) => (objects instanceof BriefedError ? null : (objects[at]?.toString() ?? null)));
    const unread = names.filter((_, at) => texts[at] === null);
    // Asked only for the id, git tells a file that never was from one that a partial clone lacks.
    const ids =
      unread.length > 0 ? tryGit(root, ['cat-file', '--batch-check=%(objectname)'], `${unread.join('\n')}\n`) : '';
    if (ids === null || /^[0-9a-f]+$/m.test(ids)) noteUnread();
    return texts;
  });
  const symbols = new Map<string, Departure | undefined>();
  const movesUnder = ({ path, commit }: Departure) => movesIn(commit).filter(([from]) => isInside(path, from));

  return {
    departures(asked, within) {
      const paths = asked.filter((path) => !known.has(path));
      for (const path of paths) known.set(path, null);
      for (const [path, commit] of paths.length === 0 ? [] : firstParents().findRemovals(paths, within)) {
        const departure = { path, commit };
        // What the tip holds has gone from the working tree, or else was never checked out.
        if (commit !== null) known.set(path, departure);
        else if (!revision) known.set(path, movesUnder(departure).length > 0 ? departure : 'hidden');
      }
      missed.commits ||= paths.length > 0 && firstParents().isCutShort;
      return new Map(asked.flatMap((path) => [known.get(path) ?? []].flat().map((answer) => [path, answer] as const)));
    },

    destination(departure, counts = () => true) {
      const votes = new Map<string, number>();
      const moved = movesUnder(departure).filter(([from]) => counts(from));
      for (const [from, to] of moved) {
        const tail = from.slice(departure.path.length);
        const place = to?.endsWith(tail) && to.slice(0, to.length - tail.length);
        if (place) votes.set(place, (votes.get(place) ?? 0) + 1);
      }
      return [...votes].find(([, count]) => count * 2 > moved.length)?.[0] ?? null;
    },

    textsBefore: (files) => readTexts(files.map(({ commit, path }) => `${commit ? `${commit}^` : 'HEAD'}:${path}`)),

    earlierTexts(paths) {
      if (paths.length === 0) return [];
      const commits = firstParents().sample(SAMPLES);
      missed.commits ||= firstParents().isCutShort;
      const texts = readTexts(paths.flatMap((path) => commits.map((commit) => `${commit}:${path}`)));
      return paths.map(() => [...new Set(texts.splice(0, commits.length))].filter((text) => text !== null));
    },

    lostSymbols(citations, files) {
      const landmarks = () => firstParents().landmarks(SAMPLES);
      const fresh = new Map([...citations].filter(([name]) => !symbols.has(name)));
      const lost =
        fresh.size > 0
          ? findLostSymbols({ root, revision, ask, landmarks, onUnread: noteUnread }, fresh, files())
          : null;
      for (const name of fresh.keys()) symbols.set(name, lost?.get(name));
      return new Map(
        [...citations.keys()].flatMap((name) => [symbols.get(name) ?? []].flat().map((one) => [name, one] as const)),
      );
    },
    lacksCommits: () => missed.commits || !!fault,
    lacksTexts: () => missed.texts,
    gaps() {
      if (fault) return [gitFailure(fault)];
      const isPartial = missed.texts || (missed.commits && clone().lacksObjects());
      const gaps = distinctGaps(clone().gaps(), isPartial ? [PARTIAL_CLONE] : []);
      return gaps.length === 0 && missed.commits
        ? [gitFailure('git could not read the history; "git fsck" says more')]
        : gaps;
    },
  };
}

/** Every path that a change removes, with its new name if it has one. */
export function readMoves(
  root: string,
  compared: readonly string[],
  onUnread?: () => void,
): Map<string, string | null> {
  const options = ['-z', '--name-status', '--diff-filter=DR', '--no-ext-diff', '--no-textconv'];
  const compare = (renames: string) => tryGit(root, ['diff', renames, ...options, ...compared, '--']);
  // Only exact renames can be told without the contents, which a partial clone may lack.
  const inexact = compare('-M');
  if (inexact === null) onUnread?.();
  const records = splitRecords(inexact ?? compare('-M100%') ?? '');
  const moves = new Map<string, string | null>();
  for (let at = 0; at < records.length; ) {
    const isRename = records[at++]?.startsWith('R');
    moves.set(records[at++] as string, isRename ? (records[at++] as string) : null);
  }
  return moves;
}
