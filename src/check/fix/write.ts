import { renameSync, writeFileSync } from 'node:fs';
import { toNativePath } from '../../tree/paths.js';
import type { FileChange } from './changes.js';

/** A changed file is replaced in one step and keeps its mode. A new one never overwrites. */
export async function writeChanges(changes: readonly FileChange[]): Promise<void> {
  const { default: writeAtomically } = await import('write-file-atomic');
  for (const { from, to, bytes } of changes) {
    if (from === null) {
      writeFileSync(toNativePath(to), bytes ?? '', { flag: 'wx' });
      continue;
    }
    if (bytes) await writeAtomically(toNativePath(from), Buffer.from(bytes));
    if (from !== to) rename(toNativePath(from), toNativePath(to));
  }
}

/** Where the disk folds case, two spellings are one file, and to rename a file to itself may do nothing. */
function rename(from: string, to: string): void {
  const between = from.toLowerCase() === to.toLowerCase() ? `${to}.briefed-${process.pid}` : from;
  if (between !== from) renameSync(from, between);
  renameSync(between, to);
}
