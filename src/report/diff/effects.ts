// One sentence for each effect of a diff, such as a reviewer can act on.

import type { DiffResult, Effect, SourceState } from '../../api/diff.js';
import { sayReason, TOUCHES } from '../../diagnosis/reasons.js';
import { titleOf } from '../../diagnosis/situation.js';
import { isLoss } from '../../diff/loss.js';
import { groupBy } from '../../memo.js';
import { formatNumber, listOf } from '../../text/words.js';
import { sayContextEffects, sharedFate } from './context.js';

/** How a format writes a path, and other text from the repository. */
export interface Voice {
  path(text: string): string;
  text(text: string): string;
}

const MAX_NAMED = 4;

/** The parts of a sentence, each written for its format. */
export interface Parts {
  voice: Voice;
  path: string;
  who: string;
  /** With the verb's ending for one client or for several. */
  verb(stem: string): string;
  /** The place starts with a space, or is empty. */
  place: string;
  cause: string;
  budget: string;
  why(state: SourceState): string;
}

const SENTENCES: Record<Effect['kind'], (effect: Effect, parts: Parts) => string> = {
  added({ after }, { who, verb, path, place, why }) {
    const what = after?.status === 'listed' ? `the name of ${path}` : path;
    if (!after || after.reason === 'discovered' || after.cut) return `${who} now ${verb('get')} ${what}${place}.`;
    return `${who} now ${verb('get')} ${what}${place}: ${after.status === 'conditional' ? 'it ' : ''}${why(after)}.`;
  },

  removed(effect, parts) {
    const { after } = effect;
    const { who, verb, path, place, cause, budget, why } = parts;
    if (after?.status === 'unknown')
      return `Whether ${who} still ${verb('get')} ${path}${place} is not known: ${why(after)}.`;
    if (after?.cut) return `${cause} pushes all of ${path} out of ${budget}${place}.`;
    if (after && after.included_bytes > 0) return `${who} ${verb('get')} ${path} one time fewer${place}.`;
    return `${who} no longer ${verb('get')} ${path}${place}: ${sayRemoval(effect, parts)}.`;
  },

  changed({ before, after, patch, successor }, { voice, who, verb, path, place, why }) {
    if (successor)
      return `${who} no longer ${verb('get')} the text that moved from ${path} to ${voice.path(successor.path)}${place}: ${why(successor)}.`;
    const [was, is] = [before, after].map((state) => (state?.scope ? voice.path(state.scope) : 'every file'));
    if (was !== is) return `${path} now applies to ${is}, not ${was}, for ${who}${place}.`;
    if (after?.status === 'listed') return `${path} is edited. ${who} ${verb('get')} only its name${place}.`;
    if (patch === '') return `${path} is edited, but only in text that ${who} never ${verb('get')}${place}.`;
    const waits = after?.status === 'conditional' ? ` It ${why(after)}.` : '';
    return `${who} ${verb('get')} other text from ${path}${place}.${waits}`;
  },

  truncated(
    { after, lost_headings: lost, regained_headings: regained },
    { voice, who, verb, path, place, cause, budget },
  ) {
    const inQuotes = (heading: string) => `“${voice.text(heading)}”`;
    const quote = (headings: readonly string[]) => listOf(headings.map(inQuotes), MAX_NAMED);
    if (lost.length > 0) return `${cause} pushes ${quote(lost)} of ${path} out of ${budget}${place}.`;
    if (!after?.cut) return `All of ${path} now fits in ${budget}${place}.`;
    if (regained.length > 0) return `${cause} brings ${quote(regained)} of ${path} back into ${budget}${place}.`;
    const section = after.cut.section === null ? '' : `, inside ${quote([after.cut.section])}`;
    return `${who} now ${verb('cut')} ${path} at line ${formatNumber(after.cut.line)}${section}${place}.`;
  },

  reordered: (_, { path, who, place }) => `${path} comes at another place in the order for ${who}${place}.`,

  retimed({ before, after }, { path, who, place, why }) {
    if (before?.status === 'conditional' && after?.status === 'conditional')
      return `${path} ${sayTouches(before, after)}, for ${who}${place}.`;
    if (after?.status === 'conditional') return `${path} now ${why(after)}, for ${who}${place}.`;
    return `${path} now reaches ${who} ${after?.phase === 'launch' ? 'at launch' : 'only once a file is touched'}${place}.`;
  },
};

function sayEffect(alike: readonly [Effect, ...Effect[]], result: DiffResult, voice: Voice): string {
  const [effect] = alike;
  const titles = effect.where.map(({ client }) => titleOf(client));
  const parts: Parts = {
    voice,
    path: voice.path(effect.path),
    who: listOf(titles),
    verb: (stem) => (titles.length === 1 ? `${stem}s` : stem),
    place: sayPlaces(effect, result, voice),
    cause: result.before.commit === result.after.commit ? 'This version' : 'This change',
    budget: `${listOf(titles.map((title) => `${title}'s`))} budget`,
    why: (state) => voice.text(sayReason(state)),
  };
  return effect.context ? sayContextEffects(alike, parts) : SENTENCES[effect.kind](effect, parts);
}

export interface Statement {
  effect: Effect;
  sentence: string;
}

export function listStatements(result: DiffResult, voice: Voice): Statement[] {
  return [...groupBy(joinTwins(result), ({ effect }) => sharedFate(effect)).values()].map(
    ([{ effect, twin }, ...rest]) => {
      const others = rest.map((one) => one.effect);
      const also = twin
        ? ` The same holds${sayPlaces(twin, result, voice)}, once a file in its directory is touched.`
        : '';
      const token_change = others.reduce((sum, one) => sum + one.token_change, effect.token_change);
      return {
        effect: others.length > 0 ? { ...effect, token_change } : effect,
        sentence: sayEffect([effect, ...others], result, voice) + also,
      };
    },
  );
}

/**
 * The effects as they are told and counted. A nested file that comes or goes does so twice: for a launch in its
 * directory, and on a touch for a launch above. The second goes with the first.
 */
export function joinTwins(result: DiffResult): { effect: Effect; twin: Effect | undefined }[] {
  const stateOf = ({ kind, before, after }: Effect) => (kind === 'added' ? after : kind === 'removed' ? before : null);
  const keyOf = (effect: Effect) =>
    JSON.stringify([effect.kind, effect.path, isLoss(effect), effect.where.map(({ client }) => client)]);
  const awaited = new Map(
    result.effects.filter((effect) => stateOf(effect)?.reason === 'awaits-directory').map((one) => [keyOf(one), one]),
  );
  const twins = new Map<Effect, Effect>();
  for (const effect of result.effects.filter((one) => stateOf(one)?.status === 'loaded')) {
    const twin = awaited.get(keyOf(effect));
    if (twin && awaited.delete(keyOf(effect))) twins.set(effect, twin);
  }
  const told = new Set(twins.values());
  return result.effects.filter((effect) => !told.has(effect)).map((effect) => ({ effect, twin: twins.get(effect) }));
}

/** For a file that waited for a touch and still does: the kinds of touch that are new, and those that are gone. */
function sayTouches(before: SourceState, after: SourceState): string {
  const only = ({ triggers = ['read'] }: SourceState, { triggers: others = ['read'] }: SourceState) =>
    listOf(
      triggers.flatMap((trigger) => (others.includes(trigger) ? [] : TOUCHES[trigger])),
      MAX_NAMED,
      'or',
    );
  const [gained, lost] = [only(after, before), only(before, after)];
  return [gained && `now also loads when a file is ${gained}`, lost && `no longer loads when a file is ${lost}`]
    .filter(Boolean)
    .join(', and ');
}

function sayRemoval(effect: Effect, { voice, why }: Parts): string {
  const { file, before, after, successor } = effect;
  if (successor) return `it is now ${voice.path(successor.path)}${isLoss(effect) ? `, and ${why(successor)}` : ''}`;
  if (file === 'deleted') return 'the file is gone';
  if (after) return `${after.status === 'conditional' ? 'it now ' : ''}${why(after)}`;
  return before?.imported_by ? `${voice.path(before.imported_by)} no longer brings it in` : 'nothing names it any more';
}

function sayPlaces({ where }: Effect, { directories: all }: DiffResult, voice: Voice): string {
  const spell = (directories: readonly string[]) => {
    if (all > 1 && directories.length === all) return 'every launch directory';
    const names = directories.map((dir) => (dir === '.' ? 'the root' : voice.path(`${dir}/`)));
    return listOf(names, MAX_NAMED);
  };
  const places = where.map(({ directories }) => spell(directories));
  if (new Set(places).size === 1) return all === 1 && places[0] === 'the root' ? '' : ` in ${places[0]}`;
  const titlesIn = (place: string) =>
    where.filter((_, at) => places[at] === place).map(({ client }) => titleOf(client));
  return ` (${[...new Set(places)].map((place) => `${listOf(titlesIn(place))} in ${place}`).join('; ')})`;
}
