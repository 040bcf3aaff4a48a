// The files that make up a release: what is named like instructions, and whatever a pinned client loads.

import type { Source } from '../../briefing/types.js';
import { listInstructionFiles } from '../../clients/inventory.js';
import { LOADERS } from '../../clients/loaders.js';
import type { Situation } from '../../clients/model/loader.js';
import { hasBorrowedName, isInstructionLike, isRuleFile } from '../../clients/names.js';
import { isCarried, isForeign } from '../../project/directories.js';
import type { Launches } from '../../project/launches.js';
import { predictLaunches } from '../../project/launches.js';
import { matchAny } from '../../project/patterns.js';
import { listForeignClasses, type Project, placeClasses } from '../../project/project.js';
import { defineScope } from '../../project/scope.js';
import { basename, child, isInside, relative, resolve } from '../../tree/paths.js';
import { followLinks } from '../../tree/walk.js';
import type { Workspace } from '../../tree/workspace.js';
import type { ReleaseClass, ReleaseTerms } from '../store/formats.js';
import { choiceOf } from './terms.js';

/** A document, or a name that only instructions have. `.txt` is as often a list of packages. */
export function isProse(path: string): boolean {
  return /\.(?:md|mdc|markdown|rst|adoc)$/i.test(path) || isInstructionLike(`/${path}`);
}

/** An instruction file of the repository's own, by its name. */
export function hasInstructionName(path: string): boolean {
  return isSpelledAsRead(path) && !isForeign(path);
}

/** Spelled as some client reads it. A `docs/agents.md` is an ordinary document unless a client loads it. */
export function isSpelledAsRead(path: string): boolean {
  const [absolute, name] = [`/${path}`, basename(path)];
  if (!isInstructionLike(absolute) || hasBorrowedName(absolute)) return false;
  const isRead = LOADERS.some(({ names }) => names.some((known) => basename(known) === name));
  return isRead || isRuleFile(absolute) || /^(?:[A-Z]+\.(?:local|override)\.md|\.[a-z]+)$/.test(name);
}

export function situationOf({ root }: Workspace, { cwd, target_path, state }: ReleaseClass): Situation {
  return { state, cwd: resolve(root, cwd), target: target_path && resolve(root, target_path) };
}

/**
 * The project that a release answers for. It is wider than that of `check`: whatever a manifest excludes from checking
 * is still told to agents, and a rollback that left it out would lose it.
 */
export function releaseProject(workspace: Workspace, terms: ReleaseTerms): Project {
  const { root } = workspace;
  const include = [...(terms.included ?? []), ...listForeignClasses(terms.execution_classes)];
  const checked = defineScope(workspace, { dir: root, exclude: [], include });
  const counts = (path: string) => isInside(root, path) && (!isForeign(relative(root, path)) || checked.counts(path));
  const files = listInstructionFiles(workspace).filter(
    (path) => counts(path) && !hasBorrowedName(path) && !isCarried(workspace, path),
  );
  const classes = placeClasses(workspace, terms.execution_classes);
  return {
    workspace,
    manifest: null,
    named: new Set(),
    scope: { ...checked, counts, files },
    clients: terms.clients.map(choiceOf),
    classes,
  };
}

/** A tree's launches are predicted once. The candidate, its inputs and gate one all draw on them. */
export function releaseLaunches(workspace: Workspace, terms: ReleaseTerms): Launches {
  return workspace.view.remember(`release ${JSON.stringify(terms)}`, () =>
    predictLaunches(releaseProject(workspace, terms), { touchesAll: true }),
  );
}

/** Sorted, relative to the root. Links are listed themselves, and so is each file that they lead to. */
export function listReleaseFiles({ workspace, launches }: Launches, { included = [] }: ReleaseTerms): string[] {
  const { root } = workspace;
  const isIncluded = matchAny(included);
  const isNamed = (name: string) => hasInstructionName(name) || (isIncluded(name) && isSpelledAsRead(name));
  const named = listInstructionFiles(workspace).filter((path) => isNamed(relative(root, path)));
  const loaded = launches.flatMap(({ briefing: { sources, imports } }) => [
    ...sources.filter(mayLoad).map(({ path }) => path),
    // A client that is pinned later, or launched elsewhere, may follow an import that this one drops.
    ...imports.filter(({ outcome }) => outcome === 'import-depth' || outcome === 'empty').map(({ to }) => to),
  ]);
  const paths = new Set([...named, ...[...new Set(loaded)].map((path) => resolve(root, path))]);
  const entries = new Set([...paths].flatMap((path) => followLinks(workspace.view, path)));
  return [...entries]
    .filter((path) => isInside(root, path) && !isInside(child(root, '.git'), path))
    .map((path) => relative(root, path))
    .sort();
}

function mayLoad({ status, reason }: Source): boolean {
  return status === 'skipped'
    ? ['over-budget', 'too-large', 'empty', 'duplicate'].includes(reason)
    : status !== 'unknown';
}
