import { isSpaceByte } from '../text/decode.js';
import { invertRanges } from '../text/ranges.js';
import { diff } from '../text/vendor.js';
import { resolve } from '../tree/paths.js';
import type { Workspace } from '../tree/workspace.js';
import { type Briefing, isSent, type Source } from './types.js';

/**
 * How a source differs between two briefings. `changed` is other text in the same file, `truncated` a cut that is
 * new, gone or moved, and `retimed` a move between launch and lazy loading.
 */
export type DifferenceKind = 'added' | 'removed' | 'changed' | 'truncated' | 'reordered' | 'retimed';

export interface Difference {
  kind: DifferenceKind;
  path: string;
  /** Null when the first briefing does not tell the model of this file. */
  before: Source | null;
  /** Null when the second does not. */
  after: Source | null;
}

export interface CompareOptions {
  /**
   * The files behind both briefings, when they are the same files. With it, byte ranges that differ only in white
   * space are equal: a request does not show whether a blank line was stripped or kept.
   */
  workspace?: Workspace;
}

/** The one comparison of briefings: predicted against observed, one commit against another, and two releases. */
export function compareBriefings(before: Briefing, after: Briefing, options: CompareOptions = {}): Difference[] {
  const [left, right] = [told(before), told(after)];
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
    const cutMoved =
      source.status !== partner.status || (source.status === 'truncated' && !sendsSameBytes(source, partner, options));
    if (cutMoved) report('truncated', source, partner);
    const isSameFile = source.sha256 === partner.sha256 || partner.candidates !== undefined;
    if (!isSameFile || (!cutMoved && !sendsSameBytes(source, partner, options))) report('changed', source, partner);
  }
  const paired = new Set(pairs.values());
  for (const source of right) if (!paired.has(source)) report('added', null, source);

  if (before.order === 'defined' && after.order === 'defined') {
    const kept = left.filter((source) => isSent(source) && pairs.get(source)?.phase === source.phase);
    for (const source of findMoved(kept, pairs, right)) report('reordered', source, pairs.get(source) ?? null);
  }
  return differences;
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
  const reordered = kept.toSorted((a, b) => position(a) - position(b));
  if (reordered.every((source, index) => source === kept[index])) return [];
  return diff()
    .diffArrays([...kept], reordered)
    .flatMap(({ added, value }) => (added ? value : []));
}

function sendsSameBytes(a: Source, b: Source, { workspace }: CompareOptions): boolean {
  if (a.status === 'truncated' && a.included_bytes === b.included_bytes) return true;
  if (a.excluded.join() === b.excluded.join()) return true;
  if (!workspace) return false;
  const visible = (source: Source) =>
    Buffer.concat(
      invertRanges(source.excluded, source.bytes).map(([start, end]) => {
        const part =
          workspace.view.readPart(resolve(workspace.root, source.real_path), end - start, start) ?? new Uint8Array();
        const afterBom = start === 0 && part[0] === 0xef && part[1] === 0xbb && part[2] === 0xbf ? 3 : 0;
        return part.subarray(afterBom).filter((byte) => !isSpaceByte(byte));
      }),
    );
  return visible(a).equals(visible(b));
}
