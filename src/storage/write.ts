// Writes a file or a folder so that it appears whole or not at all. To change several files as one, use a transaction.
import { chmodSync, mkdirSync, renameSync } from 'node:fs';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { makeScratch, removeTree } from './scratch.js';

export function toJson(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

export function writeWholeFile(path: string, content: string | Buffer): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileAtomic.sync(path, content);
}

/**
 * Has a scratch folder in `parent` filled, and moves it to the path that `fill` returns. A folder that is there is
 * replaced, unless `isKept` says that it is as good.
 */
export async function writeWholeFolder(
  parent: string,
  fill: (scratch: string) => string | Promise<string>,
  isKept: (folder: string) => boolean = () => false,
): Promise<string> {
  const scratch = makeScratch(parent);
  try {
    const folder = await fill(scratch);
    if (isKept(folder)) return folder;
    chmodSync(scratch, 0o755);
    mkdirSync(dirname(folder), { recursive: true });
    removeTree(folder);
    renameSync(scratch, folder);
    return folder;
  } finally {
    removeTree(scratch);
  }
}

const underWay = new Map<string, Promise<unknown>>();

/** Fills a folder of the cache unless it is there. Of two processes that race, the loser uses the winner's. */
export async function fillOnce(
  folder: string,
  isThere: () => boolean,
  fill: (dir: string) => Promise<void>,
): Promise<void> {
  if (isThere()) return;
  const running =
    underWay.get(folder) ??
    writeWholeFolder(dirname(folder), (dir) => fill(dir).then(() => folder), isThere)
      .catch((error) => isThere() || Promise.reject(error))
      .finally(() => underWay.delete(folder));
  underWay.set(folder, running);
  await running;
}
