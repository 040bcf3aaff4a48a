// Two versions of a list, side by side.
import { canonicalJson } from '../text/hash.js';

export interface Pairing<Item> {
  key: string;
  before: Item | undefined;
  after: Item | undefined;
}

/** Lines two lists up by key, in the order of the keys. */
export function pairUp<Item>(
  before: readonly Item[],
  after: readonly Item[],
  keyOf: (item: Item) => string,
): Pairing<Item>[] {
  const [left, right] = [before, after].map((items) => new Map(items.map((item) => [keyOf(item), item])));
  const keys = new Set([...before, ...after].map(keyOf));
  return [...keys].sort().map((key) => ({ key, before: left?.get(key), after: right?.get(key) }));
}

export function isSame(a: unknown, b: unknown): boolean {
  return canonicalJson(a) === canonicalJson(b);
}

export function changeOf({ before, after }: Pairing<unknown>): 'added' | 'removed' | 'changed' {
  return before === undefined ? 'added' : after === undefined ? 'removed' : 'changed';
}

/** The pairs that differ in their `essence`, which is the whole item by default. */
export function findChangedPairs<Item>(
  before: readonly Item[],
  after: readonly Item[],
  keyOf: (item: Item) => string,
  essence: (item: Item) => unknown = (item) => item,
): Pairing<Item>[] {
  return pairUp(before, after, keyOf).filter(
    (pair) =>
      pair.before === undefined || pair.after === undefined || !isSame(essence(pair.before), essence(pair.after)),
  );
}
