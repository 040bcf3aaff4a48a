import { keepIntroduced } from '../../check/base.js';
import { runCheck } from '../../check/engine.js';
import { gitHistory } from '../../check/history.js';
import { BriefedError } from '../../errors.js';
import { MANIFEST_FILE } from '../../manifest/names.js';
import { readManifest } from '../../manifest/read.js';
import type { Manifest } from '../../manifest/types.js';
import { withLocalLinks } from '../../project/local-links.js';
import { defineProject } from '../../project/project.js';
import { wholeTree, withoutOwnOutput } from '../../project/trees.js';
import type { Repository } from '../../storage/repository.js';
import { inspectClone } from '../../tree/clone.js';
import { distinctGaps, type Gap, GapError } from '../../tree/gaps.js';
import { resolveCommit } from '../../tree/git.js';
import { isShallow, requireMergeBase } from '../../tree/merge-base.js';
import type { Workspace } from '../../tree/workspace.js';
import { listLocalLinks } from '../candidate/tree.js';
import { listChanges, listInnerChanges } from './changes.js';
import { lockReasons, manifestReasons, packageReasons, settingsReasons, verdictReasons } from './configuration.js';
import { scopeReasons, sourceReasons, topologyReasons, unexplainedReasons } from './graph.js';
import type { AffectedReason } from './reason.js';
import { reasonFor } from './reason.js';
import { referenceReasons } from './references.js';
import { type AffectedSide, openSide } from './side.js';
import { withholdingReasons } from './withholding.js';

export interface Classification {
  /** The merge base. Null when git cannot find one. */
  base: string | null;
  reasons: AffectedReason[];
  incomplete: Gap[];
}

/** What changed since the merge base, up to `head` or else the working tree, that a release depends on. */
export async function classifyChange(
  repository: Repository,
  baseName: string,
  headName?: string,
): Promise<Classification> {
  const { root } = repository;
  const head = headName === undefined ? null : resolveCommit(root, headName);
  const found = locateBase(root, baseName, headName);
  const incomplete = inspectClone(root).gaps();
  const unknown = (detail: string) => [reasonFor({}, 'unknown', detail)];
  if ('cause' in found) return { base: null, reasons: unknown(found.cause), incomplete };
  try {
    return { ...(await findReasons(repository, found.base, head)), incomplete };
  } catch (error) {
    if (!(error instanceof GapError)) throw error;
    return { base: found.base, reasons: unknown(error.gap.detail), incomplete: distinctGaps(incomplete, [error.gap]) };
  }
}

async function findReasons(
  repository: Repository,
  base: string,
  head: string | null,
): Promise<Omit<Classification, 'incomplete'>> {
  const { root } = repository;
  const whole = [wholeTree(repository, base), wholeTree(repository, head ?? undefined)] as const;
  const links = [...listLocalLinks(repository, whole[0]), ...listLocalLinks(repository, whole[1])];
  const open = (tree: Workspace) => withLocalLinks(withoutOwnOutput(tree), links);
  const trees = [open(whole[0]), open(whole[1])] as const;
  const listed = listChanges(root, base, head, trees);
  if (listed.length === 0) return { base, reasons: lockReasons(whole) };
  let manifests: (Manifest | null)[];
  try {
    manifests = await Promise.all(trees.map(readManifest));
  } catch (error) {
    if (!(error instanceof BriefedError)) throw error;
    return { base, reasons: [reasonFor({ path: MANIFEST_FILE }, 'manifest', error.message)] };
  }

  const inUse = trees.flatMap((tree) => defineProject(tree, null).clients);
  const clients = [...new Map(inUse.map((choice) => [choice.loader, choice])).values()];
  const before = openSide(trees[0], manifests[0] ?? null, clients);
  const after = openSide(trees[1], manifests[1] ?? null, clients, before);
  const changes = [
    ...listed,
    ...listInnerChanges(
      listed,
      trees,
      new Set([before, after].flatMap((side) => [...side.files, ...side.contextFiles.keys()])),
    ),
  ];
  const sources = sourceReasons(changes, [before, after]);
  const explained = new Set(sources.map(({ path }) => path));
  const others = changes.filter(({ path }) => !explained.has(path));
  const settings = settingsReasons(others, [before, after]);
  const steering = new Set(settings.flatMap(({ path, kind }) => (kind === 'settings' ? [path] : [])));
  const unsteering = others.filter(({ path }) => !steering.has(path));
  const reasons = [
    ...sources,
    ...manifestReasons(before, after),
    ...verdictReasons(others, [before, after]),
    ...packageReasons(others, [before, after]),
    ...lockReasons(whole),
    ...settings,
    ...withholdingReasons(unsteering, [before, after]),
    ...topologyReasons(others, [before, after]),
    ...referenceReasons(others, [before, after]),
    ...scopeReasons(others, [before, after]),
  ];
  if (reasons.length === 0) reasons.push(...unexplainedReasons(before, after));
  if (reasons.length > 0) return { base, reasons };

  // The last safety net: whatever makes `check` fail would make gate one fail.
  const inputOf = (side: AffectedSide, at: number, revision: string | null) => ({
    workspace: side.workspace,
    manifest: manifests[at],
    earlier: side,
    history: gitHistory(root, revision ?? undefined),
  });
  const errors = runCheck(inputOf(after, 1, head)).traced.filter(({ finding }) => finding.severity === 'error');
  const known = errors.length > 0 ? runCheck(inputOf(before, 0, base)).traced : [];
  const moves = new Map(changes.flatMap(({ from, path }) => (from === null ? [] : [[from, path] as const])));
  return {
    base,
    reasons: keepIntroduced(errors, known, moves).map(({ finding: { rule, path, line } }) =>
      reasonFor(
        { path },
        /^(?:stale|declared)-/.test(rule) ? 'reference' : 'instruction',
        `check now reports ${rule} on line ${line}`,
      ),
    ),
  };
}

/** A name that a full clone does not know is a mistake. A commit's id may have been force-pushed away. */
function locateBase(root: string, name: string, head?: string): { base: string } | { cause: string } {
  try {
    return { base: requireMergeBase(root, name, head) };
  } catch (error) {
    if (!(error instanceof BriefedError)) throw error;
    if (error.code === 'no-merge-base') return { cause: error.message };
    if (name === 'HEAD' && !head) return { cause: 'nothing is committed yet' };
    if (isShallow(root))
      return { cause: `git does not have ${name}; this is a shallow clone, so fetch its history (fetch-depth: 0)` };
    if (/^[0-9a-f]{40,64}$/.test(name)) return { cause: `git does not have ${name}` };
    throw error;
  }
}
