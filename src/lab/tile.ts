// Finds the files that, run together, make up a text for which the request names no file.
import type { FileView } from '../tree/view.js';
import { type Alignment, align, skipSpace } from './align.js';

/** Enough of a file to rule out nearly all that do not match. */
const HEAD_BYTES = 96;

export interface Match {
  path: string;
  alignment: Alignment;
}

export interface Tile {
  /** Every file that gives this stretch of text. */
  matches: Match[];
  end: number;
}

export interface Tiling {
  tiles: Tile[];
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
  tile(wire: Buffer): Tiling {
    const options = new Map<number, Tile[]>();
    const search = (from: number, mayCut: boolean, failed: Set<number>): Tile[] | null => {
      const at = skipSpace(wire, from);
      if (at === wire.length) return [];
      if (failed.has(at)) return null;
      failed.add(at);
      const tiles = options.get(at) ?? this.#tilesAt(wire, at);
      options.set(at, tiles);
      for (const tile of tiles) {
        const rest = mayCut || isComplete(tile) ? search(tile.end, mayCut, failed) : null;
        if (rest) return [tile, ...rest];
      }
      return null;
    };
    const whole = search(0, false, new Set()) ?? search(0, true, new Set());
    if (whole) return { tiles: whole, unexplained: [] };

    const tiling: Tiling = { tiles: [], unexplained: [] };
    for (let at = skipSpace(wire, 0); at < wire.length; ) {
      const tile = this.#tilesAt(wire, at, true)[0];
      const end = tile?.end ?? (wire.indexOf(10, at) + 1 || wire.length);
      if (tile) tiling.tiles.push(tile);
      else tiling.unexplained.push(wire.toString('utf8', at, end).trim());
      at = skipSpace(wire, end);
    }
    return tiling;
  }

  #tilesAt(wire: Buffer, at: number, likelyOnly = false): Tile[] {
    const tiles = new Map<string, Tile>();
    for (const [path, head] of this.#heads) {
      if (!this.#isLikely(path) && (likelyOnly || !beginsAlike(head, wire, at))) continue;
      const alignment = align(this.#view.read(path) ?? head, wire, at);
      const { end, complete, matched } = alignment;
      const atEnd = skipSpace(wire, end) === wire.length;
      const endsAtSpace = skipSpace(wire, end) > end || skipSpace(wire, end - 1) >= end;
      if (!matched || !(atEnd || (complete && endsAtSpace))) continue;
      const key = `${skipSpace(wire, end)} ${complete}`;
      const tile = tiles.get(key) ?? { matches: [], end };
      tiles.set(key, tile);
      tile.matches.push({ path, alignment });
    }
    const likelihood = (tile: Tile) => Number(tile.matches.some(({ path }) => this.#isLikely(path)));
    return [...tiles.values()].sort(
      (a, b) => Number(isComplete(b)) - Number(isComplete(a)) || likelihood(b) - likelihood(a) || b.end - a.end,
    );
  }

  #isLikely(path: string): boolean {
    return this.#likely.has(this.#view.realPath(path));
  }
}

function isComplete(tile: Tile): boolean {
  return tile.matches[0]?.alignment.complete ?? false;
}

function beginsAlike(head: Uint8Array, wire: Buffer, at: number): boolean {
  const first = head[0] as number;
  if (first > 0x20 && first < 0x80 && first !== wire[at]) return false;
  const { cutAt, end } = align(head, wire, at);
  // The head may itself end inside a character.
  return cutAt >= head.length - 3 || skipSpace(wire, end) === wire.length;
}
