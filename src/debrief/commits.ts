// Which commit was checked out when a past run began.
import { once } from '../memo.js';
import type { PastRun } from '../observe/transcripts/runs.js';
import { tryGit } from '../tree/git.js';

export interface RunCommit {
  id: string;
  /** `reflog` is git's record of where HEAD stood at that time. */
  known_from: 'transcript' | 'reflog';
}

/** The finder answers null when nothing says, and when this clone lacks the commit that the transcript names. */
export function commitFinder(root: string): (run: PastRun) => RunCommit | null {
  const moves = once(() => {
    const log =
      tryGit(root, ['log', '--walk-reflogs', '--no-show-signature', '--date=unix', '--format=%H %gd', 'HEAD', '--']) ??
      '';
    return [...log.matchAll(/^(\w+) .*@\{(\d+)\}$/gm)].map(([, id = '', seconds]) => ({
      id,
      at: Number(seconds) * 1000,
    }));
  });
  return ({ commit, startedAt }) => {
    const id =
      commit === null
        ? moves().find(({ at }) => at <= startedAt)?.id
        : tryGit(root, ['rev-parse', '--verify', '--quiet', `${commit}^{commit}`])?.trim();
    return id ? { id, known_from: commit === null ? 'reflog' : 'transcript' } : null;
  };
}
