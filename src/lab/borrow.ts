import type { Driver } from '../protocol/driver.js';
import { installClient, type Progress } from './install.js';
import { findInstalled, type InstalledClient, removeInstalled } from './installed.js';

/** Runs a task with a release. One that the cache did not hold is installed for the task, and removed after it. */
export async function withRelease<Result>(
  driver: Driver,
  version: string,
  progress: Progress,
  task: (client: InstalledClient) => Promise<Result>,
): Promise<Result> {
  const cached = findInstalled(driver.id, version);
  if (cached) return task(cached);
  try {
    return await task(await installClient(driver, version, progress));
  } finally {
    removeInstalled(driver.id, version);
  }
}
