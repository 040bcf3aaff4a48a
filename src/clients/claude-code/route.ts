import { ancestors, basename, child, dirname, isInside, relative, resolve } from '../../tree/paths.js';
import type { ClaudeRun } from './run.js';

/** The way from the launch directory to a touched file. */
export interface ReadRoute {
  /** The directories whose files load, from below the launch directory down to the target's. */
  dirs: string[];
  /** The target, as the rules of a project directory see it. */
  targetFor(project: string): string;
  /** For a path in the worktree that holds the target: the same path in the main checkout. */
  inCheckout(path: string): string;
}

const WORKTREES = '/.claude/worktrees';

/**
 * A file under `.claude/worktrees/<name>` counts as the main checkout's file of the same path, by name alone. So the
 * worktree's top-level files are passed over, and the checkout's scoped rules apply.
 */
export function routeTo({ view, cwd, behaviour }: ClaudeRun, target: string): ReadRoute {
  const isBelow = (path: string) => (behaviour.comparesWholeNames ? isInside(cwd, path) : path.startsWith(cwd));
  const dir = isBelow(dirname(target)) ? dirname(target) : view.realPath(dirname(target));
  const below = (from: string) =>
    ancestors(from)
      .filter((above) => above !== cwd && isBelow(above))
      .reverse();
  const worktree = behaviour.mapsWorktreeTargets
    ? below(dir).find((above) => dirname(above).endsWith(WORKTREES) && dirname(above) !== cwd)
    : undefined;
  if (worktree === undefined) return { dirs: below(dir), targetFor: () => target, inCheckout: (path) => path };

  const checkout = dirname(worktree).slice(0, -WORKTREES.length) || '/';
  const move = (path: string, from: string, to: string) =>
    isInside(from, path) ? resolve(to, relative(from, path)) : path;
  const twinDir = move(dir, worktree, checkout);
  return {
    dirs: below(twinDir).map((above) => (above === checkout ? above : move(above, checkout, worktree))),
    targetFor: (project) => (isInside(worktree, project) ? target : child(twinDir, basename(target))),
    inCheckout: (path) => move(path, worktree, checkout),
  };
}
