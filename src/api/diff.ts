import type { ClientChoice } from '../briefing/loader.js';
import type { Briefing } from '../briefing/types.js';
import { BriefedError } from '../errors.js';
import { isSame, movedHashes } from '../release/candidate/drift.js';
import { estimateTokens } from '../text/tokens.js';
import { comparePaths, toNativePath } from '../tree/paths.js';
import { EffectFinder } from './diff/effects.js';
import { type Launch, listLaunches, predictLaunch } from './diff/launches.js';
import { openSides, type Pair, pairClients } from './diff/sides.js';
import type { Change, DiffResult, Effect, LaunchDifference, LaunchState } from './diff/types.js';

export type * from './diff/types.js';

export interface DiffOptions {
  /** Only launches in this directory and below it are compared. By default, the current one. */
  dir?: string;
  /** The revision to compare with. */
  base?: string;
  /** The other revision. By default, the working tree as git would track it. */
  head?: string;
  /** Compare with the commit at which `base` and the other side parted. */
  mergeBase?: boolean;
  /** The client before, as `id@version`. By default, that of `to` at its pinned or newest measured version. */
  from?: string;
  /** The client after, likewise. A bare version is one of the same client. */
  to?: string;
  /** `id`, `id@version` or `all`. By default the manifest's clients, else those in use on either side. */
  client?: string | readonly string[];
}

/** What agents are told differently between two revisions, or by two client versions. It runs no client. */
export async function diff(options: DiffOptions = {}): Promise<DiffResult> {
  if ((options.base ?? options.from ?? options.to) === undefined) {
    throw new BriefedError(
      'bad-usage',
      'say what to compare: --base <revision>, or --from <id@version> --to <id@version>',
    );
  }
  if (options.mergeBase && options.base === undefined) throw new BriefedError('bad-usage', '--merge-base needs --base');
  const sides = await openSides(options);
  const { before, after } = sides;
  const clients = pairClients(sides, options);
  const launches = listLaunches(sides, clients);
  const finder = new EffectFinder({ before: before.workspace, after: after.workspace });

  const sightings: Sighting[] = [];
  const differences: LaunchDifference[] = [];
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
      if (found.length > 0 || (isComparable && difference.moved.length > 0)) differences.push(difference);
    }
  }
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
  };
}

interface Sighting {
  client: string;
  launch: Launch;
  effect: Omit<Effect, 'where'>;
}

function groupEffects(sightings: readonly Sighting[]): Pick<DiffResult, 'changes' | 'effects'> {
  const groups = new Map<string, { found: Omit<Effect, 'where'>; where: Map<string, Set<string>> }>();
  const keys = sightings.map(({ client, launch, effect }) => {
    const key = likenessOf(effect);
    const group = groups.get(key) ?? { found: effect, where: new Map<string, Set<string>>() };
    groups.set(key, group);
    group.where.set(client, (group.where.get(client) ?? new Set<string>()).add(launch.cwd));
    return key;
  });
  const sorted = [...groups].sort(
    ([, { found: a }], [, { found: b }]) => gravityOf(b) - gravityOf(a) || comparePaths(a.path, b.path),
  );
  const indexes = new Map(sorted.map(([key], index) => [key, index]));
  return {
    changes: sightings.map(({ client, launch: { cwd, target }, effect }, at): Change => {
      const { path, kind, phase, token_change, before, after } = effect;
      const frontier = { before: before?.cut?.byte ?? null, after: after?.cut?.byte ?? null };
      return {
        client,
        cwd,
        target,
        path,
        kind,
        phase,
        frontier,
        token_change,
        effect: indexes.get(keys[at] as string) as number,
      };
    }),
    effects: sorted.map(
      ([, { found, where }]): Effect => ({
        ...found,
        where: [...where].map(([client, directories]) => ({ client, directories: [...directories] })),
      }),
    ),
  };
}

/** Two changes are one effect when the same words and the same patch would describe both. */
function likenessOf({ kind, path, phase, before, after, patch, lost_headings: lost }: Omit<Effect, 'where'>): string {
  // An edit is the same edit by whatever way the file arrives.
  if (kind === 'changed')
    return JSON.stringify([kind, path, patch, before?.scope === after?.scope || [before?.scope, after?.scope]]);
  const states = [before, after].map(
    (state) => state && [state.status, state.reason, state.cause, state.imported_by, state.cut?.byte],
  );
  return JSON.stringify([kind, path, phase, patch, lost, states]);
}

/** True when a file still holds text that the model no longer gets. */
export function isLoss({ kind, file, before, after, lost_headings: lost }: Omit<Effect, 'where'>): boolean {
  const keptBack = (state: Omit<Effect, 'where'>['before']) => (state?.cut ? state.bytes - state.cut.byte : 0);
  if (kind === 'truncated') return lost.length > 0 || keptBack(after) > keptBack(before);
  if (kind !== 'removed' || file === 'deleted') return false;
  const stillArrives =
    after?.status === 'conditional' || after?.reason === 'duplicate' || after?.reason === 'sent-through-link';
  return !stillArrives && !after?.included_bytes;
}

function gravityOf(effect: Omit<Effect, 'where'>): number {
  return isLoss(effect) ? 2 : Number(effect.kind !== 'changed');
}

function describeLaunch({ before, after }: Pair<Briefing>, { cwd, target }: Launch): LaunchDifference {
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
