import type { Traced } from './collect.js';
import { compareSeverities } from './finding.js';

/**
 * The findings that a change brought about or made worse. `moves` gives the new name of each file that it renamed.
 * Lines are not compared, since any edit shifts them.
 */
export function keepIntroduced(
  after: readonly Traced[],
  before: readonly Traced[],
  moves: ReadonlyMap<string, string | null>,
): Traced[] {
  const identify = ({ finding, subject }: Traced, path: string) => `${finding.rule}\0${path}\0${subject}`;
  const known = new Map<string, Traced[]>();
  for (const old of before) {
    const key = identify(old, moves.get(old.finding.path) ?? old.finding.path);
    known
      .set(key, known.get(key) ?? [])
      .get(key)
      ?.push(old);
  }
  const earlier = new Map<Traced, Traced>();
  // Of several findings on one subject, those on an unchanged line are paired first.
  for (const needsSameText of [true, false]) {
    for (const now of after.filter((one) => !earlier.has(one))) {
      const candidates = known.get(identify(now, now.finding.path)) ?? [];
      const at = candidates.findIndex((old) => !needsSameText || old.finding.excerpt === now.finding.excerpt);
      if (at >= 0) earlier.set(now, candidates.splice(at, 1)[0] as Traced);
    }
  }
  return after.filter((now) => {
    const old = earlier.get(now);
    return !old || isWorse(now, old);
  });
}

function isWorse(now: Traced, old: Traced): boolean {
  return (
    compareSeverities(now.finding.severity, old.finding.severity) > 0 ||
    now.extent > old.extent ||
    now.finding.clients.some((client) => !old.finding.clients.includes(client))
  );
}
