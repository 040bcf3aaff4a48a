import { listInstructionFiles } from '../clients/inventory.js';
import { readText } from '../clients/model/parts.js';
import { governedDirectory, hasBorrowedName, isInstructionLike, isRuleFile } from '../clients/names.js';
import { perKey } from '../memo.js';
import { compileIgnore, isIgnored } from '../tree/gitignore.js';
import { child, comparePaths, dirname, isInside, relative, startingWith } from '../tree/paths.js';
import type { Workspace } from '../tree/workspace.js';
import { isCarried, isForeign } from './directories.js';
import { hasSlippedName, isPageAboutAgents } from './lookalikes.js';
import { matchAny } from './patterns.js';

export interface ScopeOptions {
  /** Only what instructs this directory or one below it. */
  dir: string;
  exclude: readonly string[];
  /** Checked even though it is vendored or test data. */
  include: readonly string[];
}

/** Which files are the repository's own to answer for. */
export interface Scope {
  /** False for what is vendored, test data, excluded, in another repository, or no concern of `dir`. */
  counts(path: string): boolean;
  /** Like `counts`, but wherever in the repository the path lies. */
  owns(path: string): boolean;
  /** The paths that count and are, or look like, instruction files. */
  files: readonly string[];
  skills: readonly string[];
  /** How many instruction files under `dir` do not count. */
  leftAlone: number;
}

export function defineScope(workspace: Workspace, { dir, exclude, include }: ScopeOptions): Scope {
  const { root } = workspace;
  const isExcluded = matchAny(exclude);
  const isIncluded = matchAny(include);
  const isMarkedVendored = readVendoredMarks(workspace);
  const skills = workspace.files().filter((path) => path.endsWith('/SKILL.md'));
  const isApart = trackApartDirectories(workspace, dir, [...listInstructionFiles(workspace), ...skills].sort());

  const owns = perKey((path: string) => {
    if (!isInside(root, path) || isExcluded(relative(root, path))) return false;
    if (isIncluded(relative(root, path))) return true;
    // To ask about a directory of test data by name is to want it checked.
    const top = isInside(dir, path) ? dir : root;
    const home = governedDirectory(path, root);
    const isOthers = isForeign(isRuleFile(path) ? `${relative(top, home)}/` : relative(top, path));
    return !isOthers && !(top === root && isMarkedVendored(relative(root, path))) && !isApart(home);
  });
  const counts = perKey(
    (path: string) =>
      (isInside(dir, path) || isInside(governedDirectory(path, root), dir)) &&
      owns(path) &&
      (dirname(path) === dir || !isCarried(workspace, path)) &&
      (isRuleFile(path) || !isInstructionLike(path) || !isPageAboutAgents(workspace, path)),
  );

  const named = listInstructionFiles(workspace).filter((path) => !hasBorrowedName(path));
  const slipped = workspace.files().filter((path) => !path.endsWith('/SKILL.md') && hasSlippedName(path));
  const files = [...new Set([...named, ...slipped])].filter(counts).sort(comparePaths);
  const leftAlone = named.filter((path) => isInside(dir, path) && !owns(path)).length;
  return { counts, owns, files, leftAlone, skills: skills.filter((path) => isInside(dir, path) && owns(path)) };
}

/** Whether a directory lies in a submodule, a worktree or something that git ignores, such as build output. `files` are sorted. */
function trackApartDirectories(
  workspace: Workspace,
  asked: string,
  files: readonly string[],
): (dir: string) => boolean {
  const { view, root } = workspace;
  const isApart: (dir: string) => boolean = perKey(
    (dir) =>
      !isInside(dir, asked) &&
      (isApart(dirname(dir)) || isCheckout(workspace, dir) || (!holdsTracked(dir) && isIgnored(view, root, dir))),
  );
  // A file can be added in spite of an ignore rule.
  const holdsTracked = (dir: string) => startingWith(files, `${dir}/`).some((path) => !workspace.isLocal(path));
  return isApart;
}

/** An empty `.git` folder misleads some clients, but makes no repository. */
function isCheckout({ view }: Workspace, dir: string): boolean {
  const marker = child(dir, '.git');
  return view.isFile(marker) || view.list(marker).length > 0;
}

/** The paths that the root's `.gitattributes` marks `linguist-vendored`. */
function readVendoredMarks({ view, root }: Workspace): (path: string) => boolean {
  const lines = readText(view, child(root, '.gitattributes')).matchAll(
    /^([^#\s]\S*)[ \t](?:.*[ \t])?linguist-vendored(?:=true)?(?=\s|$)/gm,
  );
  // A pattern such as `*.md` is there to steer the language statistics, and says nothing of who wrote a file.
  const patterns = [...lines].map(([, pattern = '']) => pattern).filter((pattern) => /^[^*].*\/\*{1,2}$/.test(pattern));
  if (patterns.length === 0) return () => false;
  const marks = compileIgnore(patterns);
  return (path) => marks.ignores(path);
}
