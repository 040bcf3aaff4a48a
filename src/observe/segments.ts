// Finds the files that, run together, make up a text for which the request names no file.
import type { FileView } from '../tree/view.js';
import { type Alignment, align, skipSpace } from './align.js';

/** Enough of a file to rule out nearly all that do not match. */
const HEAD_BYTES = 96;

export interface Match {
  path: string;
  alignment: Alignment;
}

export interface Segment {
  /** Every file that gives this stretch of text. */
  matches: Match[];
  end: number;
}

export interface Tiling {
  segments: Segment[];
  /** The lines that no file accounts for. */
  unexplained: string[];
}

/** The files of a tree, ready to be searched by how they begin. */
export class Candidates {
  readonly #view: FileView;
  readonly #likely: ReadonlySet<string>;
  readonly #heads: [path: string, head: Uint8Array][];

  /** `likely` holds real paths. Only such a file is tried with its beginning stripped, and it wins over any other. */
  constructor(view: FileView, paths: Iterable<string>, likely: ReadonlySet<string>) {
    this.#view = view;
    this.#likely = likely;
    this.#heads = [...paths].flatMap((path) => {
      const head = view.readPart(path, HEAD_BYTES);
      return head?.length ? [[path, head] as [string, Uint8Array]] : [];
    });
  }

  /** A whole tiling is sought first, then one whose last file is cut, and only then one with gaps. */
  findSegments(wire: Buffer): Tiling {
    const options = new Map<number, Segment[]>();
    const search = (from: number, mayCut: boolean, failed: Set<number>): Segment[] | null => {
      const at = skipSpace(wire, from);
      if (at === wire.length) return [];
      if (failed.has(at)) return null;
      failed.add(at);
      const segments = options.get(at) ?? this.#segmentsAt(wire, at);
      options.set(at, segments);
      for (const segment of segments) {
        const rest = mayCut || isComplete(segment) ? search(segment.end, mayCut, failed) : null;
        if (rest) return [segment, ...rest];
      }
      return null;
    };
    const whole = search(0, false, new Set()) ?? search(0, true, new Set());
    if (whole) return { segments: whole, unexplained: [] };

    const tiling: Tiling = { segments: [], unexplained: [] };
    for (let at = skipSpace(wire, 0); at < wire.length; ) {
      const segment = this.#segmentsAt(wire, at, true)[0];
      const end = segment?.end ?? (wire.indexOf(10, at) + 1 || wire.length);
      if (segment) tiling.segments.push(segment);
      else tiling.unexplained.push(wire.toString('utf8', at, end).trim());
      at = skipSpace(wire, end);
    }
    return tiling;
  }

  #segmentsAt(wire: Buffer, at: number, likelyOnly = false): Segment[] {
    const segments = new Map<string, Segment>();
    for (const [path, head] of this.#heads) {
      if (!this.#isLikely(path) && (likelyOnly || !beginsAlike(head, wire, at))) continue;
      const alignment = align(this.#view.read(path) ?? head, wire, at);
      const { end, complete, matched } = alignment;
      const atEnd = skipSpace(wire, end) === wire.length;
      const endsAtSpace = skipSpace(wire, end) > end || skipSpace(wire, end - 1) >= end;
      if (!matched || !(atEnd || (complete && endsAtSpace))) continue;
      const key = `${skipSpace(wire, end)} ${complete}`;
      const segment = segments.get(key) ?? { matches: [], end };
      segments.set(key, segment);
      segment.matches.push({ path, alignment });
    }
    const likelihood = (segment: Segment) => Number(segment.matches.some(({ path }) => this.#isLikely(path)));
    return [...segments.values()].sort(
      (a, b) => Number(isComplete(b)) - Number(isComplete(a)) || likelihood(b) - likelihood(a) || b.end - a.end,
    );
  }

  #isLikely(path: string): boolean {
    return this.#likely.has(this.#view.realPath(path));
  }
}

function isComplete(segment: Segment): boolean {
  return segment.matches[0]?.alignment.complete ?? false;
}

function beginsAlike(head: Uint8Array, wire: Buffer, at: number): boolean {
  const first = head[0] as number;
  if (first > 0x20 && first < 0x80 && first !== wire[at]) return false;
  const { cutAt, end } = align(head, wire, at);
  // The head may itself end inside a character.
  return cutAt >= head.length - 3 || skipSpace(wire, end) === wire.length;
}
