// How the skills, sub-agents, settings and programs of two briefings differ.
import { groupBy } from '../memo.js';
import { type ContextItem, contextId, isProgram, isTold } from './context.js';
import type { Briefing } from './types.js';

/**
 * `changed` is other text, `truncated` a cut that is new, gone or moved, and `retimed` a move between launch and a
 * touch. With `redefined` the text that is sent is the same, and the body of a skill or the command of a hook is not.
 */
export interface ContextDifference {
  kind: 'added' | 'removed' | 'changed' | 'truncated' | 'retimed' | 'redefined';
  path: string;
  /** Null where that briefing does not tell the language model of it. */
  before: ContextItem | null;
  after: ContextItem | null;
}

type Side = Pick<Briefing, 'context'>;

/** The order of a list is not compared. A stored briefing that recorded no context differs from none. */
export function compareContext(before: Side, after: Side): ContextDifference[] {
  if (!before.context || !after.context) return [];
  // A hook around a tool is there to guard it, and is no part of what an agent is told.
  const counts = (item: ContextItem) => isTold(item) || (item.status === 'conditional' && item.phase === 'launch');
  const [left, free] = [before.context.filter(counts), new Set(after.context.filter(counts))];
  const pairs = new Map<ContextItem, ContextItem>();
  const keys: ((item: ContextItem) => string | null)[] = [
    (item) => `${item.sha256} ${item.phase} ${contextId(item)}`,
    ({ sha256, phase }) => sha256 && `${sha256} ${phase}`,
    contextId,
    (item) => (isTold(item) ? `${item.kind} ${item.name}` : null),
  ];
  for (const keyOf of keys) {
    const others = groupBy(free, keyOf);
    for (const item of left) {
      const partner = pairs.has(item) || keyOf(item) === null ? undefined : others.get(keyOf(item))?.shift();
      if (partner && free.delete(partner)) pairs.set(item, partner);
    }
  }
  return [
    ...left.flatMap((item): ContextDifference[] => {
      const partner = pairs.get(item) ?? null;
      const kind = partner ? kindOf(item, partner) : 'removed';
      return kind ? [{ kind, path: (partner ?? item).path, before: item, after: partner }] : [];
    }),
    ...[...free].map((item): ContextDifference => ({ kind: 'added', path: item.path, before: null, after: item })),
  ];
}

function kindOf(a: ContextItem, b: ContextItem): ContextDifference['kind'] | null {
  if (isTold(a) !== isTold(b) || a.phase !== b.phase) return 'retimed';
  const [was, is] = [a.definition_sha256, b.definition_sha256];
  const isRedefined = was !== null && is !== null && was !== is;
  if (a.sha256 === b.sha256) return isRedefined ? 'redefined' : null;
  return (a.status === 'truncated' || b.status === 'truncated') && !(isRedefined && a.status === b.status)
    ? 'truncated'
    : 'changed';
}

/**
 * From a prediction to an observation. What a predicted program adds is no difference, and neither is its silence.
 * A loader model makes no claim about an item whose status it gives as unknown.
 */
export function compareWithObserved(
  { context: predicted }: Side,
  { context: observed }: Side,
): { differences: ContextDifference[]; mistakes: ContextDifference[] } {
  const nameOf = ({ kind, name }: ContextItem) => `${kind === 'command' ? 'skill' : kind} ${name.toLowerCase()}`;
  const programs = new Set(predicted?.filter((item) => isProgram(item) && item.status !== 'skipped').map(nameOf));
  const differences = compareContext(
    { context: predicted?.filter(isTold) },
    { context: observed?.filter((item) => !programs.has(nameOf(item))) },
  );
  const unknown = new Set(
    predicted?.flatMap((item) => (item.status === 'unknown' ? [nameOf(item), item.real_path] : [])),
  );
  const isExcused = ({ before, after }: ContextDifference) =>
    !before && after !== null && (unknown.has(nameOf(after)) || unknown.has(after.real_path));
  return { differences, mistakes: differences.filter((one) => !isExcused(one)) };
}
