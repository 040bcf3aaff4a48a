// Finds the directories that have moved since a release, so that their instructions are restored where they now are.

import { type Departure, gitHistory, type History, readMoves } from '../../check/history.js';
import { contextFolderOf } from '../../clients/context-files.js';
import { CLIENT_FOLDERS, homeOf, isInstructionLike, isSettingsLike } from '../../clients/names.js';
import { orRefusal } from '../../errors.js';
import { parentsOf } from '../../storage/paths.js';
import type { Repository } from '../../storage/repository.js';
import type { Gap } from '../../tree/gaps.js';
import { listCommit } from '../../tree/git.js';
import { child, isInside, relative } from '../../tree/paths.js';
import type { Workspace } from '../../tree/workspace.js';
import { isSpelledAsRead } from '../candidate/files.js';
import { stillHolds } from '../candidate/inputs.js';
import type { Snapshot } from '../store/formats.js';

/** A directory that has moved more often than this is taken for deleted. */
const MAX_HOPS = 8;

/** A directory that has moved. Both paths are from the root. */
export interface Move {
  from: string;
  to: string;
}

export interface FoundMoves {
  /** A directory that stayed while its parent moved is listed with itself. */
  moves: Move[];
  /** New instruction files whose directory may be a released one that moved. The clone lacks the history to tell. */
  doubts: (Move & { path: string })[];
  gaps: Gap[];
}

export function findMoves(
  repository: Repository,
  workspace: Workspace,
  snapshot: Snapshot,
  existed: (path: string) => boolean,
): FoundMoves {
  const { view, root } = workspace;
  const isThere = (dir: string) => view.isDir(child(root, dir));
  const homes = listHomes(snapshot);
  const sinceRelease = compareWithRelease(repository, snapshot.commit);
  const history = gitHistory(repository.root);
  const gone = homes.filter((home) => !isThere(home));
  const departures = history.departures(gone);

  const moves: Move[] = [];
  const doubts: FoundMoves['doubts'] = [];
  for (const from of homes) {
    const to = [sinceRelease(from), isThere(from) ? from : followHistory(history, from, isThere)].find(
      (dir) => dir && isThere(dir),
    );
    const departure = departures.get(from);
    // Git sees no move whose new place is not staged.
    const isUnknown =
      history.lacksCommits() || history.lacksTexts() || (typeof departure === 'object' && departure.commit === null);
    const lookalikes = !to && isUnknown ? findLookalikes(workspace, snapshot, from, existed) : [];
    const same = new Set(lookalikes.flatMap((one) => (one.isSame ? one.to : [])));
    const found = to ?? (same.size === 1 ? [...same][0] : undefined);
    if (found) moves.push({ from, to: found });
    else doubts.push(...lookalikes.map(({ to, path }) => ({ from, to, path })));
  }
  const isExplained = ({ from, to }: Move) =>
    moves.some((move) => isInside(move.from, from) && move.from !== move.to) || moves.some((move) => move.to === to);
  return { moves, doubts: doubts.filter((doubt) => !isExplained(doubt)), gaps: history.gaps() };
}

/** New directories with an instruction file where `from` had one. `isSame` says that all of its files are there unchanged. */
function findLookalikes(
  workspace: Workspace,
  { candidate }: Snapshot,
  from: string,
  existed: (path: string) => boolean,
): { path: string; to: string; isSame: boolean }[] {
  const own = candidate.files.filter(({ path }) => isSpelledAsRead(path) && homeOf(path) === from);
  const names = own.length === 0 ? [] : workspace.files().map((path) => relative(workspace.root, path));
  return own.flatMap((file) => {
    const tail = file.path.slice(from.length);
    return names
      .filter((path) => path.endsWith(tail) && !existed(path))
      .map((path) => ({ path, to: path.slice(0, -tail.length) }))
      .filter(({ to }) => !existed(`${to}/`) && names.some((path) => isInside(to, path) && isCargo(path)))
      .map(({ path, to }) => ({
        path,
        to,
        isSame: own.every((one) => stillHolds(workspace, { ...one, path: to + one.path.slice(from.length) })),
      }));
  });
}

/** The directories that hold a release's instructions or loader settings, or that its manifest names. */
function listHomes({ candidate: { files, loader_keys, context_keys = [], terms } }: Snapshot): string[] {
  const { paths, commands } = terms.declared_references;
  const dirs = [
    ...[...files.filter(({ path }) => isSpelledAsRead(path)), ...loader_keys, ...context_keys].map(({ path }) =>
      homeOf(path),
    ),
    ...files.flatMap(({ path }) => contextFolderOf(`/${path}`)?.owner.slice(1) || []),
    ...terms.execution_classes.flatMap(({ root, cwd, target_path }) => [root, cwd, homeOf(target_path ?? '.')]),
    ...paths.flatMap((path) => [path.replace(/\/$/, ''), homeOf(path)]),
    ...commands.map(({ cwd }) => cwd),
  ];
  // To move a client's own folder is to change the instructions, which a rollback undoes.
  const isPlain = (dir: string) => dir !== '.' && !dir.split('/').some((name) => CLIENT_FOLDERS.includes(name));
  return [...new Set(dirs)].filter(isPlain).sort();
}

/** Instructions that move alone are a change to undo. A directory has moved when its other files have. */
function isCargo(path: string): boolean {
  return !contextFolderOf(`/${path}`) && !isInstructionLike(`/${path}`) && !isSettingsLike(`/${path}`);
}

/** Gives the place to which most of a directory's files have gone since the released commit, if the clone has that. */
function compareWithRelease({ root }: Repository, commit: string): (dir: string) => string | undefined {
  const held = /^[0-9a-f]+$/.test(commit) && orRefusal(() => listCommit(root, commit));
  const sizes = new Map<string, number>();
  const votes = new Map<string, Map<string, number>>();
  if (!Array.isArray(held)) return () => undefined;
  const renames = readMoves(root, [commit]);
  for (const { path } of held.filter((entry) => isCargo(entry.path))) {
    const renamed = renames.get(path);
    for (const dir of parentsOf(path)) {
      sizes.set(dir, (sizes.get(dir) ?? 0) + 1);
      const tail = path.slice(dir.length);
      if (!renamed?.endsWith(tail)) continue;
      const places = votes.get(dir) ?? new Map<string, number>();
      const place = renamed.slice(0, -tail.length);
      votes.set(dir, places.set(place, (places.get(place) ?? 0) + 1));
    }
  }
  return (dir) => [...(votes.get(dir) ?? [])].find(([, count]) => count * 2 > (sizes.get(dir) ?? 0))?.[0];
}

/** A squash merge drops the released commit, and files that were edited much since no longer look like renames. */
function followHistory(history: History, from: string, isThere: (dir: string) => boolean): string | undefined {
  let dir: string | null = from;
  for (let hop = 0; dir !== null && hop < MAX_HOPS && !isThere(dir); hop++) {
    const departure: Departure | 'hidden' | undefined = history.departures([dir]).get(dir);
    dir = typeof departure === 'object' ? history.destination(departure, isCargo) : null;
  }
  return dir ?? undefined;
}
