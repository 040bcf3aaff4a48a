/** Two releases that differ, with nothing between them that could be tried. */
export interface Boundary<Outcome> {
  before: { version: string; outcome: Outcome };
  after: { version: string; outcome: Outcome };
  /** The releases between the two. None of them could be tried, so any of them may be the first to change. */
  untried: string[];
}

export interface Bisection<Outcome> {
  /** Oldest first, with both ends. */
  releases: readonly string[];
  first: Outcome;
  last: Outcome;
  /** Null for a release that cannot be tried. No release is asked for twice. */
  attempt(version: string, remaining: number): Promise<Outcome | null>;
  isSame(a: Outcome, b: Outcome): boolean;
}

/**
 * Yields each change from the first release to the last, oldest first. The next one is searched for only when it is
 * asked for. A change that is undone between two tried releases cannot be seen.
 */
export async function* findBoundaries<Outcome>(bisection: Bisection<Outcome>): AsyncGenerator<Boundary<Outcome>> {
  const { releases, attempt, isSame } = bisection;
  const tried = new Map<number, Outcome | null>([
    [0, bisection.first],
    [releases.length - 1, bisection.last],
  ]);
  const at = (index: number) => ({ version: releases[index] as string, outcome: tried.get(index) as Outcome });

  for (let start = 0; ; ) {
    const known = [...tried.keys()]
      .filter((index) => index >= start && tried.get(index) !== null)
      .sort((a, b) => a - b);
    const changed = known.findIndex((index) => !isSame(at(start).outcome, at(index).outcome));
    if (changed < 0) return;
    const [low, high] = known.slice(changed - 1, changed + 1) as [number, number];
    const open = releases.map((_, index) => index).filter((index) => index > low && index < high && !tried.has(index));
    const next = open[open.length >> 1];
    if (next === undefined) {
      yield { before: at(low), after: at(high), untried: releases.slice(low + 1, high) };
      start = high;
    } else {
      tried.set(next, await attempt(releases[next] as string, open.length));
    }
  }
}
