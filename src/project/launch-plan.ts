// Where to launch a client so that every text which can reach it is met at least once. Nothing is predicted here.
import type { Situation } from '../clients/model/loader.js';
import { readText } from '../clients/model/parts.js';
import { governedDirectory, isRuleFile } from '../clients/names.js';
import { groupBy } from '../memo.js';
import { chain, child, comparePaths } from '../tree/paths.js';
import type { Workspace } from '../tree/workspace.js';
import { listLaunchDirectories } from './directories.js';
import type { Project } from './project.js';
import { scopePatterns } from './rule-scopes.js';
import { isLikelyStart } from './standing.js';

/** How many files are touched for one rule on whose globs the clients' dialects differ. */
const MAX_TARGETS = 12;

/**
 * How sure it is that someone starts a client there. `declared` is an execution class, or the root when there is
 * none. `likely` has instructions or settings of its own. `possible` is any other directory.
 */
export type Standing = 'declared' | 'likely' | 'possible';

export interface LaunchPlan {
  /** The directories in which a launch can differ from one in the directory above, each after the directories above it. */
  directories: { cwd: string; standing: Standing }[];
  classes: readonly Situation[];
  /** Without classes, one directory that stands for all those which have no instructions of their own. */
  ordinary: string | undefined;
  /** The files that instruct a directory. */
  filesIn(dir: string): readonly string[];
  /** The files of a directory, and those other than rules that instruct the directories above it. */
  filesOnTheWay(dir: string): string[];
}

export function planLaunches(project: Project): LaunchPlan {
  const { workspace, scope, clients, classes } = project;
  const { root } = workspace;
  const byDirectory = groupBy(scope.files, (path) => governedDirectory(path, root));
  const namedFiles = scope.files.filter((path) => !isRuleFile(path));
  const named = groupBy(namedFiles, (path) => governedDirectory(path, root));
  const dirs = new Set([...listLaunchDirectories(workspace, clients, scope.counts), ...byDirectory.keys()]);
  const filesIn = (dir: string) => byDirectory.get(dir) ?? [];
  const standingOf = (cwd: string): Standing => {
    if (cwd === root) return classes.length === 0 ? 'declared' : 'likely';
    return isLikelyStart(workspace, cwd, filesIn) ? 'likely' : 'possible';
  };
  return {
    directories: [...dirs].sort(comparePaths).map((cwd) => ({ cwd, standing: standingOf(cwd) })),
    classes,
    ordinary: classes.length === 0 ? findOrdinaryDirectory(project, dirs) : undefined,
    filesIn,
    filesOnTheWay: (dir) => chain(root, dir).flatMap((at) => (at === dir ? byDirectory : named).get(at) ?? []),
  };
}

/**
 * The files to touch, in turn, until a client loads a scoped rule. A rule needs such a launch only when it may import
 * something, or when dialects differ on its globs.
 */
export function listRuleTargets(workspace: Workspace, rule: string): string[] {
  const patterns = scopePatterns(workspace, rule);
  const plain = patterns.find(({ isPlain }) => isPlain)?.samples ?? [];
  if (plain.length === 0) return patterns.flatMap(({ samples }) => samples ?? []).slice(0, MAX_TARGETS);
  return /(?:^|\s)@[\w.~/]/.test(readText(workspace.view, rule)) ? plain.slice(0, 1) : [];
}

function findOrdinaryDirectory({ workspace, scope }: Project, taken: ReadonlySet<string>): string | undefined {
  const { view, root } = workspace;
  const names = view
    .list(root)
    .flatMap(({ name, kind }) => (kind === 'dir' && /^(?!node_modules)\w/.test(name) ? name : []));
  return [...names.filter((name) => name === 'src'), ...names]
    .map((name) => child(root, name))
    .find((dir) => !taken.has(dir) && scope.counts(child(dir, 'any-file')));
}
