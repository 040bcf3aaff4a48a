import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { parseClients } from '../src/clients/select.js';
import { mapInParallel } from '../src/lab/parallel.js';
import { describeOutcome, isAgreement, runCase, serializeCase } from './differential/case.js';
import { generateCase } from './differential/generate.js';
import { PROFILES } from './differential/profiles.js';
import { shrinkCase } from './differential/shrink.js';

const USAGE = `Runs generated layouts through the loader model and the real client, and shrinks each disagreement.

  npm run sweep -- --client <id[@version],...> --seed <word> --count <n>

  --only <i,j>  run only these layouts of the seed
  --shrink <n>  the runs that shrinking one disagreement may take (default 30; 0 turns it off)
  --stop <n>    stop after this many disagreements
  --jobs <n>    layouts at a time (default 2)
  --files-only  leave out skills, sub-agents, text in settings and states
  --record      write the counts to test/data/sweeps, from which the manual reports them

Disagreements are added to .build/disagreements/<id>.jsonl. Once the model is fixed, keep them as tests with
  npm run measure -- .build/disagreements/<id>.jsonl --client <id> --keep`;

const text = { type: 'string' } as const;
const { values } = parseArgs({
  options: {
    client: text,
    seed: text,
    count: text,
    only: text,
    shrink: text,
    stop: text,
    jobs: text,
    'files-only': { type: 'boolean' },
    record: { type: 'boolean' },
  },
});
const { client, seed } = values;
const indexes =
  values.only?.split(',').map(Number) ?? Array.from({ length: Number(values.count) }, (_, index) => index);
if (!client || !seed || indexes.length === 0) {
  console.error(USAGE);
  process.exit(2);
}

for (const choice of parseClients(client)) {
  const { id } = choice.loader;
  const profile = PROFILES[id];
  if (!profile) continue;
  const verdicts: Record<string, number> = {};
  const features = new Set<string>();
  let failures = 0;

  const runOne = async (index: number) => {
    if (failures >= Number(values.stop ?? Number.POSITIVE_INFINITY)) return;
    const { layout, features: used } = generateCase(
      `${seed}-${index}`,
      profile,
      values['files-only'] ? undefined : choice.loader,
    );
    let outcome = await runCase(layout, choice);
    verdicts[outcome.verdict] = (verdicts[outcome.verdict] ?? 0) + 1;
    for (const feature of used) features.add(feature.replace(/ again$/, ''));
    if (outcome.verdict === 'model-unknown') console.log(`MODEL-UNKNOWN ${layout.name}`);
    if (isAgreement(outcome) || outcome.verdict === 'model-unknown') return;

    failures++;
    const { verdict } = outcome;
    const stillFails = async (smaller: typeof layout) => {
      const result = await runCase(smaller, choice);
      if (result.verdict === verdict) outcome = result;
      return result.verdict === verdict;
    };
    const minimal = await shrinkCase(
      layout,
      stillFails,
      outcome.observation.fault?.kind === 'timed-out' ? 0 : Number(values.shrink ?? 30),
    );
    const line = serializeCase(minimal);
    console.log(`${describeOutcome(minimal, outcome)}\n  ${line.replace(/(.{2,60}?)\1{8,}/g, '$1…').slice(0, 4000)}`);
    mkdirSync('.build/disagreements', { recursive: true });
    appendFileSync(`.build/disagreements/${id}.jsonl`, `${line}\n`);
  };
  await mapInParallel(indexes, runOne, Number(values.jobs ?? 2));

  const layouts = Object.values(verdicts).reduce((sum, count) => sum + count, 0);
  console.log(`${id}@${choice.version}, seed ${seed}, ${layouts} layouts: ${JSON.stringify(verdicts)}`);
  if (failures > 0) process.exitCode = 1;
  if (values.record && !values.only) {
    const record = {
      client: id,
      version: choice.version,
      seed,
      layouts,
      verdicts,
      date: new Date().toISOString().slice(0, 10),
      features: [...features].sort(),
    };
    writeFileSync(`test/data/sweeps/${id}@${choice.version}.json`, `${JSON.stringify(record, null, 2)}\n`);
  }
}
