import { isSame } from '../briefing/pairing.js';
import type { Briefing } from '../briefing/types.js';
import type { ClientChoice } from '../clients/model/loader.js';
import { EffectFinder } from '../diff/effects.js';
import { type EffectInLaunch, groupEffects } from '../diff/groups.js';
import { type ComparedLaunch, listLaunches, placeLaunch, predictLaunch } from '../diff/launches.js';
import { openSides, type Pair, pairClients } from '../diff/sides.js';
import { successorFinder } from '../diff/successors.js';
import type { DiffOptions, DiffResult, LaunchDifference, LaunchState } from '../diff/types.js';
import { BriefedError } from '../errors.js';
import { type Assumption, distinctAssumptions, findAssumptions } from '../predict/assumptions.js';
import { movedHashes } from '../release/candidate/drift.js';
import { estimateTokens } from '../text/tokens.js';
import { inspectClone } from '../tree/clone.js';
import { distinctGaps, filteredFiles, GapError } from '../tree/gaps.js';
import { isInGit, resolveCommit } from '../tree/git.js';
import { toNativePath } from '../tree/paths.js';
import { openWorkingTree } from '../tree/workspace.js';

export type * from '../diff/types.js';

/** What agents are told differently between two revisions, or by two client versions. It runs no client. */
export async function diff(options: DiffOptions = {}): Promise<DiffResult> {
  if ((options.base ?? options.from ?? options.to) === undefined) {
    throw new BriefedError(
      'bad-usage',
      'say what to compare: --base <revision>, or --from <id@version> --to <id@version>',
    );
  }
  if (options.mergeBase && options.base === undefined) throw new BriefedError('bad-usage', '--merge-base needs --base');
  const { workspace } = openWorkingTree(options.dir ?? '.');
  const lacking =
    isInGit(workspace) && (options.base ?? options.head) !== undefined ? inspectClone(workspace.root).gaps() : [];
  try {
    const result = await compareSides(options);
    return { ...result, incomplete: distinctGaps(lacking, result.incomplete) };
  } catch (error) {
    if (!(error instanceof GapError)) throw error;
    const side = (revision: string | undefined) => ({
      revision: revision ?? null,
      commit: revision === undefined ? null : resolveCommit(workspace.root, revision),
    });
    return {
      schema: 'briefed/diff/v1',
      root: toNativePath(workspace.root),
      before: side(options.base ?? options.head),
      after: side(options.head),
      diverged: false,
      clients: [],
      directories: 0,
      changes: [],
      effects: [],
      launches: [],
      compared: false,
      incomplete: distinctGaps(lacking, [error.gap]),
      assumptions: [],
    };
  }
}

async function compareSides(options: DiffOptions): Promise<DiffResult> {
  const sides = await openSides(options);
  const { before, after } = sides;
  const clients = pairClients(sides, options);
  const trees = { before: before.workspace, after: after.workspace };
  const successorOf = successorFinder(trees);
  const launches = listLaunches(sides, clients, successorOf);
  const finder = new EffectFinder(trees, successorOf);

  const sightings: EffectInLaunch[] = [];
  const differences: LaunchDifference[] = [];
  const assumptions: Assumption[] = [];
  for (const pair of clients) {
    for (const launch of launches) {
      const briefings = {
        before: predictLaunch(before, pair.before, launch),
        after: predictLaunch(after, pair.after, launch),
      };
      const found = finder.find(briefings, launch);
      for (const effect of found) sightings.push({ client: pair.after.loader.id, launch, effect });
      const difference = describeLaunch(briefings, launch);
      const isComparable = launch.target === null && launch.lacking === undefined;
      if (found.length === 0 && !(isComparable && difference.moved.length > 0)) continue;
      differences.push(difference);
      assumptions.push(...findAssumptions(after.workspace, pair.after, ...placeLaunch(after, launch)));
    }
  }
  const filtered = after.workspace.filtered?.() ?? [];
  const spell = ({ loader, version }: ClientChoice) => `${loader.id}@${version}`;
  return {
    schema: 'briefed/diff/v1',
    root: toNativePath(sides.root),
    before: { revision: before.revision, commit: before.commit },
    after: { revision: after.revision, commit: after.commit },
    diverged: sides.diverged,
    clients: clients.map((pair) => ({ before: spell(pair.before), after: spell(pair.after) })),
    directories: new Set(launches.map(({ cwd }) => cwd)).size,
    ...groupEffects(sightings),
    launches: differences,
    compared: true,
    incomplete: filtered.length > 0 ? [filteredFiles(filtered)] : [],
    assumptions: distinctAssumptions(assumptions),
  };
}

function describeLaunch({ before, after }: Pair<Briefing>, { cwd, target }: ComparedLaunch): LaunchDifference {
  const [was, is] = [before, after].map(({ settings }) => new Map(settings.map(({ name, value }) => [name, value])));
  const names = new Set([...before.settings, ...after.settings].map(({ name }) => name));
  return {
    client: after.client,
    cwd,
    target,
    moved: movedHashes(before.hashes, after.hashes),
    before: summarize(before),
    after: summarize(after),
    settings: [...names]
      .map((name) => ({ name, before: was?.get(name) ?? null, after: is?.get(name) ?? null }))
      .filter((setting) => !isSame(setting.before, setting.after)),
  };
}

function summarize({ client, version, basis, hashes, budget, sources }: Briefing): LaunchState {
  const tokens = estimateTokens(sources.reduce((sum, { included_bytes }) => sum + included_bytes, 0));
  return { client, version, basis, hashes, tokens, budget };
}
