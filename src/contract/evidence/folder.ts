// Writing a run's folder. A trial appears whole or not at all, so a killed run can resume.
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { sha256 } from '../../text/hash.js';
import { isRunning } from '../../tree/processes.js';
import type { PlannedTrial, RunRecord } from '../records.js';
import type { Redactor } from './redact.js';

export const RUN_FILE = 'run.json';
export const DIGESTS_FILE = 'digests.json';
/** Trials that were broken on purpose are kept apart from the evidence. */
export const CONTROLS_FOLDER = 'negative-controls';
const PARTIAL = /^\.partial-(\d+)-/;

/** Where a trial's folder lies, relative to the run's. */
export function trialFolder({ id, kind }: Pick<PlannedTrial, 'id' | 'kind'>): string {
  return kind === 'control' ? `${CONTROLS_FOLDER}/${id}` : id;
}

export function toJson(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

/** Makes something under a temporary name in `out`, and then moves it to `name`. */
export function publish(out: string, name: string, make: (temporary: string) => void): void {
  const temporary = join(out, `.partial-${process.pid}-${sha256(name).slice(0, 16)}`);
  const final = join(out, name);
  mkdirSync(dirname(final), { recursive: true });
  try {
    make(temporary);
    if (name !== RUN_FILE) rmSync(final, { recursive: true, force: true });
    renameSync(temporary, final);
  } finally {
    rmSync(temporary, { recursive: true, force: true });
  }
}

export function writeRunRecord(out: string, record: RunRecord): void {
  publish(out, RUN_FILE, (temporary) => writeFileSync(temporary, toJson(record)));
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
  publish(out, trialFolder(trial), (temporary) => {
    mkdirSync(temporary);
    for (const [name, text] of texts) writeFileSync(join(temporary, name), text);
    const digests = Object.fromEntries(texts.map(([name, text]) => [name, sha256(text)]));
    writeFileSync(join(temporary, DIGESTS_FILE), toJson(digests));
  });
}

/** The names in a run's folder, without what a killed run left half written. */
export function listFolder(out: string): string[] {
  return existsSync(out) ? readdirSync(out).filter((name) => !PARTIAL.test(name)) : [];
}

export function removeLeftovers(out: string): void {
  for (const name of readdirSync(out)) {
    const owner = PARTIAL.exec(name)?.[1];
    if (owner && !isRunning(Number(owner))) rmSync(join(out, name), { recursive: true, force: true });
  }
}
