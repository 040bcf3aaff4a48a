// Joins the changes that are alike into effects, and puts the gravest first.
import { comparePaths } from '../tree/paths.js';
import type { LocalEffect } from './effects.js';
import type { ComparedLaunch } from './launches.js';
import { isLoss } from './loss.js';
import type { Change, DiffResult, Effect } from './types.js';

export interface EffectInLaunch {
  client: string;
  launch: ComparedLaunch;
  effect: LocalEffect;
}

export function groupEffects(sightings: readonly EffectInLaunch[]): Pick<DiffResult, 'changes' | 'effects'> {
  const groups = new Map<string, { found: LocalEffect; where: Map<string, Set<string>> }>();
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
function likenessOf(effect: LocalEffect): string {
  const { kind, path, phase, before, after, successor, patch, lost_headings: lost } = effect;
  if (effect.context) {
    const fates = [effect.context.before, effect.context.after].map(
      (item) => item && [item.key, item.status, item.reason, item.detail],
    );
    // Each client frames an entry in its own way, and an edit is the same edit in all of them.
    return JSON.stringify([kind, path, fates, effect.context.before?.sha256 === effect.context.after?.sha256]);
  }
  // An edit is the same edit by whatever way the file arrives.
  if (kind === 'changed') {
    const scopes = before?.scope === after?.scope || [before?.scope, after?.scope];
    return JSON.stringify([kind, path, patch, scopes, after?.status === 'listed', successor?.path, successor?.reason]);
  }
  const states = [before, after, successor].map(
    (state) => state && [state.status, state.reason, state.cause, state.imported_by, state.cut?.byte],
  );
  return JSON.stringify([kind, path, phase, patch, lost, states]);
}

function gravityOf(effect: LocalEffect): number {
  return isLoss(effect) ? 2 : Number(effect.kind !== 'changed');
}
