// Sets what a past run was told against what it should have been told.
import { compareBriefings, type Difference } from '../briefing/compare.js';
import { type ContextDifference, compareWithObserved } from '../briefing/compare-context.js';
import type { ContextItem } from '../briefing/context.js';
import { type Briefing, isSent, type Source } from '../briefing/types.js';
import type { Recalled } from '../observe/transcripts/recall.js';
import type { Expected, Touched } from './expect.js';

/** The path in a difference about text that was sent as instructions, and that no known version of any file holds. */
export const UNKNOWN_FILE = '(unknown)';

/** What the transcript can show. */
export interface Coverage {
  launch: boolean;
  /** True when the absence of a record means that nothing arrived. */
  later: boolean;
}

export interface RunDifferences {
  /** From the expected to the recalled. */
  differences: Difference[];
  context_differences: ContextDifference[];
}

/** An edit that was asked for before a rule that governs the file had arrived. */
export interface EarlyEdit {
  path: string;
  rule: string;
  edited_at: string;
  /** Null when the rule never arrived. */
  arrived_at: string | null;
}

/** The user's own files, outside the repository, are no difference. */
export function compareRun(
  expected: Expected,
  recalled: Recalled,
  touches: readonly Touched[],
  covers: Coverage,
): RunDifferences {
  const { launch, tree } = expected;
  const { briefing, unexplained, lists } = recalled;
  const seen = briefing.sources.filter(({ path }) => !path.startsWith('../'));
  const arrived = new Set(seen.filter(isSent).map(({ real_path }) => real_path));
  const touched = new Set(touches.map(({ path }) => path));
  const brought = touches.flatMap(expected.broughtBy).filter(({ path, real_path, imported_by }) => {
    if (arrived.has(real_path)) return true;
    // A client does not send a file that the agent has opened itself, and may record no import of a later one.
    return covers.later && !touched.has(path) && imported_by === null;
  });
  // A search, a shell or a mention can bring a waiting file too, and those are not followed.
  const waiting = seen.flatMap((source) => {
    const known =
      source.phase === 'lazy' &&
      launch.sources.find(({ real_path, status }) => real_path === source.real_path && status !== 'skipped');
    return known && !isSent(known) ? { ...source, sha256: known.sha256 } : [];
  });
  const later = new Map(
    [...waiting, ...brought.reverse()].map((source) => [source.real_path, { ...source, order_group: 'later' }]),
  );
  const atLaunch = launch.sources.filter(
    (source) => covers.launch && (isSent(source) || (source.status === 'listed' && !later.has(source.real_path))),
  );
  const before: Briefing = { ...launch, sources: [...atLaunch, ...later.values()] };
  const unknown = new Set(launch.sources.flatMap(({ path, status }) => (status === 'unknown' ? path : [])));
  const differences = compareBriefings(before, { ...briefing, sources: seen }, { workspace: tree }).filter(
    ({ kind, path, before: was, after }) =>
      !unknown.has(path) &&
      !(after?.bytes_evidence === 'missing' && was && kind !== 'retimed' && was.sha256 === after.sha256),
  );
  const isListed = ({ kind, phase }: ContextItem) =>
    phase === 'launch' && lists.includes(kind === 'command' ? 'skill' : (kind as 'skill'));
  const own = briefing.context?.filter(({ path }) => !path.startsWith('../'));
  return {
    differences: unexplained === 0 ? differences : blameUnexplained(differences),
    context_differences: compareWithObserved(
      { context: launch.context?.filter(isListed) },
      { context: own?.filter(isListed) },
    ).mistakes,
  };
}

/** A file that seems to be missing may be where the unknown text came from. */
function blameUnexplained(differences: readonly Difference[]): Difference[] {
  const isMissing = ({ kind, before }: Difference) =>
    kind === 'removed' && before?.phase === 'launch' && isSent(before);
  return differences.some(isMissing)
    ? differences.map((one) => (isMissing(one) ? { ...one, kind: 'changed' } : one))
    : [...differences, { kind: 'added', path: UNKNOWN_FILE, before: null, after: null }];
}

/** `arrivals` has the time at which each file first reached the language model, by its real path. */
export function findEarlyEdits(
  { broughtBy }: Expected,
  touches: readonly Touched[],
  arrivals: ReadonlyMap<string, number>,
  covers: Coverage,
): EarlyEdit[] {
  const iso = (time: number) => new Date(time).toISOString();
  const isRule = ({ imported_by }: Source) => imported_by === null;
  return touches
    .filter(({ trigger }) => trigger === 'write')
    .flatMap(({ path, at }) =>
      broughtBy({ path, trigger: 'read' })
        .filter(isRule)
        .flatMap(({ path: rule, real_path }): EarlyEdit[] => {
          const arrival = arrivals.get(real_path);
          const isEarly = arrival === undefined ? covers.later : arrival > at;
          return isEarly && real_path !== path
            ? [{ path, rule, edited_at: iso(at), arrived_at: arrival === undefined ? null : iso(arrival) }]
            : [];
        }),
    );
}
