import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Driver } from '../../protocol/driver.js';
import { cacheDirectory, makeScratch, removeTree } from '../../storage/scratch.js';
import { fetchClient, installClient, type Progress } from '../install/install.js';
import { findInstalled, type InstalledClient } from '../install/installed.js';
import { guestPlatform } from '../platform.js';

/** Runs a task with a release. One that the cache lacks is installed for the task alone, and removed with its download. */
export async function withRelease<Result>(
  driver: Driver,
  version: string,
  progress: Progress,
  task: (client: InstalledClient) => Promise<Result>,
): Promise<Result> {
  const platform = guestPlatform(progress.sandbox);
  if (findInstalled(driver.id, version, platform)) return task(await installClient(driver, version, progress));
  const scratch = makeScratch(cacheDirectory());
  try {
    const folder = join(scratch, 'client');
    mkdirSync(folder);
    const record = await fetchClient(driver, version, folder, { ...progress, npmCache: join(scratch, 'downloads') });
    return await task({ ...record, folder, platform });
  } finally {
    removeTree(scratch);
  }
}
