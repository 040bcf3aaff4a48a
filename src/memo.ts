// Results that are worked out once. A root file is met again in every launch below it, and by every client.

const TEXTS = { most: 500, length: 64 * 1024, hashed: 1024 };

/** Computes a value when it is first asked for, and keeps it. */
export function once<Value>(compute: () => Value): () => Value {
  let result: { value: Value } | undefined;
  return () => {
    result ??= { value: compute() };
    return result.value;
  };
}

/** Keeps the result for each key for as long as the returned function lives. */
export function perKey<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  return keptIn(new Map(), compute);
}

/** Keeps the result for each object for as long as that object lives. */
export function perObject<Key extends object, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  return keptIn(new WeakMap(), compute);
}

/** Like `perKey`, where the key names the result but does not suffice to compute it. */
export function remember<Value>(): (key: string, compute: () => Value) => Value {
  const slots = perKey((_: string): { value?: Value } => ({}));
  return (key, compute) => {
    const slot = slots(key);
    if (!('value' in slot)) slot.value = compute();
    return slot.value as Value;
  };
}

/** For a function that lives as long as the process. It keeps only the latest results, and none for a long text. */
export function perText<Value>(compute: (text: string) => Value): (text: string) => Value {
  const known = new Map<string | number, { text: string; value: Value }>();
  return (text) => {
    if (text.length > TEXTS.length) return compute(text);
    // To hash a page costs more than to compare it with another of its length.
    const key = text.length > TEXTS.hashed ? text.length : text;
    const held = known.get(key);
    if (held?.text === text) return held.value;
    if (known.size >= TEXTS.most) known.clear();
    const value = compute(text);
    known.set(key, { text, value });
    return value;
  };
}

function keptIn<Key, Value>(
  known: { get(key: Key): Value | undefined; has(key: Key): boolean; set(key: Key, value: Value): unknown },
  compute: (key: Key) => Value,
): (key: Key) => Value {
  return (key) => {
    let value = known.get(key);
    if (value === undefined && !known.has(key)) {
      value = compute(key);
      known.set(key, value);
    }
    return value as Value;
  };
}

/** The items by their keys, each group in the order given. */
export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, [Item, ...Item[]]> {
  const groups = new Map<Key, [Item, ...Item[]]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/** Like `perKey`, for work that is cheaper in bulk. `compute` gets the keys that are new, and answers in their order. */
export function perKeyInBulk<Value>(
  compute: (keys: string[]) => readonly Value[],
): (keys: readonly string[]) => Value[] {
  const known = new Map<string, Value>();
  return (keys) => {
    const fresh = [...new Set(keys)].filter((key) => !known.has(key));
    const values = fresh.length > 0 ? compute(fresh) : [];
    for (const [at, key] of fresh.entries()) known.set(key, values[at] as Value);
    return keys.map((key) => known.get(key) as Value);
  };
}
