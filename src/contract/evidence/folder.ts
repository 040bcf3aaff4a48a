// Writing a run's folder. A trial appears whole or not at all, so a killed run can resume.
import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Redactor } from '../../storage/redact.js';
import { isScratch } from '../../storage/scratch.js';
import { toJson, writeWholeFile, writeWholeFolder } from '../../storage/write.js';
import { sha256 } from '../../text/hash.js';
import type { PlannedTrial, RunRecord } from '../records.js';

export const RUN_FILE = 'run.json';
export const DIGESTS_FILE = 'digests.json';
/** Trials that were broken on purpose are kept apart from the evidence. */
export const CONTROLS_FOLDER = 'negative-controls';

/** Where a trial's folder lies, relative to the run's. */
export function trialFolder({ id, kind }: Pick<PlannedTrial, 'id' | 'kind'>): string {
  return kind === 'control' ? `${CONTROLS_FOLDER}/${id}` : id;
}

export function writeRunRecord(out: string, record: RunRecord): void {
  writeWholeFile(join(out, RUN_FILE), toJson(record));
}

/** A file's value is its text, or data to be written as JSON. */
export async function writeTrial(
  out: string,
  trial: Pick<PlannedTrial, 'id' | 'kind'>,
  files: Readonly<Record<string, unknown>>,
  redact: Redactor,
): Promise<void> {
  const texts: [string, string][] = [];
  for (const [name, value] of Object.entries(files)) {
    texts.push([name, await redact(typeof value === 'string' ? value : toJson(value))]);
  }
  await writeWholeFolder(out, (temporary) => {
    for (const [name, text] of texts) writeFileSync(join(temporary, name), text);
    const digests = Object.fromEntries(texts.map(([name, text]) => [name, sha256(text)]));
    writeFileSync(join(temporary, DIGESTS_FILE), toJson(digests));
    return join(out, trialFolder(trial));
  });
}

/** The names in a run's folder, without what a killed run left half written. */
export function listFolder(out: string): string[] {
  return existsSync(out) ? readdirSync(out).filter((name) => !isScratch(name) && !name.startsWith(`${RUN_FILE}.`)) : [];
}
