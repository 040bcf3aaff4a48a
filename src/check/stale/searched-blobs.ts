// Remembers which of git's blobs define none of some names. A blob never changes, so this saves time and alters no result.
import { mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { cacheDirectory } from '../../storage/scratch.js';
import { writeWholeFile } from '../../storage/write.js';
import { sha256 } from '../../text/hash.js';
import { stringsOf, valueAt } from '../../text/structured.js';
import { VERSION } from '../../version.js';

/** Fewer blobs than this are searched again sooner than they are worth a file. */
const LEAST_KEPT = 500;

export interface SearchedBlobs {
  /** The ids of blobs that define none of the names. */
  barren: ReadonlySet<string>;
  /** Keeps these ids for the next run, in place of the others. */
  keep(ids: readonly string[]): void;
}

/** `key` tells one repository's record from another's. A cache that cannot be read or written is passed over. */
export function openSearchedBlobs(key: string, names: readonly string[]): SearchedBlobs {
  const path = join(cacheDirectory(), 'symbols', `${sha256(`${VERSION} ${key}`).slice(0, 32)}.json`);
  let barren = new Set<string>();
  try {
    const held: unknown = JSON.parse(readFileSync(path, 'utf8'));
    const searched = new Set(stringsOf(valueAt(held, 'names')));
    if (names.every((name) => searched.has(name))) barren = new Set(stringsOf(valueAt(held, 'barren')));
  } catch {
    // Every blob is searched.
  }
  return {
    barren,
    keep(ids) {
      if (ids.length < LEAST_KEPT || ids.every((id) => barren.has(id))) return;
      try {
        mkdirSync(dirname(path), { recursive: true });
        writeWholeFile(path, JSON.stringify({ names, barren: ids }));
      } catch {
        // The next run searches them again.
      }
    },
  };
}
