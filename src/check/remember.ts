/** Remembers a result for each key. A root file is met again in every launch below it. */
export function remember<Value>(): (key: string, compute: () => Value) => Value {
  const known = new Map<string, Value>();
  return (key, compute) => {
    if (!known.has(key)) known.set(key, compute());
    return known.get(key) as Value;
  };
}
