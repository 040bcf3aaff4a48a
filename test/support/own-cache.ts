// Runs before each test file, and gives it a cache of its own. Trials and facts that an earlier run of the tests left in
// the machine's cache would change what briefed does and prints.
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, inject } from 'vitest';
import { linkClients } from './cache.js';

const cache = realpathSync(mkdtempSync(join(tmpdir(), 'briefed-cache-')));
process.env.BRIEFED_CACHE_DIR = linkClients(cache, inject('clientsCache'));
afterAll(() => rmSync(cache, { recursive: true, force: true }));
