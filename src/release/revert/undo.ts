// Takes one earlier change out of a value or a text that may have changed again since.
import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isSame } from '../../briefing/pairing.js';
import { makeScratch, removeTree } from '../../storage/scratch.js';
import { isRecord } from '../../text/structured.js';
import type { KeyEdit } from '../rollback/settings-edit.js';

/** One thing before the change, after it, and today. `undefined` stands for absence. */
export interface Versions<Value> {
  before: Value;
  after: Value;
  today: Value;
}

/** The edits that undo a change of data, and the keys at which a later change is in the way. */
export function undoValue(
  { before, after, today }: Versions<unknown>,
  keys: readonly string[],
): { edits: KeyEdit[]; conflicts: string[] } {
  const same = (a: unknown, b: unknown) => isSame([a], [b]);
  if (same(before, after) || same(before, today)) return { edits: [], conflicts: [] };
  if (isRecord(after) && isRecord(today) && (isRecord(before) || (before === undefined && !same(after, today)))) {
    const names = new Set([...Object.keys(before ?? {}), ...Object.keys(after)]);
    const parts = [...names].map((name) =>
      undoValue({ before: before?.[name], after: after[name], today: today[name] }, [...keys, name]),
    );
    return { edits: parts.flatMap(({ edits }) => edits), conflicts: parts.flatMap(({ conflicts }) => conflicts) };
  }
  const value = same(after, today) ? before : undoList({ before: before ?? [], after: after ?? [], today });
  return value === null && !same(after, today)
    ? { edits: [], conflicts: [keys.join('.')] }
    : { edits: [{ keys, value }], conflicts: [] };
}

/** Null unless the change added and removed whole items, and those that it added are still as they were. */
function undoList({ before, after, today }: Versions<unknown>): unknown[] | null {
  if (!Array.isArray(before) || !Array.isArray(after) || !Array.isArray(today)) return null;
  const without = (list: readonly unknown[], others: readonly unknown[]) =>
    list.filter((item) => !others.some((other) => isSame(item, other)));
  const [added, removed] = [without(after, before), without(before, after)];
  if (added.length + removed.length === 0 || without(added, today).length > 0) return null;
  return [...without(today, added), ...without(removed, today)];
}

/** Git's own merge of the three. Null where it finds a conflict, or takes the files for binary ones. */
export function undoText(versions: Versions<Uint8Array>): Buffer | null {
  const dir = makeScratch();
  try {
    for (const [name, bytes] of Object.entries(versions)) writeFileSync(join(dir, name), bytes);
    const args = ['merge-file', '--stdout', 'today', 'after', 'before'];
    const { status, stdout } = spawnSync('git', args, { cwd: dir, maxBuffer: Number.POSITIVE_INFINITY });
    return status === 0 ? stdout : null;
  } finally {
    removeTree(dir);
  }
}
