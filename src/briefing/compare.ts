import { diff } from '../text/vendor.js';
import type { Workspace } from '../tree/workspace.js';
import { type ContextDifference, compareWithObserved } from './compare-context.js';
import { pairUp } from './pairing.js';
import { sentText } from './source.js';
import { type Briefing, type Hashes, isSent, type Source } from './types.js';

/**
 * How a source differs between two briefings. `changed` is other text in the same file, `truncated` a cut that is
 * new, gone or moved, and `retimed` a move between launch and lazy loading.
 */
export type DifferenceKind = 'added' | 'removed' | 'changed' | 'truncated' | 'reordered' | 'retimed';

export interface Difference {
  kind: DifferenceKind;
  path: string;
  /** Null when the first briefing does not tell the language model of this file. */
  before: Source | null;
  /** Null when the second does not. */
  after: Source | null;
}

export interface CompareOptions {
  /**
   * The files behind both briefings, when they are the same files. With it, byte ranges are equal when they
   * give the same visible text: a request shows neither a stripped blank line nor how much of a cut character was kept.
   */
  workspace?: Workspace;
  /** The files that are compared even while they only wait for a touch, or are only named to the language model. */
  awaited?: (path: string) => boolean;
}

/** The one comparison of briefings: predicted against observed, one commit against another, and two releases. */
export function compareBriefings(before: Briefing, after: Briefing, options: CompareOptions = {}): Difference[] {
  // To name a file adds nothing where both sides send its text, and a request cannot show under which link that came.
  const sentBy = ({ sources }: Briefing) => new Set(sources.filter(isSent).map(({ real_path }) => real_path));
  const [was, is] = [sentBy(before), sentBy(after)];
  const counts = (source: Source) => isSent(source) || !was.has(source.real_path) || !is.has(source.real_path);
  const [left, right] = [told(before).filter(counts), told(after).filter(counts)];
  const pairs = pairSources(left, right);
  const differences: Difference[] = [];
  const report = (kind: DifferenceKind, a: Source | null, b: Source | null) =>
    differences.push({ kind, path: ((b?.candidates ? (a ?? b) : (b ?? a)) as Source).path, before: a, after: b });

  for (const source of left) {
    const partner = pairs.get(source);
    if (!partner) {
      report('removed', source, null);
      continue;
    }
    if (source.phase !== partner.phase) report('retimed', source, partner);
    if (!isSent(source)) continue;
    const isCut = source.status === 'truncated' || partner.status === 'truncated';
    const cutMoved = isCut && !sendsSameBytes(source, partner, options);
    if (cutMoved) report('truncated', source, partner);
    const isSameFile = source.sha256 === partner.sha256 || partner.candidates !== undefined;
    if (!isSameFile || (!isCut && !sendsSameBytes(source, partner, options))) report('changed', source, partner);
  }
  const paired = new Set(pairs.values());
  for (const source of right) if (!paired.has(source)) report('added', null, source);

  if (before.order === 'defined' && after.order === 'defined') {
    const kept = left.filter((source) => isSent(source) && pairs.get(source)?.phase === source.phase);
    for (const source of findMoved(kept, pairs, right)) report('reordered', source, pairs.get(source) ?? null);
  }
  return options.awaited
    ? [...differences, ...compareAwaited(before, after, options.awaited, differences)]
    : differences;
}

function compareAwaited(
  first: Briefing,
  second: Briefing,
  isAwaited: (path: string) => boolean,
  found: readonly Difference[],
): Difference[] {
  const reported = new Set(found.map(({ path }) => path));
  const waitingIn = ({ sources }: Briefing) =>
    sources.filter(
      ({ status, path }) => (status === 'conditional' || status === 'listed') && isAwaited(path) && !reported.has(path),
    );
  return pairUp(waitingIn(first), waitingIn(second), ({ path }) => path).flatMap((pair): Difference[] => {
    const { key: path, before = null, after = null } = pair;
    if (!before || !after) return [{ kind: after ? 'added' : 'removed', path, before, after }];
    if (before.sha256 !== after.sha256 || before.scope !== after.scope)
      return [{ kind: 'changed', path, before, after }];
    const [was, is] = [before, after].map(({ triggers = ['read'] }) => triggers.join());
    return was === is ? [] : [{ kind: 'retimed', path, before, after }];
  });
}

export interface Agreement {
  /** From the predicted to the observed. */
  differences: Difference[];
  /**
   * The differences that the loader model is at fault for. A loader model makes no claim about a file whose status it
   * gives as unknown.
   */
  mistakes: Difference[];
  /** The same two lists for the skills, sub-agents, settings and programs. */
  context: { differences: ContextDifference[]; mistakes: ContextDifference[] };
  status: 'agree' | 'disagree' | 'unknown';
}

/** The one judge of whether a client sent what was predicted. */
export function judgeAgreement(predicted: Briefing, observed: Briefing, workspace: Workspace): Agreement {
  const differences = compareBriefings(predicted, observed, { workspace });
  const unknown = new Set(predicted.sources.flatMap(({ path, status }) => (status === 'unknown' ? path : [])));
  const mistakes = differences.filter(({ path }) => !unknown.has(path));
  const context = compareWithObserved(predicted, observed);
  const isWrong = mistakes.length + context.mistakes.length > 0;
  const isInDoubt = unknown.size > 0 || predicted.context?.some(({ status }) => status === 'unknown');
  return { differences, mistakes, context, status: isWrong ? 'disagree' : isInDoubt ? 'unknown' : 'agree' };
}

function told({ sources }: Briefing): Source[] {
  return sources.filter((source) => isSent(source) || source.status === 'listed');
}

/** Pairs each source with its counterpart: first the sure matches, then those that only content supports. */
function pairSources(left: readonly Source[], right: readonly Source[]): Map<Source, Source> {
  const pairs = new Map<Source, Source>();
  const free = new Set(right);
  const couldBe = (a: Source, b: Source) =>
    a.candidates?.some((path) => path === b.path || path === b.real_path) ?? false;
  const isSame = (a: Source, b: Source) =>
    a.real_path === b.real_path || a.path === b.path || couldBe(a, b) || couldBe(b, a);
  const tests: ((a: Source, b: Source) => boolean)[] = [(a, b) => a.phase === b.phase && isSame(a, b), isSame];
  for (const test of tests) {
    for (const source of left) {
      if (pairs.has(source)) continue;
      for (const other of free) {
        if (isSent(source) !== isSent(other) || !test(source, other)) continue;
        pairs.set(source, other);
        free.delete(other);
        break;
      }
    }
  }
  return pairs;
}

/** The fewest sources that have to move to turn one order into the other. */
function findMoved(kept: readonly Source[], pairs: ReadonlyMap<Source, Source>, right: readonly Source[]): Source[] {
  const positions = new Map(right.map((source, index) => [source, index]));
  const position = (source: Source) => positions.get(pairs.get(source) as Source) ?? 0;
  const byPosition = (a: Source, b: Source) => position(a) - position(b);
  // Within a group whose order the disk decides, any order is the same order.
  const runs: Source[][] = [];
  const groupOf = (source: Source | undefined) => source && (source.order_group ?? pairs.get(source)?.order_group);
  for (const source of kept) {
    const run = runs.at(-1);
    if (run && groupOf(source) !== undefined && groupOf(source) === groupOf(run[0])) run.push(source);
    else runs.push([source]);
  }
  const settled = runs.flatMap((run) => run.toSorted(byPosition));
  const reordered = kept.toSorted(byPosition);
  if (reordered.every((source, index) => source === settled[index])) return [];
  return diff()
    .diffArrays(settled, reordered)
    .flatMap(({ added, value }) => (added ? value : []));
}

function sendsSameBytes(a: Source, b: Source, { workspace }: CompareOptions): boolean {
  if (a.status === 'truncated' && b.status === 'truncated' && a.included_bytes === b.included_bytes) return true;
  if (a.excluded.join() === b.excluded.join()) return true;
  const visible = (source: Source) => workspace && sentText(workspace, source).replace(/\s+/g, '');
  return workspace !== undefined && visible(a) === visible(b);
}

export function movedHashes(before: Hashes, after: Hashes): (keyof Hashes)[] {
  return (['sources', 'graph', 'settings', 'effective', 'context'] as const).filter(
    (name) => before[name] !== after[name],
  );
}
