// The files of a working tree. Git reads directories about twice as fast as Node, and has to be asked anyway what it
// tracks, so only the folders that it does not enter are walked here. Its answer is kept as one text and searched as
// such, since most commands want a few files of thousands.

import { BriefedError } from '../errors.js';
import { once, perKey } from '../memo.js';
import { foldsCase, leadsSomewhere } from './disk.js';
import { isInGit, orGitFault, runGit, splitRecords, tryGit, unopenedFolders } from './git.js';
import { GitIndex } from './git-index.js';
import { child } from './paths.js';
import { firstFrom, isThere, type Roster, rosterOf } from './roster.js';
import { findSubmodules } from './submodules.js';
import type { FileView } from './view.js';
import { FOREIGN_HINT, isInForeignFolder, walkTree } from './walk.js';

export interface Listing extends Roster {
  /** As `walkTree` gives them. */
  files(): readonly string[];
  /** Null where git cannot say what it tracks. */
  index: GitIndex | null;
  /** Why git failed, although there is a `.git`. */
  fault: string | null;
}

export function listWorkingTree(view: FileView, root: string): Listing {
  // Where the disk folds case, the index may spell a name otherwise.
  const trustsIndex = process.platform === 'linux' && !foldsCase(root);
  // `--killed` adds a directory that has taken the place of a tracked file.
  const args = ['ls-files', '-z', '-v', '--cached', ...(trustsIndex ? ['--others', '--killed', '--directory'] : [])];
  const answer = isInGit({ view, root }) ? orGitFault(() => runGit(root, args)) : null;
  const [said, fault] = answer instanceof BriefedError ? [null, answer.message] : [answer, null];
  const output = said?.stdout.toString() ?? null;
  // The view keeps account of the folders that cannot be read, so it has to meet those that git met.
  for (const name of said ? unopenedFolders(said.stderr) : []) view.list(child(root, name));
  const firstTracked = findFirstTracked(output ?? '');
  const index = output === null ? null : new GitIndex(output.slice(firstTracked));
  if (output === null || !index || firstTracked === output.length || !trustsIndex) {
    const files = once(() => walkTree(view, root));
    return { ...rosterOf(files), files, index, fault };
  }

  const submodules = findSubmodules(view, root, index);
  const untracked = splitRecords(output.slice(0, firstTracked)).map((record) => record.slice(2));
  const others = [...new Set([...untracked, ...submodules])].flatMap((name) => {
    if (isInForeignFolder(name)) return [];
    const path = child(root, name.endsWith('/') ? name.slice(0, -1) : name);
    const kind = name.endsWith('/') || submodules.has(name) ? view.entryKind(path) : 'file';
    return kind === 'dir' ? walkTree(view, path, false) : kind === 'missing' ? [] : [path];
  });
  const isOwn = (name: string) => !submodules.has(name) && !isInForeignFolder(name);

  const all = once(() => {
    const unwanted = [...submodules, ...index.matching(FOREIGN_HINT).filter(isInForeignFolder)];
    const paths = index.paths(child(root, '')).concat(others).sort();
    return without(
      paths,
      unwanted.map((name) => child(root, name)),
    );
  });
  const files = once(() => {
    const deleted = splitRecords(tryGit(root, ['ls-files', '-z', '--deleted']) ?? '');
    const replaced = untracked.filter((name) => name.endsWith('/')).map((name) => name.slice(0, -1));
    const doubtful = [...deleted, ...replaced, ...index.skipped()].map((name) => child(root, name));
    return without(
      all(),
      doubtful.filter((path) => !isThere(view, path)),
    );
  });
  const matching = (hint: RegExp) =>
    index
      .matching(hint)
      .filter(isOwn)
      .map((name) => child(root, name))
      .concat(others.filter((path) => hint.test(path)));
  const confirms = perKey((path: string) => leadsSomewhere(path) || view.entryKind(path) !== 'missing');
  return { all, matching, confirms, files, index, fault };
}

/** Git gives the untracked paths first. */
function findFirstTracked(output: string): number {
  let at = 0;
  while (output[at] === '?' || output[at] === 'K') at = output.indexOf('\0', at) + 1;
  return at;
}

/** It looks up the few that are unwanted, and so need not read the many others. */
function without(sorted: readonly string[], unwanted: readonly string[]): readonly string[] {
  const places = new Set(unwanted.map((path) => firstFrom(sorted, path)).filter((at, n) => sorted[at] === unwanted[n]));
  return places.size === 0 ? sorted : sorted.filter((_, at) => !places.has(at));
}
