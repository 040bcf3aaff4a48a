import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { BriefedError, misuse } from '../../errors.js';
import { writeWholeFolder } from '../../storage/write.js';
import { canonicalJson } from '../../text/hash.js';
import { listOf } from '../../text/words.js';
import { type RunRecord, type Shard, subjectOf, type TrialResult } from '../records.js';
import { listFolder, RUN_FILE, trialFolder, writeRunRecord } from './folder.js';
import { type RunEvidence, readEvidence, readRunRecord, resultsOf } from './read.js';

/** Reads `i/n`. */
export function parseShard(text: string): Shard {
  const [, index = 0, count = 0] = (/^(\d{1,6})\/(\d{1,6})$/.exec(text.trim()) ?? []).map(Number);
  if (index >= 1 && index <= count) return { index, count };
  throw misuse(`"${text}" is not a shard; write i/n with i from 1 to n, such as 2/4`);
}

/** Deals the trials out in turn, so that each shard gets its part of every slow client. */
export function trialsOfShard<Trial>(planned: readonly Trial[], shard: Shard | null): Trial[] {
  return planned.filter((_, position) => !shard || position % shard.count === shard.index - 1);
}

interface Part extends RunEvidence {
  dir: string;
  run: RunRecord;
}

/** Joins the shards of one run in `out`. It writes nothing unless they are all there, once each, and whole. */
export async function mergeShards(dirs: readonly string[], out: string): Promise<RunRecord> {
  const parts = dirs.map(readPart);
  const [first] = parts;
  if (!first) throw new BriefedError('missing-shard', 'no shard was named');
  for (const part of parts) refuseMismatch(first, part);
  refuseGaps(parts, first.run.shard?.count ?? 1);
  for (const part of parts) refuseIncomplete(part);
  refuseMixedPins(parts.flatMap(resultsOf));

  const merged = { ...first.run, shard: null };
  const earlier = readRunRecord(out);
  const isSameMerge = 'value' in earlier && canonicalJson(earlier.value) === canonicalJson(merged);
  if (listFolder(out).length > 0 && !isSameMerge) {
    throw new BriefedError('folder-in-use', `${out} is not empty; merge into a new folder`);
  }
  writeRunRecord(out, merged);
  for (const { dir, trials } of parts) {
    for (const { folder } of trials)
      await writeWholeFolder(out, (temporary) => {
        cpSync(join(dir, folder), temporary, { recursive: true });
        return join(out, folder);
      });
  }
  return merged;
}

function readPart(dir: string): Part {
  const evidence = readEvidence(dir);
  const [damage] = [...evidence.damage, ...evidence.trials.flatMap((trial) => trial.damage)];
  if (evidence.run && !damage) return { ...evidence, run: evidence.run, dir };
  throw new BriefedError('damaged-shard', `${join(dir, damage?.path ?? RUN_FILE)} ${damage?.fault}`);
}

function refuseMismatch(first: Part, part: Part): void {
  const aspects: [string, (run: RunRecord) => unknown][] = [
    ['the number of shards', (run) => run.shard?.count ?? 1],
    ['the release of briefed', (run) => run.briefed_version],
    ['the number of trials', (run) => run.trials_per_case],
    ['what they are bound to', (run) => run.binding],
    ['their clients, fixture, commit or language model', (run) => [run.setup_sha256, run.planned]],
  ];
  const [aspect] = aspects.find(([, pick]) => canonicalJson(pick(first.run)) !== canonicalJson(pick(part.run))) ?? [];
  if (aspect) {
    const message = `mismatched shards: ${first.dir} and ${part.dir} differ in ${aspect}; run them with the same options`;
    throw new BriefedError('mismatched-shard', message);
  }
}

function refuseGaps(parts: readonly Part[], count: number): void {
  const seen = new Map<number, string>();
  for (const { dir, run } of parts) {
    const index = run.shard?.index ?? 1;
    if (seen.has(index)) {
      throw new BriefedError('duplicate-shard', `duplicate shard: ${seen.get(index)} and ${dir} are ${index}/${count}`);
    }
    seen.set(index, dir);
  }
  if (seen.size === count) return;
  const missing: string[] = [];
  for (let index = 1; index <= count && missing.length <= 256; index++)
    if (!seen.has(index)) missing.push(`${index}/${count}`);
  throw new BriefedError('missing-shard', `missing shard ${listOf(missing, 5)}; name every shard's folder`);
}

function refuseIncomplete({ dir, run, trials }: Part): void {
  const due = new Set(trialsOfShard(run.planned, run.shard).map(trialFolder));
  for (const { folder } of trials) {
    if (!due.delete(folder)) throw new BriefedError('duplicate-shard', `${dir} holds ${folder}, of another shard`);
  }
  if (due.size > 0) {
    const message = `${dir} is missing ${listOf([...due], 2)}; run that shard again to resume it`;
    throw new BriefedError('missing-trial', message);
  }
}

function refuseMixedPins(results: readonly TrialResult[]): void {
  const [mixed] = findMixedPins(results);
  if (mixed) {
    const message = `mismatched shards: the trials of ${mixed.subject} differ in ${mixed.pin}; run them on one image`;
    throw new BriefedError('mismatched-shard', message);
  }
}

/** The pins that differ between trials of one client, which then are not trials of one thing. */
export function findMixedPins(results: readonly TrialResult[]): { subject: string; surface: string; pin: string }[] {
  const first = new Map<string, string>();
  const mixed = new Map<string, { subject: string; surface: string; pin: string }>();
  for (const { run, validity } of results) {
    if (validity.status !== 'valid') continue;
    const subject = subjectOf(run);
    for (const pin of ['tool_digest', 'environment_sha256', 'adapter_sha256'] as const) {
      const [key, value] = [`${subject} ${pin}`, run[pin]];
      if (value === null) continue;
      if (!first.has(key)) first.set(key, value);
      else if (first.get(key) !== value) mixed.set(key, { subject, surface: run.surface, pin });
    }
  }
  return [...mixed.values()];
}
