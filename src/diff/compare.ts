import { compareBriefings, movedHashes } from '../briefing/compare.js';
import { conceal } from '../briefing/conceal.js';
import { isSame } from '../briefing/pairing.js';
import { SharedSources, totalSent } from '../briefing/source.js';
import type { Briefing } from '../briefing/types.js';
import type { ClientChoice } from '../clients/model/loader.js';
import { isRuleFile } from '../clients/names.js';
import { type Assumption, distinctAssumptions, findAssumptions } from '../predict/assumptions.js';
import { predict } from '../predict/predict.js';
import { estimateTokens } from '../text/tokens.js';
import { filteredFiles } from '../tree/gaps.js';
import { toNativePath } from '../tree/paths.js';
import { compareReads } from '../tree/read-set.js';
import type { Workspace } from '../tree/workspace.js';
import { findContextEffects } from './context-effects.js';
import { EffectFinder } from './effects.js';
import { type EffectInLaunch, groupEffects } from './groups.js';
import { type ComparedLaunch, listLaunches, placeLaunch } from './launches.js';
import { openSides, type Pair, pairClients } from './sides.js';
import { successorFinder } from './successors.js';
import type { DiffOptions, DiffResult, LaunchDifference, LaunchState } from './types.js';

/** What agents are told differently on the two sides. */
export async function compareSides(options: DiffOptions): Promise<DiffResult> {
  const sides = await openSides(options);
  const { before, after } = sides;
  const clients = pairClients(sides, options);
  const trees = { before: before.workspace, after: after.workspace };
  const successorOf = successorFinder(trees);
  const launches = listLaunches(sides, clients, successorOf);
  const predictBoth = createPairPredictor(trees);
  const finder = new EffectFinder(trees, successorOf);

  const sightings: EffectInLaunch[] = [];
  const differences: LaunchDifference[] = [];
  const assumptions: Assumption[] = [];
  for (const pair of clients) {
    for (const launch of launches) {
      const briefings = predictBoth(pair, launch);
      if (!briefings) continue;
      const found = [...finder.find(briefings, launch), ...findContextEffects(trees, briefings, launch)];
      for (const effect of found) sightings.push({ client: pair.after.loader.id, launch, effect });
      const isComparable = launch.target === null && launch.lacking === undefined;
      const hasMoved = isComparable && movedHashes(briefings.before.hashes, briefings.after.hashes).length > 0;
      if (found.length === 0 && !hasMoved) continue;
      differences.push(describeLaunch(trees, briefings, launch));
      assumptions.push(...findAssumptions(after.workspace, pair.after, ...placeLaunch(after.workspace, launch)));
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

/** The predictor gives null for a launch that reads nothing which differs between the trees. */
function createPairPredictor(trees: Pair<Workspace>) {
  const readsAlike = compareReads(trees.before, trees.after);
  const shared = { before: new SharedSources(trees.before), after: new SharedSources(trees.after) };
  return (pair: Pair<ClientChoice>, launch: ComparedLaunch): Pair<Briefing> | null => {
    const predictOn = (side: 'before' | 'after', asked: ComparedLaunch) => {
      const [situation, { account }] = placeLaunch(trees[side], asked);
      return predict(trees[side], pair[side], situation, {
        account,
        shared: shared[side],
        omitsWaiting: ['conditional'],
        withText: true,
      });
    };
    const [before, reads] = trees.before.view.record(() => predictOn('before', launch));
    const [was, is] = [pair.before, pair.after].map(({ loader, version, declared = {}, model = null }) => [
      loader.id,
      version,
      declared,
      model,
    ]);
    if (isSame(was, is) && readsAlike(reads)) return null;
    const after = predictOn('after', launch);
    if (before.hashes.graph === after.hashes.graph) return { before, after };
    // A rule from above is accounted for only where one side alone has it, so that the other has a reason for it.
    const lone = compareBriefings(before, after).flatMap((one) => (one.before && one.after ? [] : one.path));
    const wider = {
      ...launch,
      account: [...new Set([...launch.account, ...lone.filter((path) => isRuleFile(`/${path}`))])],
    };
    if (wider.account.length === launch.account.length) return { before, after };
    return { before: predictOn('before', wider), after: predictOn('after', wider) };
  };
}

function describeLaunch(
  trees: Pair<Workspace>,
  { before, after }: Pair<Briefing>,
  { cwd, target }: ComparedLaunch,
): LaunchDifference {
  conceal(trees.before, { sources: [], settings: before.settings });
  conceal(trees.after, { sources: [], settings: after.settings });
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

function summarize(briefing: Briefing): LaunchState {
  const { client, version, basis, hashes, budget } = briefing;
  return { client, version, basis, hashes, tokens: estimateTokens(totalSent(briefing)), budget };
}
