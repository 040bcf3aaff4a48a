import { chmodSync, mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { isRunning, processSpace } from '../tree/processes.js';

/** Where installed clients, and results that can be reused, are kept. */
export function cacheDirectory(): string {
  const { BRIEFED_CACHE_DIR, XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  if (BRIEFED_CACHE_DIR) return resolve(BRIEFED_CACHE_DIR);
  const byPlatform: Record<string, string | undefined> = {
    darwin: join(homedir(), 'Library/Caches'),
    win32: LOCALAPPDATA,
  };
  return join(XDG_CACHE_HOME || byPlatform[process.platform] || join(homedir(), '.cache'), 'briefed');
}

const SCRATCH = /^\.briefed-(\d+)-(\d+)-\w{6}$/;

export function isScratch(name: string): boolean {
  return SCRATCH.test(name);
}

/** A new private folder in `parent`. Those left there by a process that was killed are removed first. */
export function makeScratch(parent: string = tmpdir()): string {
  mkdirSync(parent, { recursive: true });
  for (const name of readdirSync(parent)) {
    const owner = SCRATCH.exec(name);
    if (owner && owner[1] === processSpace() && !isRunning(Number(owner[2]))) removeTree(join(parent, name));
  }
  return realpathSync(mkdtempSync(join(parent, `.briefed-${processSpace()}-${process.pid}-`)));
}

/** Removes a folder that a client may have left without write permission. What cannot be removed is left. */
export function removeTree(dir: string): void {
  try {
    rmSync(dir, { recursive: true, force: true });
  } catch {
    try {
      unlock(dir);
      rmSync(dir, { recursive: true, force: true, maxRetries: 3 });
    } catch {
      // The process belongs to another user.
    }
  }
}

function unlock(dir: string): void {
  chmodSync(dir, 0o700);
  for (const entry of readdirSync(dir, { withFileTypes: true })) if (entry.isDirectory()) unlock(join(dir, entry.name));
}
