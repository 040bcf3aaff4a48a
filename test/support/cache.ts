import { existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';

/** Lends an empty cache the programs that are installed in another, if one is given, and nothing else. */
export function linkClients(cache, from) {
  for (const part of from ? ['clients', 'node'] : [])
    if (existsSync(join(from, part))) symlinkSync(join(from, part), join(cache, part));
  return cache;
}
