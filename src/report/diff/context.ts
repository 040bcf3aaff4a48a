// One sentence for an effect on skills, sub-agents, settings or programs, or for several that are alike.
import { type ContextItem, isOffer, isProgram } from '../../briefing/context.js';
import { countItems, nameItems, sayItem, sayWhy } from '../../diagnosis/context.js';
import type { Effect } from '../../diff/types.js';
import type { Parts } from './effects.js';

/** Effects with the same value are told in one sentence. An edit always has its own. */
export function sharedFate(effect: Effect): unknown {
  const { kind, context, where } = effect;
  const item = context?.after ?? context?.before;
  if (!item || !isOffer(item) || kind === 'changed' || item.reason === 'bad-definition') return effect;
  return JSON.stringify([kind, context?.after && sayWhy(context.after), where]);
}

export function sayContextEffects(
  effects: readonly [Effect, ...Effect[]],
  { voice, who, verb, path, place }: Parts,
): string {
  const [{ kind, context, file }] = effects;
  const { before = null, after = null } = context ?? {};
  const items = effects.map((one) => (one.context?.after ?? one.context?.before) as ContextItem);
  const item = items[0] as ContextItem;
  const named = sayItem(item);
  const what =
    items.length > 1
      ? voice.text(`${countItems(items)} (${nameItems(items)})`)
      : named === item.path
        ? path
        : voice.text(named) + (named.includes(item.path) ? '' : ` (${path})`);
  const why = after && voice.text(sayWhy(after));
  if (isProgram(item)) {
    const action =
      { added: `now ${verb('run')}`, removed: `no longer ${verb('run')}` }[kind as string] ??
      `${verb('run')} another definition or script for`;
    return `${who} ${action} ${what}${place}. Only probe can see the text that it adds.`;
  }
  if (kind === 'added')
    return `${who} now ${verb('get')} ${what}${place}${after?.status === 'listed' ? '' : `: ${why}`}.`;
  if (kind === 'removed')
    return `${who} no longer ${verb('get')} ${what}${place}: ${why ?? (file === 'deleted' ? 'the file is gone' : 'nothing defines it any more')}.`;
  if (kind === 'retimed') {
    const wait = after?.reason === 'awaits-search' ? 'only after a search for tools' : 'only once a file is touched';
    return `${who} now ${verb('get')} ${what} ${after?.status === 'conditional' ? wait : 'at launch'}${place}.`;
  }
  if (kind === 'truncated') {
    const part = isOffer(item) ? 'the description of ' : '';
    if (after?.status !== 'truncated') return `${who} now ${verb('get')} all of ${part}${what}${place}.`;
    return `${who} now ${verb(after.reason === 'description-omitted' ? 'omit' : 'cut')} ${part}${what}${place}: ${why}.`;
  }
  if (before?.sha256 === after?.sha256) return `${who} ${verb('get')} other text from ${what} once it is used${place}.`;
  return `${who} ${verb('get')} ${isOffer(item) ? 'another description of' : 'other text from'} ${what}${place}.`;
}
