import { lstatSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { type Checked, checkFormat, parseStored, readStoredFile } from '../../storage/format.js';
import { canonicalJson, sha256 } from '../../text/hash.js';
import { isRecord, valueAt } from '../../text/structured.js';
import {
  ADAPTER_VERSION,
  type PlannedTrial,
  RUN_FORMAT,
  type RunRecord,
  TRIAL_FILES,
  TRIAL_FORMAT,
  type TrialResult,
} from '../records.js';
import { CONTROLS_FOLDER, DIGESTS_FILE, listFolder, RUN_FILE, trialFolder } from './folder.js';

export interface Damage {
  /** Relative to the run's folder. */
  path: string;
  fault: string;
}

export interface StoredTrial {
  /** Relative to the run's folder. */
  folder: string;
  /** Null when `result.json` cannot be used. */
  result: TrialResult | null;
  /** The names of the files that match their digests. */
  intact: string[];
  damage: Damage[];
}

/** A run's folder as it was found. Reading never throws for what is in the folder: faults are data. */
export interface RunEvidence {
  run: RunRecord | null;
  trials: StoredTrial[];
  /** What is wrong with the folder itself. */
  damage: Damage[];
}

export function readEvidence(dir: string): RunEvidence {
  if (!statSync(dir, { throwIfNoEntry: false })?.isDirectory()) {
    return { run: null, trials: [], damage: [{ path: '.', fault: 'is not a folder' }] };
  }
  const record = readRunRecord(dir);
  const run = 'value' in record ? record.value : null;
  const planned = new Map(run?.planned.map((trial) => [trialFolder(trial), trial]));
  const trials = findTrialFolders(dir).map((folder) => {
    const stored = readTrial(dir, folder);
    const fault = run && stored.result && findMisfit(stored.result, planned.get(folder), run);
    return fault ? { ...stored, damage: [...stored.damage, { path: folder, fault }] } : stored;
  });
  return { run, trials, damage: 'fault' in record ? [{ path: RUN_FILE, fault: record.fault }] : [] };
}

export function readRunRecord(dir: string): Checked<RunRecord> {
  return checkFormat(RUN_FORMAT, readStoredFile(join(dir, RUN_FILE)));
}

export function readTrial(dir: string, folder: string): StoredTrial {
  const damage: Damage[] = [];
  const report = (name: string, fault: string) => damage.push({ path: `${folder}/${name}`, fault });
  const listing = parseStored(readStoredFile(join(dir, folder, DIGESTS_FILE)));
  const digests = 'value' in listing && isRecord(listing.value) ? listing.value : null;
  if (!digests) report(DIGESTS_FILE, 'fault' in listing ? listing.fault : 'is not a list of digests');

  const present = listNames(join(dir, folder));
  const intact: string[] = [];
  for (const name of new Set([...TRIAL_FILES, ...Object.keys(digests ?? {}), ...present])) {
    if (name === DIGESTS_FILE) continue;
    const file = present.includes(name) ? readStoredFile(join(dir, folder, name)) : { fault: 'is missing' };
    if ('fault' in file) report(name, file.fault);
    else if (valueAt(digests, name) === sha256(file.value)) intact.push(name);
    else if (digests) report(name, Object.hasOwn(digests, name) ? 'was changed after the trial' : 'was added later');
  }
  const parsed = checkFormat(TRIAL_FORMAT, readStoredFile(join(dir, folder, 'result.json')));
  if ('fault' in parsed && present.includes('result.json')) report('result.json', parsed.fault);
  return { folder, result: 'value' in parsed ? parsed.value : null, intact, damage };
}

/** The results that can be read, damaged or not. */
export function resultsOf({ trials }: RunEvidence): TrialResult[] {
  return trials.flatMap(({ result }) => result ?? []);
}

function findMisfit({ id, run: pins }: TrialResult, planned: PlannedTrial | undefined, run: RunRecord): string | null {
  if (!planned) return `is not in the plan of ${RUN_FILE}`;
  const keys = ['kind', 'surface', 'case', 'trial'] as const;
  const isOtherVersion = planned.tool_version !== ADAPTER_VERSION && planned.tool_version !== pins.tool_version;
  if (id !== planned.id || isOtherVersion || keys.some((key) => pins[key] !== planned[key]))
    return `holds another trial, ${id}`;
  return canonicalJson(pins.binding) === canonicalJson(run.binding) ? null : 'is bound to another run';
}

function findTrialFolders(dir: string): string[] {
  const inside = (names: string[], prefix: string) =>
    names.map((name) => prefix + name).filter((path) => lstatSync(join(dir, path)).isDirectory());
  const top = inside(listFolder(dir), '').filter((name) => !name.startsWith('.'));
  const controls = top.includes(CONTROLS_FOLDER) ? listNames(join(dir, CONTROLS_FOLDER)) : [];
  return [...top.filter((name) => name !== CONTROLS_FOLDER), ...inside(controls, `${CONTROLS_FOLDER}/`)].sort();
}

function listNames(dir: string): string[] {
  try {
    return readdirSync(dir).filter((name) => name !== '.DS_Store');
  } catch {
    return [];
  }
}
