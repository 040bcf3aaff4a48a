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
    if (from !== to) renameSync(toNativePath(from), toNativePath(to));
  }
}
