import { splitRecords, tryGit } from '../tree/git.js';
import { ancestors, isInside } from '../tree/paths.js';

/** How a path left the tree. */
export interface Departure {
  /** Null when the change is not committed yet. */
  commit: string | null;
  /** Where that change moved it, if git takes it for a rename. It may have moved again since. */
  to: string | null;
}

/** What git remembers. Paths are relative to the root. Git runs only when a question is asked. */
export interface History {
  /** Those of the files and directories that once existed. Each call walks the log once, so ask for many at a time. */
  departures(paths: readonly string[]): Map<string, Departure>;
}

/** `root` is the view path of a working tree. Without a revision, its uncommitted changes count as the newest. */
export function gitHistory(root: string, revision?: string): History {
  const moves = new Map<string | null, Map<string, string | null>>();
  const movesOf = (commit: string | null) => {
    const compared = commit ? [`${commit}^`, commit] : ['HEAD'];
    const found = moves.get(commit) ?? readMoves(root, compared);
    moves.set(commit, found);
    return found;
  };
  return {
    departures(paths) {
      const wanted = new Set(paths);
      const found = new Map<string, Departure>();
      const note = (commit: string | null, gone: string) => {
        for (const path of ancestors(`/${gone}`).map((at) => at.slice(1))) {
          if (wanted.delete(path)) found.set(path, { commit, to: follow(path, gone, movesOf(commit).get(gone)) });
        }
      };
      if (wanted.size > 0 && !revision) for (const gone of movesOf(null).keys()) note(null, gone);
      if (wanted.size === 0) return found;
      const options = ['--stdin', '-z', '--format=/%H', '--name-only', '--no-renames', '--diff-filter=D'];
      const input = `${revision ?? 'HEAD'}\n--\n${[...wanted].join('\n')}\n`;
      let commit = '';
      for (const record of splitRecords(tryGit(root, ['--literal-pathspecs', 'log', ...options], input) ?? '')) {
        if (record.startsWith('/')) commit = record.slice(1);
        else note(commit, record.replace(/^\n/, ''));
      }
      return found;
    },
  };
}

/** Every path that a change removes, with its new name if it has one. */
export function readMoves(root: string, compared: readonly string[]): Map<string, string | null> {
  const options = ['-z', '--name-status', '-M', '--diff-filter=DR', '--no-ext-diff'];
  const records = splitRecords(tryGit(root, ['diff', ...options, ...compared, '--']) ?? '');
  const moves = new Map<string, string | null>();
  for (let at = 0; at < records.length; ) {
    const isRename = records[at++]?.startsWith('R');
    moves.set(records[at++] as string, isRename ? (records[at++] as string) : null);
  }
  return moves;
}

/** Where `path` went, given that the file `gone`, which is it or lies in it, went to `to`. */
function follow(path: string, gone: string, to: string | null | undefined): string | null {
  if (!to || !isInside(path, gone)) return null;
  const tail = gone.slice(path.length);
  return to.endsWith(tail) ? to.slice(0, to.length - tail.length) : null;
}
