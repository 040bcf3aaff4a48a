import { createHash } from 'node:crypto';

/** Choices that depend only on the seed, on every machine and version of Node. */
export class Random {
  /** The features that the choices so far have used. */
  readonly features = new Set<string>();
  readonly #seed: string;
  #drawn = 0;

  constructor(seed: string) {
    this.#seed = seed;
  }

  /** From `least` to `most`, both included. */
  int(least: number, most: number): number {
    return (
      least +
      (createHash('sha256')
        .update(`${this.#seed}:${this.#drawn++}`)
        .digest()
        .readUInt32BE() %
        (most - least + 1))
    );
  }

  /** True with this chance in a hundred. When true, `feature` is noted as used. */
  chance(percent: number, feature?: string): boolean {
    const isSo = this.int(1, 100) <= percent;
    if (isSo && feature) this.features.add(feature);
    return isSo;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.int(0, items.length - 1)] as Item;
  }

  /** One of the values, with `<feature>: <its key>` noted as used. */
  variant<Item>(feature: string, variants: Record<string, Item>): Item {
    const key = this.pick(Object.keys(variants));
    this.features.add(`${feature}: ${key}`);
    return variants[key] as Item;
  }
}
