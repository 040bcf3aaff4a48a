// Trials that passed, kept in the user's cache under their keys.
import { cpSync, readdirSync, readFileSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { cacheDirectory, isScratch, removeTree } from '../../storage/scratch.js';
import { writeWholeFolder } from '../../storage/write.js';
import { trialFolder, writeTrial } from '../evidence/folder.js';
import { readTrial } from '../evidence/read.js';
import type { PlannedTrial, TrialResult } from '../records.js';
import type { RunRequest } from '../request.js';
import { problemsOf } from '../summary.js';

const KEPT_DAYS = 30;

function trialsFolder(): string {
  return join(cacheDirectory(), 'trials');
}

/**
 * Puts a kept trial into a run's folder, if there is a whole one. Its date and every file of its evidence stay as they
 * are. Its result is bound to this run, and says that it was reused.
 */
export async function reuseTrial(key: string, planned: PlannedTrial, request: RunRequest): Promise<boolean> {
  const { result, intact, damage } = readTrial(trialsFolder(), key);
  if (result?.id !== planned.id || damage.length > 0) return false;
  const folder = join(trialsFolder(), key);
  const files = Object.fromEntries(intact.map((name) => [name, readFileSync(join(folder, name), 'utf8')]));
  const bound = { repo_commit: request.repository?.commit ?? null, binding: { ...request.binding }, reused: true };
  await writeTrial(
    request.out,
    planned,
    { ...files, 'result.json': { ...result, run: { ...result.run, ...bound } } },
    async (text) => text,
  );
  await unlessReadOnly(() => utimesSync(folder, new Date(), new Date()));
  return true;
}

/** A trial that failed is not kept, and takes an earlier pass with it: a fault may be the machine's, or come and go. */
export function keepTrial(key: string, result: TrialResult, out: string): Promise<void> {
  const { id, run, negative_control: control } = result;
  const hasPassed =
    (control?.failed_as_expected ?? true) && (run.kind === 'control' || problemsOf(result).length === 0);
  return unlessReadOnly(async () => {
    if (!hasPassed) return removeTree(join(trialsFolder(), key));
    await writeWholeFolder(trialsFolder(), (scratch) => {
      cpSync(join(out, trialFolder({ id, kind: run.kind })), scratch, { recursive: true });
      return join(trialsFolder(), key);
    });
  });
}

export function dropUnusedTrials(now: Date): Promise<void> {
  return unlessReadOnly(() => {
    for (const name of readdirSync(trialsFolder()).filter((one) => !isScratch(one))) {
      const folder = join(trialsFolder(), name);
      if (now.getTime() - statSync(folder).mtimeMs > KEPT_DAYS * 86_400_000) removeTree(folder);
    }
  });
}

/** A cache that cannot be written, or that another run is tidying, costs only time. */
async function unlessReadOnly(task: () => void | Promise<void>): Promise<void> {
  try {
    await task();
  } catch (error) {
    if (!(error instanceof Error && 'syscall' in error)) throw error;
  }
}
