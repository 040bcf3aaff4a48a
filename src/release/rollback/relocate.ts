// A release as it would read had its directories been where they are now.
import { decodeData } from '../../text/decode.js';
import { yaml } from '../../text/vendor.js';
import { dirname, isInside, relative, resolve } from '../../tree/paths.js';
import type { Move } from './moves.js';

/** The keys of a manifest whose values are paths, or globs that start with one. */
const PATH_KEYS = new Set('root cwd target_path paths sources from to source scope pattern matches misses'.split(' '));

/** Where a path from the root lies after the moves. The innermost directory decides. */
export function relocate(moves: readonly Move[], path: string): string {
  const [move] = moves.filter(({ from }) => isInside(from, path)).sort((a, b) => b.from.length - a.from.length);
  return move ? move.to + path.slice(move.from.length) : path;
}

export function reverse(moves: readonly Move[]): Move[] {
  return moves.map(({ from, to }) => ({ from: to, to: from }));
}

/** The target of the link at `path`, written so that it leads to the same file after the moves. */
export function relocateLink(moves: readonly Move[], path: string, target: string): string {
  const end = relative('/repo', resolve('/repo', `${path}/../${target}`));
  if (target.startsWith('/') || end.startsWith('../')) return target;
  const [dir, meant] = [dirname(resolve('/repo', relocate(moves, path))), resolve('/repo', relocate(moves, end))];
  return resolve(dir, target) === meant ? target : relative(dir, meant);
}

export function relocateManifest(moves: readonly Move[], bytes: Uint8Array): Uint8Array {
  const { isPair, isScalar, parseDocument, visit } = yaml();
  const text = decodeData(bytes);
  const edits: [start: number, end: number, value: string][] = [];
  visit(parseDocument(text), {
    Scalar(role, { value, range }, way) {
      const key = way.findLast(isPair)?.key;
      if (role === 'key' || typeof value !== 'string' || !range || !isScalar(key) || !PATH_KEYS.has(String(key.value)))
        return;
      const path = value.replace(/^\.\//, '');
      if (relocate(moves, path) !== path) edits.push([range[0], range[1], JSON.stringify(relocate(moves, path))]);
    },
  });
  if (edits.length === 0) return bytes;
  return Buffer.from(
    edits.reduceRight((rest, [start, end, value]) => rest.slice(0, start) + value + rest.slice(end), text),
  );
}
