import { BriefedError } from '../errors.js';
import { git, splitRecords, tryGit } from '../tree/git.js';
import { isInside } from '../tree/paths.js';

/**
 * How many commits back, along first parents, the trees that are compared lie. Reading every commit would cost
 * several times as much as all the rest of a check. The price is that a file which came and went between two of
 * these is not seen.
 */
const SAMPLES = [0, 1, 2, 3, 4, 6, 8, 16, 32, 64, 128, 256, 512];
/** A thorough look reads each of this many commits, and samples further back. */
const THOROUGH = { commits: 512, samples: [768, 1024, 1536, 2048, 3072, 4096] };
/** A history of at most this many commits is read whole. */
const SHORT_HISTORY = 200;
/** Windows allows a command line of 32,767 characters. */
const MAX_ARGUMENT_CHARACTERS = 16_000;
/** A partial clone would otherwise fetch the objects that it lacks. */
const OFFLINE = ['-c', 'protocol.allow=never', '--literal-pathspecs'];

/** How a path left the tree. */
export interface Departure {
  path: string;
  /** Null when the change is not committed yet. */
  commit: string | null;
}

/** What git remembers. Paths are relative to the root. Each question runs git, so ask about many paths at a time. */
export interface History {
  /** For paths that are not in the tree. A path is `hidden` when a sparse checkout leaves it out. */
  departures(paths: readonly string[]): Map<string, Departure | 'hidden'>;
  /** Where the change moved the path, if git takes it for a rename. It may have moved again since. */
  destination(departure: Departure): string | null;
  /** The text of each file just before a commit, or null where there was no such file. */
  textsBefore(files: readonly Departure[]): (string | null)[];
  /** A sample of the earlier texts of each file, the newest first. */
  earlierTexts(paths: readonly string[]): string[][];
}

export interface HistoryOptions {
  /** Spend more time to miss fewer moves, as a fix or the blame for a change deserves. */
  thorough?: boolean;
}

/** `root` is the view path of a working tree. Without a revision, its uncommitted changes count as the newest. */
export function gitHistory(root: string, revision?: string, { thorough }: HistoryOptions = {}): History {
  const distances = thorough ? [...Array(THOROUGH.commits + 1).keys(), ...THOROUGH.samples] : SAMPLES;
  let line: FirstParents | undefined;
  const firstParents = () => {
    line ??= new FirstParents(root, revision ?? 'HEAD', distances);
    return line;
  };
  const known = new Map<string, Departure | 'hidden' | null>();
  const moves = new Map<string | null, Map<string, string | null>>();
  const movesUnder = ({ path, commit }: Departure) => {
    const all = moves.get(commit) ?? readMoves(root, commit ? [`${commit}^`, commit] : ['HEAD']);
    moves.set(commit, all);
    return [...all].filter(([from]) => isInside(path, from));
  };

  return {
    departures(asked) {
      const paths = asked.filter((path) => !known.has(path));
      for (const path of paths) known.set(path, null);
      for (const path of revision || paths.length === 0 ? [] : keepCommitted(root, paths)) {
        const departure = { path, commit: null };
        known.set(path, movesUnder(departure).length > 0 ? departure : 'hidden');
      }
      const rest = paths.filter((path) => !known.get(path));
      for (const departure of rest.length === 0 ? [] : firstParents().findRemovals(rest))
        known.set(departure.path, departure);
      return new Map(asked.flatMap((path) => [known.get(path) ?? []].flat().map((answer) => [path, answer] as const)));
    },

    destination(departure) {
      const votes = new Map<string, number>();
      const moved = movesUnder(departure);
      for (const [from, to] of moved) {
        const tail = from.slice(departure.path.length);
        const place = to?.endsWith(tail) && to.slice(0, to.length - tail.length);
        if (place) votes.set(place, (votes.get(place) ?? 0) + 1);
      }
      return [...votes].find(([, count]) => count * 2 > moved.length)?.[0] ?? null;
    },

    textsBefore: (files) =>
      readObjects(
        root,
        files.map(({ commit, path }) => `${commit ? `${commit}^` : 'HEAD'}:${path}`),
      ),

    earlierTexts(paths) {
      if (paths.length === 0) return [];
      const commits = firstParents().sample(SAMPLES);
      const texts = readObjects(
        root,
        paths.flatMap((path) => commits.map((commit) => `${commit}:${path}`)),
      );
      return paths.map(() => [...new Set(texts.splice(0, commits.length))].filter((text) => text !== null));
    },
  };
}

/** Every path that a change removes, with its new name if it has one. */
export function readMoves(root: string, compared: readonly string[]): Map<string, string | null> {
  const options = ['-z', '--name-status', '--diff-filter=DR', '--no-ext-diff', '--no-textconv'];
  const compare = (renames: string) => tryGit(root, [...OFFLINE, 'diff', renames, ...options, ...compared, '--']);
  // Only exact renames can be told without the contents, which a partial clone may lack.
  const records = splitRecords(compare('-M') ?? compare('-M100%') ?? '');
  const moves = new Map<string, string | null>();
  for (let at = 0; at < records.length; ) {
    const isRename = records[at++]?.startsWith('R');
    moves.set(records[at++] as string, isRename ? (records[at++] as string) : null);
  }
  return moves;
}

/** A commit and its first parents, the newest first. */
class FirstParents {
  readonly #root: string;
  readonly #commits: string[];
  readonly #distances: readonly number[];
  #coarse: { stops: string[]; removals: Map<string, string> } | undefined;

  constructor(root: string, tip: string, distances: readonly number[]) {
    const most = `--max-count=${(distances.at(-1) as number) + 1}`;
    this.#root = root;
    this.#distances = distances;
    this.#commits = tryGit(root, [...OFFLINE, 'rev-list', '--first-parent', most, tip, '--'])?.match(/\w+/g) ?? [];
  }

  sample(distances: readonly number[]): string[] {
    return [...new Set(distances.flatMap((back) => this.#commits[Math.min(back, this.#commits.length - 1)] ?? []))];
  }

  /** It finds the stretch in which each path went, and then reads only those stretches commit by commit. */
  findRemovals(paths: readonly string[]): Departure[] {
    if (paths.length === 0) return [];
    if (!this.#coarse) {
      const stops = this.#commits.length <= SHORT_HISTORY ? this.#commits : this.sample(this.#distances);
      this.#coarse = { stops, removals: readRemovals(this.#root, pairUp(stops), []) };
    }
    const { stops, removals } = this.#coarse;
    const gone = paths.filter((path) => removals.has(path));
    const ends = new Set(gone.map((path) => removals.get(path)));
    const steps = pairUp(stops)
      .filter(([newer]) => ends.has(newer))
      .flatMap(([newer, older]) =>
        pairUp(this.#commits.slice(this.#commits.indexOf(newer), this.#commits.indexOf(older) + 1)),
      );
    const exact = steps.length > ends.size ? readRemovals(this.#root, steps, gone) : removals;
    return gone.flatMap((path) => (exact.has(path) ? [{ path, commit: exact.get(path) as string }] : []));
  }
}

function pairUp(commits: readonly string[]): [newer: string, older: string][] {
  return commits.slice(1).map((older, at) => [commits[at] as string, older]);
}

/** For each file or directory that is gone from the newer commit of a pair, the first such commit. */
function readRemovals(root: string, pairs: readonly string[][], paths: readonly string[]): Map<string, string> {
  const removals = new Map<string, string>();
  if (pairs.length === 0) return removals;
  const options = ['--stdin', '-r', '-t', '-z', '--name-status', '--no-renames', '--diff-filter=D'];
  const input = pairs.map((pair) => `${pair.join(' ')}\n`).join('');
  const records = splitRecords(
    tryGit(root, [...OFFLINE, 'diff-tree', ...options, '--', ...asArguments(paths)], input) ?? '',
  );
  for (let at = 0, commit = ''; at < records.length; at++) {
    if (records[at] !== 'D') commit = records[at] as string;
    else if (!removals.has(records[++at] as string)) removals.set(records[at] as string, commit);
  }
  return removals;
}

/** Those of the paths that the last commit holds. */
function keepCommitted(root: string, paths: readonly string[]): string[] {
  const listing = tryGit(root, [
    ...OFFLINE,
    'ls-tree',
    '-r',
    '-t',
    '-z',
    '--name-only',
    'HEAD',
    '--',
    ...asArguments(paths),
  ]);
  const committed = new Set(splitRecords(listing ?? ''));
  return paths.filter((path) => committed.has(path));
}

/** Too many paths become none, so that git answers for the whole tree. */
function asArguments(paths: readonly string[]): readonly string[] {
  return paths.join(' ').length > MAX_ARGUMENT_CHARACTERS ? [] : paths;
}

/** The content of each named object, or null for one that is missing. */
function readObjects(root: string, names: readonly string[]): (string | null)[] {
  if (names.length === 0) return [];
  let output: Buffer;
  try {
    output = git(
      root,
      [...OFFLINE, 'cat-file', '--batch'],
      `${names.map((name) => name.replaceAll('\n', ' ')).join('\n')}\n`,
    );
  } catch (error) {
    if (error instanceof BriefedError) return names.map(() => null);
    throw error;
  }
  let at = 0;
  return names.map(() => {
    const end = output.indexOf(10, at);
    const size = /^[0-9a-f]+ [a-z]+ (\d+)$/.exec(output.toString('latin1', at, end))?.[1];
    at = end + 1 + (size === undefined ? 0 : Number(size) + 1);
    return size === undefined ? null : output.toString('utf8', end + 1, at - 1);
  });
}
