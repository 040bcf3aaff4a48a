// From definitions to the entries of the list that a language model is offered.
import type { ContextEntry, ContextVerdict } from '../../briefing/context.js';
import type { FileView } from '../../tree/view.js';
import { type Definition, entryOf } from './definitions.js';

/** An entry exactly as the client writes it, without any path. Null stands for no description. */
export type Framing = (name: string, description: string | null) => string;

export const AS_LINE: Framing = (name, description) =>
  description === null ? `- ${name}` : `- ${name}: ${description}`;

export function asXml(indent: string, spell: (text: string) => string = String): Framing {
  return (name, description) =>
    description === null
      ? name
      : `<name>${spell(name)}</name>\n${indent}<description>${spell(description)}</description>`;
}

export function escapeXml(text: string): string {
  const names: Record<string, string> = { '&': 'amp', '<': 'lt', '>': 'gt', '"': 'quot', "'": 'apos' };
  return text.replace(/[&<>"']/g, (mark) => `&${names[mark]};`);
}

export const BY_CHANCE: ContextVerdict = {
  status: 'unknown',
  reason: 'indeterminate',
  setting: 'which definition of that name is read last',
};

/**
 * Gives a verdict to each definition that an earlier one hides. `first` keeps the first of a name, `all` keeps them
 * all, and with `chance` the disk or a race decides. A second way to one file is always left out.
 */
export function settleNames(
  view: FileView,
  all: readonly Definition[],
  clash: 'first' | 'all' | 'chance',
  nameOf = (one: Definition) => one.name,
): Definition[] {
  const files = new Set<string>();
  const holders = new Map<string, Definition>();
  const settled = all.flatMap((one): Definition[] => {
    const file = `${view.realPath(one.path)}\0${one.key}`;
    if (files.has(file)) return [];
    files.add(file);
    if (one.verdict?.reason === 'bad-definition' || one.verdict?.reason === 'reserved-name') return [one];
    const holder = holders.get(nameOf(one)) ?? one;
    holders.set(nameOf(one), holder);
    if (holder === one || clash === 'all' || one.verdict === BY_CHANCE) return [one];
    const reason = holder.description === one.description ? 'duplicate' : 'shadowed';
    return [{ ...one, verdict: { status: 'skipped', reason, cause: holder.path } }];
  });
  const rivals = new Set(
    settled.flatMap(({ name, verdict }) => (clash === 'chance' && verdict?.reason === 'shadowed' ? name : [])),
  );
  return settled.map((one) =>
    rivals.has(one.name) && one.verdict?.reason !== 'bad-definition' ? { ...one, verdict: BY_CHANCE } : one,
  );
}

/** `kept` is what a limit on the whole list leaves of the description. */
export function offer(
  one: Definition,
  frame: Framing,
  kept?: [description: string | null, Omit<ContextVerdict, 'status'>],
): ContextEntry {
  if (one.verdict) return entryOf(one, one.verdict);
  const { description: uncut = one.description, ...limit } = one.uncut ?? {};
  const [text, whole] = [frame(one.name, kept ? kept[0] : one.description), frame(one.name, uncut)];
  const verdict: ContextVerdict =
    text === whole
      ? { status: 'listed', reason: 'offered' }
      : { status: 'truncated', ...(kept?.[1] ?? { reason: 'too-large', ...limit }) };
  return { ...entryOf(one, verdict), text, whole };
}

/** The fields of a definition whose description may hold `limit` characters, `mark` included. */
export function cutDescription(
  description: string,
  limit: number,
  mark = '',
): Pick<Definition, 'description' | 'uncut'> {
  const characters = [...description];
  if (characters.length <= limit) return { description };
  return { description: characters.slice(0, limit - mark.length).join('') + mark, uncut: { description, limit } };
}
