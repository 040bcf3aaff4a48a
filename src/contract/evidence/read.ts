import { lstatSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { errorCode } from '../../errors.js';
import { canonicalJson, sha256 } from '../../text/hash.js';
import { isRecord, valueAt } from '../../text/structured.js';
import {
  ADAPTER_VERSION,
  type PlannedTrial,
  RUN_SCHEMA,
  type RunRecord,
  TRIAL_FILES,
  TRIAL_SCHEMA,
  type TrialResult,
} from '../records.js';
import { CONTROLS_FOLDER, DIGESTS_FILE, listFolder, RUN_FILE, trialFolder } from './folder.js';
import { type Checked, checkRunRecord, checkTrialResult } from './shapes.js';

const MOST_ARTIFACT_BYTES = 256 * 1024 * 1024;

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
  return parseRecord(readArtifact(join(dir, RUN_FILE)), RUN_SCHEMA, checkRunRecord);
}

export function readTrial(dir: string, folder: string): StoredTrial {
  const damage: Damage[] = [];
  const report = (name: string, fault: string) => damage.push({ path: `${folder}/${name}`, fault });
  const listing = parseJson(readArtifact(join(dir, folder, DIGESTS_FILE)));
  const digests = 'value' in listing && isRecord(listing.value) ? listing.value : null;
  if (!digests) report(DIGESTS_FILE, 'fault' in listing ? listing.fault : 'is not a list of digests');

  const present = listNames(join(dir, folder));
  const intact: string[] = [];
  for (const name of new Set([...TRIAL_FILES, ...Object.keys(digests ?? {}), ...present])) {
    if (name === DIGESTS_FILE) continue;
    const file = present.includes(name) ? readArtifact(join(dir, folder, name)) : { fault: 'is missing' };
    if ('fault' in file) report(name, file.fault);
    else if (valueAt(digests, name) === sha256(file.value)) intact.push(name);
    else if (digests) report(name, Object.hasOwn(digests, name) ? 'was changed after the trial' : 'was added later');
  }
  const parsed = parseRecord(readArtifact(join(dir, folder, 'result.json')), TRIAL_SCHEMA, checkTrialResult);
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

/** Only a regular file is opened: a FIFO would hang, and a link could lead out of the folder. */
export function readArtifact(path: string): Checked<Buffer> {
  try {
    const stats = lstatSync(path);
    if (!stats.isFile()) return { fault: 'is not a regular file' };
    return stats.size > MOST_ARTIFACT_BYTES ? { fault: 'is larger than 256 MiB' } : { value: readFileSync(path) };
  } catch (error) {
    return { fault: errorCode(error) === 'ENOENT' ? 'is missing' : `cannot be read (${errorCode(error)})` };
  }
}

export function parseJson(file: Checked<Buffer>): Checked<unknown> {
  if ('fault' in file) return file;
  try {
    return { value: JSON.parse(file.value.toString('utf8')) };
  } catch {
    return { fault: 'is not JSON' };
  }
}

export function parseRecord<Value>(
  file: Checked<Buffer>,
  schema: string,
  check: (data: unknown) => Checked<Value>,
): Checked<Value> {
  const parsed = parseJson(file);
  if ('fault' in parsed) return parsed;
  const found = valueAt(parsed.value, 'schema');
  if (found === schema) return check(parsed.value);
  if (typeof found !== 'string') return { fault: `does not name its schema, ${schema}` };
  const isOtherVersion = found.replace(/\d+$/, '') === schema.replace(/\d+$/, '');
  return { fault: `is ${found}, but this release reads ${schema}${isOtherVersion ? '; upgrade briefed' : ''}` };
}
