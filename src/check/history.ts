import { BriefedError } from '../errors.js';
import { git, splitRecords, tryGit } from '../tree/git.js';
import { ancestors, isInside } from '../tree/paths.js';

/** The log is read this far back from the newest commit: by days or by commits, whichever reaches further. */
export const HISTORY_WINDOW = { days: 365, commits: 300 } as const;

const SAMPLES = [0, 1, 2, 4, 8, 16, 32, 64, 128, 256, 512];

/** A partial clone would otherwise fetch the objects that it lacks. */
const OFFLINE = ['-c', 'protocol.allow=never'];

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
  /** A few earlier texts of each file, the newest first. It is a sample, taken at growing distances. */
  earlierTexts(paths: readonly string[]): string[][];
}

/** `root` is the view path of a working tree. Without a revision, its uncommitted changes count as the newest. */
export function gitHistory(root: string, revision?: string): History {
  const tip = revision ?? 'HEAD';
  const moves = new Map<string | null, Map<string, string | null>>();
  const movesOf = (commit: string | null) => {
    const found = moves.get(commit) ?? readMoves(root, commit ? [`${commit}^`, commit] : ['HEAD']);
    moves.set(commit, found);
    return found;
  };
  const movesUnder = ({ path, commit }: Departure) => [...movesOf(commit)].filter(([from]) => isInside(path, from));

  return {
    departures(paths) {
      const found = new Map<string, Departure | 'hidden'>();
      if (paths.length === 0) return found;
      const names = [tip, `${tip}~${HISTORY_WINDOW.commits}`, ...paths.map((path) => `${tip}:${path}`)];
      const [newest, oldest, ...committed] = readObjects(root, names);
      if (!newest) return found;
      for (const path of paths.filter((_, at) => committed[at] != null)) {
        const departure = { path, commit: null };
        found.set(path, !revision && movesUnder(departure).length > 0 ? departure : 'hidden');
      }
      const since = oldest ? Math.min(timeOf(oldest), timeOf(newest) - HISTORY_WINDOW.days * 86_400) : 0;
      const wanted = new Set(paths.filter((path) => !found.has(path)));
      for (const departure of readRemovals(root, tip, since, wanted)) found.set(departure.path, departure);
      return found;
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
      const texts = readObjects(
        root,
        paths.flatMap((path) => SAMPLES.map((back) => `${tip}~${back}:${path}`)),
      );
      return paths.map(() => [...new Set(texts.splice(0, SAMPLES.length))].filter((text) => text !== null));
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

/** The newest commit on the first-parent line that removed each path, or a file in it. */
function* readRemovals(root: string, tip: string, since: number, wanted: Set<string>): Iterable<Departure> {
  if (wanted.size === 0) return;
  const walk = ['--stdin', '--first-parent', '-m', ...(since > 0 ? [`--max-age=${since}`] : [])];
  const print = ['-z', '--format=/%H', '--name-only', '--no-renames', '--diff-filter=D', '--no-show-signature'];
  const args = [...OFFLINE, '-c', 'log.follow=false', '--literal-pathspecs', 'log', ...walk, ...print];
  let commit = '';
  for (const record of splitRecords(tryGit(root, args, `${tip}\n--\n${[...wanted].join('\n')}\n`) ?? '')) {
    if (record.startsWith('/')) commit = record.slice(1);
    else {
      for (const path of ancestors(`/${record.replace(/^\n/, '')}`).map((at) => at.slice(1))) {
        if (wanted.delete(path)) yield { path, commit };
      }
    }
  }
}

/** The content of each named object, or null for one that is missing. */
function readObjects(root: string, names: readonly string[]): (string | null)[] {
  if (names.length === 0) return [];
  let output: Buffer;
  try {
    output = git(root, [...OFFLINE, 'cat-file', '--batch'], `${names.join('\n')}\n`);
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

function timeOf(commit: string): number {
  return Number(/^committer .* (\d+) [+-]\d+$/m.exec(commit)?.[1] ?? 0);
}
