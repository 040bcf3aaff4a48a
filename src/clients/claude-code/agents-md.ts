// AGENTS.md is added by a built-in plugin, after the client's own search and by rules of its own.

import type { Ledger } from '../../briefing/ledger.js';
import { chain, child, dirname, isInside } from '../../tree/paths.js';
import { belongsToOwner } from './checkouts.js';
import { AGENTS_NAMES, CLAUDE_NAMES } from './facts.js';
import { type ClaudeRun, searchedDirs } from './run.js';
import { type FoundFile, Search } from './search.js';

/** The CLAUDE.md or CLAUDE.local.md that switches the AGENTS.md fallback off, if there is one. */
export function findFallbackBlocker(run: ClaudeRun, ledger: Ledger): string | null {
  if (run.settings.mode !== 'claude-md-or-agents-md') return null;
  return findNamed(run, ledger.fork(), searchedDirs(run.cwd), CLAUDE_NAMES).findLast(isNamed)?.shown ?? null;
}

/** A rule that is named CLAUDE.md switches the fallback off too, but only at launch. */
export function findBlockingRule({ cwd, settings }: ClaudeRun, project: readonly FoundFile[]): string | null {
  if (settings.mode !== 'claude-md-or-agents-md') return null;
  const blocks = (file: FoundFile) =>
    isNamed(file) && CLAUDE_NAMES.some((name) => file.path.endsWith(`/${name}`)) && isInside(projectOf(file), cwd);
  return project.find(blocks)?.shown ?? null;
}

export function wantsAgentsFiles({ settings: { mode } }: ClaudeRun, blocker: string | null): boolean {
  return mode === 'claude-md-and-agents-md' || (mode === 'claude-md-or-agents-md' && blocker === null);
}

/** The project's files with AGENTS.md among them: each after the files of its own directory. */
export function addAgentsFiles(
  run: ClaudeRun,
  ledger: Ledger,
  own: readonly FoundFile[],
  project: readonly FoundFile[],
): FoundFile[] {
  const found = withoutKnown(findNamed(run, ledger, searchedDirs(run.cwd), AGENTS_NAMES), own, project, ledger);
  const merged = [...project];
  for (const dir of new Set(found.map(projectOf))) {
    const liesDeeper = (file: FoundFile) => projectOf(file) !== dir && isInside(dir, projectOf(file));
    const deeper = merged.findIndex(liesDeeper);
    // A rule that links to a deeper directory draws AGENTS.md in front of it. The order in which the disk lists its
    // folder decides where that is, and whether another rule imports it first.
    const isDrawing = ({ shown, details }: FoundFile) =>
      details.order_group !== undefined &&
      run.view.realPath(shown) !== shown &&
      isInside(dir, run.view.realPath(shown));
    const order_group = merged.find(isDrawing)?.details.order_group;
    const added = found
      .filter((file) => projectOf(file) === dir)
      .map((file) => (order_group === undefined ? file : { ...file, details: { ...file.details, order_group } }));
    merged.splice(deeper < 0 ? merged.length : deeper, 0, ...added);
  }
  return merged;
}

/** The AGENTS.md files between the launch directory and a file that was read. Links in its path are not resolved. */
export function findNestedAgentsFiles(
  run: ClaudeRun,
  ledger: Ledger,
  target: string,
  own: readonly FoundFile[],
  project: readonly FoundFile[],
): FoundFile[] {
  const dirs = chain(run.cwd, dirname(target)).slice(1);
  const found = findNamed(run, ledger, dirs, AGENTS_NAMES);
  if (found.length === 0) return [];
  const claudeFiles = findNamed(run, ledger.fork(), dirs, CLAUDE_NAMES);
  const isFallback = run.settings.mode === 'claude-md-or-agents-md';
  const unshadowed = found.filter((file) => {
    const sibling = isFallback && claudeFiles.find(({ dir }) => dir === file.dir);
    if (sibling && isNamed(file)) ledger.skip(file.shown, 'shadowed', { cause: sibling.shown });
    return !sibling;
  });
  return withoutKnown(unshadowed, own, [...project, ...claudeFiles], ledger).map((file) =>
    isNamed(file) ? { ...file, reason: 'target-in-directory' } : file,
  );
}

function findNamed(
  run: ClaudeRun,
  ledger: Ledger,
  dirs: readonly string[],
  names: readonly string[],
): (FoundFile & { dir: string })[] {
  const { configDir, approved, mode } = run.settings;
  const userFile = configDir && child(configDir, 'CLAUDE.md');
  const search = new Search(run, ledger, approved, new Map(userFile ? [[userFile, userFile]] : []));
  const reason = mode === 'claude-md-or-agents-md' ? 'fallback' : 'discovered';
  return dirs
    .filter((dir) => !belongsToOwner(run.checkout, dir))
    .flatMap((dir) => names.flatMap((name) => search.file(child(dir, name), reason)).map((file) => ({ ...file, dir })));
}

/** The plugin leaves out a path that is already sent, and a text that one of the project's files already has. */
function withoutKnown(
  found: readonly FoundFile[],
  own: readonly FoundFile[],
  project: readonly FoundFile[],
  ledger: Ledger,
): FoundFile[] {
  return found.filter(({ path, shown, document }) => {
    const twin =
      own.find((file) => file.path === path) ??
      project.find((file) => file.path === path || file.document.content === document.content);
    if (twin && twin.shown !== shown) ledger.skip(shown, 'duplicate', { cause: twin.shown });
    return !twin;
  });
}

function isNamed({ path, origin }: FoundFile): boolean {
  return path === origin;
}

/** The plugin cuts a path at its last `.claude`, even when that is the one in `.claude/worktrees`. */
function projectOf({ origin }: FoundFile): string {
  const folder = origin.lastIndexOf('/.claude/');
  return folder < 0 ? dirname(origin) : origin.slice(0, folder) || '/';
}
