// One JSON document as the changes that make it of another.
import { isRecord } from '../../text/structured.js';
import { diff } from '../../text/vendor.js';

/** A value that recurs this often is changed everywhere in one step. */
const LEAST_RECURRENCES = 3;
/** Lists that differ in more items than this are replaced whole. */
const MAX_LIST_EDITS = 500;

type Scalar = string | number;

export type JsonChange =
  /** Gives the key `every` the value `to` wherever it has the value `from`. */
  | { every: string; from: Scalar; to: Scalar }
  /** `at` is the way to a value, with `/` between its steps and each step escaped as in a URL. */
  | { at: string; set: unknown }
  | { at: string; index: number; remove: number; insert: unknown[] };

/** Both documents are plain JSON. The changes keep the order of keys, so the text of the result is that of `after`. */
export function listChanges(before: unknown, after: unknown): JsonChange[] {
  const counts = new Map<string, number>();
  for (const change of compare(before, after, '')) {
    const from = 'set' in change && follow(before, change.at);
    if (!('set' in change) || !isScalar(from) || !isScalar(change.set)) continue;
    const id = JSON.stringify({ every: stepsOf(change.at).at(-1), from, to: change.set });
    counts.set(id, (counts.get(id) ?? 0) + 1);
  }
  const sweeping = [...counts].flatMap(([id, count]): JsonChange[] =>
    count < LEAST_RECURRENCES ? [] : [JSON.parse(id)],
  );
  // Where a sweep goes too far, the second comparison puts the value back.
  return [...sweeping, ...compare(applyChanges(structuredClone(before), sweeping), after, '')];
}

/** Changes `document` in place. It throws where a change does not fit. */
export function applyChanges(document: unknown, changes: readonly JsonChange[]): unknown {
  const holder = { document };
  for (const change of changes) {
    if ('every' in change) {
      sweep(holder.document, change);
      continue;
    }
    const steps = ['document', ...stepsOf(change.at)];
    const last = steps.pop() as string;
    const parent = steps.reduce(step, holder) as Record<string, unknown>;
    const held = step(parent, last);
    if ('set' in change) parent[last] = change.set;
    else parent[last] = (held as unknown[]).toSpliced(change.index, change.remove, ...change.insert);
  }
  return holder.document;
}

function compare(before: unknown, after: unknown, at: string): JsonChange[] {
  if (JSON.stringify(before) === JSON.stringify(after)) return [];
  if (Array.isArray(before) && Array.isArray(after)) return compareLists(before, after, at);
  const hasSameKeys =
    isRecord(before) && isRecord(after) && JSON.stringify(Object.keys(before)) === JSON.stringify(Object.keys(after));
  return hasSameKeys
    ? Object.keys(after).flatMap((key) => compare(before[key], after[key], `${at}/${encodeURIComponent(key)}`))
    : [{ at, set: after }];
}

/** Items that stand where others stood are compared with those. Changes come last first, so each index is one of `before`. */
function compareLists(before: readonly unknown[], after: readonly unknown[], at: string): JsonChange[] {
  const [old, fresh] = [before, after].map((list) => list.map((item) => JSON.stringify(item)));
  const runs = diff().diffArrays(old ?? [], fresh ?? [], { maxEditLength: MAX_LIST_EDITS });
  if (!runs) return [{ at, set: after }];
  const gaps: { index: number; remove: number; insert: unknown[] }[] = [];
  let index = 0;
  for (const { added, removed, value } of runs) {
    const last = gaps.at(-1);
    const gap = last && last.index + last.remove === index ? last : { index, remove: 0, insert: [] };
    if ((added || removed) && gap !== last) gaps.push(gap);
    if (added) gap.insert.push(...value.map((item) => JSON.parse(item)));
    if (removed) gap.remove += value.length;
    if (!added) index += value.length;
  }
  return gaps
    .reverse()
    .flatMap((gap) =>
      gap.remove === gap.insert.length
        ? gap.insert.flatMap((item, offset) => compare(before[gap.index + offset], item, `${at}/${gap.index + offset}`))
        : [{ at, ...gap }],
    );
}

function sweep(value: unknown, change: Extract<JsonChange, { every: string }>): void {
  if (isRecord(value) && Object.hasOwn(value, change.every) && value[change.every] === change.from)
    value[change.every] = change.to;
  if (typeof value === 'object' && value !== null) for (const inner of Object.values(value)) sweep(inner, change);
}

function stepsOf(at: string): string[] {
  return at.split('/').slice(1).map(decodeURIComponent);
}

function follow(document: unknown, at: string): unknown {
  return stepsOf(at).reduce(step, document);
}

/** Only into what the document itself holds, and so never into a prototype. */
function step(value: unknown, key: string): unknown {
  if (typeof value === 'object' && value !== null && Object.hasOwn(value, key))
    return (value as Record<string, unknown>)[key];
  throw new RangeError(`there is no ${key} to change`);
}

function isScalar(value: unknown): value is Scalar {
  return typeof value === 'string' || typeof value === 'number';
}
