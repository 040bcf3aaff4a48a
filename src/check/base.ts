import { listInstructionNames } from '../clients/inventory.js';
import { BriefedError } from '../errors.js';
import { tryReadManifest } from '../manifest/read.js';
import { groupBy } from '../memo.js';
import { findLocalLinks, withLocalLinks } from '../project/local-links.js';
import { wholeTree } from '../project/trees.js';
import { type Gap, GapError } from '../tree/gaps.js';
import { git } from '../tree/git.js';
import { findConvertedLineEnds, withCheckedOutLineEnds } from '../tree/line-ends.js';
import { requireMergeBase } from '../tree/merge-base.js';
import { relative, resolve, toNativePath } from '../tree/paths.js';
import type { Workspace } from '../tree/workspace.js';
import type { Traced } from './collect.js';
import { type CheckInput, type CheckRun, runCheck } from './engine.js';
import { compareSeverities, type Finding } from './finding.js';
import { gitHistory, readMoves } from './history.js';
import type { ClaimChecker } from './rule.js';

export interface Comparison {
  base: string;
  /** Of the working tree. */
  run: CheckRun;
  /** The tree at the base. Null when the clone lacks it, and then every finding counts as introduced. */
  earlier: Workspace | null;
  /** The findings at the base. */
  before: Finding[];
  /** The findings that the change introduced. */
  fresh: Finding[];
  gaps: Gap[];
}

/** Null before the first commit, when everything is new. */
function findMergeBase(root: string, revision: string, inGit: boolean): string | null {
  if (!inGit)
    throw new BriefedError(
      'not-a-repository',
      `--base needs a git repository, and ${toNativePath(root)} is not in one`,
    );
  // A git that fails must not pass for a repository without a commit.
  if (revision === 'HEAD' && git(root, ['rev-parse', '--revs-only', 'HEAD']).length === 0) return null;
  return requireMergeBase(root, revision);
}

/** Both sides hold only what git tracks or would track, so that no personal file passes for part of the change. */
export async function compareWithBase(
  input: CheckInput,
  revision: string,
  checkClaims: ClaimChecker,
): Promise<Comparison | null> {
  const { root } = input.workspace;
  const base = findMergeBase(root, revision, Boolean(input.history));
  if (base === null) return null;
  const stored = wholeTree({ root });
  const links = findLocalLinks(input.workspace, stored);
  const converted = findConvertedLineEnds(stored, root, listInstructionNames(stored));
  const head = withLocalLinks(withCheckedOutLineEnds(stored, converted), links);
  const dir = resolve(head.root, relative(root, input.dir ?? root));
  const run = runCheck({ ...input, workspace: head, dir });

  let earlier: Workspace | null = null;
  let before: CheckRun['traced'] = [];
  let gaps: Gap[] = [];
  try {
    earlier = withLocalLinks(withCheckedOutLineEnds(wholeTree({ root }, base), converted), links);
    const manifest = (await tryReadManifest(earlier))?.manifest ?? null;
    before = runCheck({
      workspace: earlier,
      dir,
      manifest,
      falseClaims: await checkClaims(root, manifest, base),
      settingsFrom: input.manifest,
      clients: input.clients,
      earlier: run.context,
      history: gitHistory(root, base),
    }).traced;
  } catch (error) {
    if (error instanceof GapError) [earlier, gaps] = [null, [error.gap]];
    // A change may be the very one that brings the repository back within a limit.
    else if (!(error instanceof BriefedError) || error.code.startsWith('git-')) throw error;
  }
  const fresh = keepIntroduced(run.traced, before, readMoves(root, [base])).map(({ finding }) => finding);
  // How links are checked out is a fact about this machine.
  const portable = fresh.filter(({ rule }) => rule !== 'flattened-symlink');
  return { base, run, earlier, before: before.map(({ finding }) => finding), fresh: portable, gaps };
}

/**
 * The findings that a change brought about or made worse. `moves` gives the new name of each file that it renamed.
 * Lines are not compared, since any edit shifts them.
 */
export function keepIntroduced(
  after: readonly Traced[],
  before: readonly Traced[],
  moves: ReadonlyMap<string, string | null>,
): Traced[] {
  const identify = ({ finding, subject }: Traced, path: string) => `${finding.rule}\0${path}\0${subject}`;
  const known = groupBy(before, (old) => identify(old, moves.get(old.finding.path) ?? old.finding.path));
  const earlier = new Map<Traced, Traced>();
  // Of several findings on one subject, those on an unchanged line are paired first.
  for (const needsSameText of [true, false]) {
    for (const now of after.filter((one) => !earlier.has(one))) {
      const candidates = known.get(identify(now, now.finding.path)) ?? [];
      const at = candidates.findIndex((old) => !needsSameText || old.finding.excerpt === now.finding.excerpt);
      if (at >= 0) earlier.set(now, candidates.splice(at, 1)[0] as Traced);
    }
  }
  return after.filter((now) => {
    const old = earlier.get(now);
    return !old || isWorse(now, old);
  });
}

function isWorse(now: Traced, old: Traced): boolean {
  return (
    compareSeverities(now.finding.severity, old.finding.severity) > 0 ||
    // Missing history bears on both sides alike, unless the change rewrote the line.
    (now.finding.at_worst !== undefined &&
      (now.finding.excerpt !== old.finding.excerpt || now.finding.at_worst !== old.finding.at_worst)) ||
    now.extent > old.extent ||
    now.finding.clients.some((client) => !old.finding.clients.includes(client))
  );
}
