// The models against the real clients: a sample of the recorded layouts, and of generated ones.
// With ALL_CASES=1 every recorded layout runs on every version that it records.
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { describeOutcome, runCase } from '../../scripts/differential/case.js';
import { generateCase } from '../../scripts/differential/generate.js';
import { PROFILES } from '../../scripts/differential/profiles.js';
import { parseClient, requireLoader } from '../../src/clients/select.js';

const cases = readFileSync(new URL('../data/loaders.jsonl', import.meta.url), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));
const SAMPLE = ['seventeen-files', 'lazy-nested'];
const QUICK = ['codex', 'claude-code', 'pi', 'crush', 'goose'];

async function expectAgreement(layout, client) {
  const outcome = await runCase(layout, parseClient(client));
  // Which files outlast a compaction can depend on the order in which the agent read them.
  const accepted = ['agree', 'both-fail', ...(layout.state === 'compacted' ? ['model-unknown'] : [])];
  expect(accepted, describeOutcome(layout, outcome)).toContain(outcome.verdict);
}

describe.each([...Object.keys(cases[0].observed), 'claude-code@2.1.319'])('%s', (client) => {
  test.each(cases.filter(({ name }) => process.env.ALL_CASES || SAMPLE.includes(name)))('agrees on $name', (layout) =>
    expectAgreement(layout, client),
  );
});

describe.each(Object.keys(PROFILES))('%s', (id) => {
  const seeds = Array.from({ length: QUICK.includes(id) ? 8 : 2 }, (_, index) => `ci-${index}`);
  test.each(seeds)('agrees on generated layout %s', (seed) =>
    expectAgreement(generateCase(seed, PROFILES[id], requireLoader(id)).layout, id),
  );
});
