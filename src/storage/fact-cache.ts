// Facts that are slow to work out, kept between runs. A key names all that its fact depends on, so the cache saves time
// and alters no result. A cache that cannot be read or written costs only that time.
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { hashJson } from '../text/hash.js';
import { VERSION } from '../version.js';
import { cacheDirectory } from './scratch.js';
import { writeWholeFile } from './write.js';

/** Past this, the oldest facts are dropped. */
const MAX_CACHE_BYTES = 64 * 1024 * 1024;

const folder = () => join(cacheDirectory(), 'facts');
const fileOf = (key: unknown) => join(folder(), hashJson([VERSION, key]));

export function readFact(key: unknown): Buffer | null {
  try {
    return readFileSync(fileOf(key));
  } catch {
    return null;
  }
}

export function keepFact(key: unknown, fact: string | Buffer): void {
  if (fact.length > MAX_CACHE_BYTES / 4) return;
  try {
    // A fact can hold text of the repository.
    mkdirSync(folder(), { recursive: true, mode: 0o700 });
    writeWholeFile(fileOf(key), fact);
    const files = readdirSync(folder()).map((name) => ({ name, stats: statSync(join(folder(), name)) }));
    let total = 0;
    for (const { name, stats } of files.sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs)) {
      total += stats.size;
      if (total > MAX_CACHE_BYTES) rmSync(join(folder(), name));
    }
  } catch {
    // The next run works it out again.
  }
}
