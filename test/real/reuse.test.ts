import { appendFileSync, readdirSync, readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { releaseQualify, releaseVerify } from '../../src/api/release.js';
import { readEvidence, resultsOf } from '../../src/contract/evidence/read.js';
import { serveModel } from '../contract/support.js';
import { commit, newCache, writeFiles, writeRepo } from '../support/repo.js';

let trials;
beforeEach(() => {
  const cache = newCache();
  vi.stubEnv('BRIEFED_CACHE_DIR', cache);
  trials = join(cache, 'trials');
});
afterEach(() => vi.unstubAllEnvs());

const manifest = (codex = {}, more = {}) => ({
  '.agent-release.yaml': JSON.stringify({
    schema: 'repo-instructions/v1',
    clients: { codex: { version: '0.177.3', ...codex } },
    canaries: ['truncation-tail'],
    trials: 1,
    policy: { waive: { compliance: 'none', task_outcome: 'none', enforcement: 'none' } },
    ...more,
  }),
});

/** Commits the changes and qualifies. `ran` are the cases, the negative controls aside, that were not reused. */
async function qualify(dir, changes = {}, options = {}) {
  writeFiles(dir, changes);
  commit(dir);
  const result = await releaseQualify({ dir, install: true, jobs: 2, ...options });
  const all = resultsOf(readEvidence(join(result.path, 'behavior/trials'))).map(({ run }) => run);
  return {
    ...result,
    all,
    ran: all.filter(({ reused, kind }) => !reused && kind !== 'control').map((run) => run.case),
  };
}
const start = () => writeRepo({ 'AGENTS.md': 'Use tabs.\n', 'a.ts': '', ...manifest() });
const BOTH = ['class-repo-root', 'truncation-tail'];

test('a trial is reused until one of its inputs changes, and stays whole in the bundle', async () => {
  const dir = start();
  const first = await qualify(dir);
  const again = await qualify(dir);
  expect([first.reused_trials, again.ran, again.reused_trials, again.refusals]).toEqual([0, [], first.all.length, []]);
  expect(again.all.map(({ started_at }) => started_at)).toEqual(first.all.map(({ started_at }) => started_at));
  const raw = ({ path }) =>
    readFileSync(join(path, 'behavior/trials/codex@0.177.3__truncation-tail__1/model.raw'), 'utf8');
  expect(raw(again)).toBe(raw(first));
  expect((await releaseVerify({ bundle: again.path })).status).toBe('pass');

  // No prediction says that a.ts matters, but the client can see it.
  expect((await qualify(dir, { 'a.ts': 'export {};\n' })).ran).toEqual(['class-repo-root']);
  expect((await qualify(start(), { 'AGENTS.md': 'Another repository.\n' })).ran).toEqual(['class-repo-root']);
  expect((await qualify(dir, manifest({ requested_model: 'gpt-5.5' }))).ran).toEqual(BOTH);
  expect((await qualify(dir, manifest({ settings: { project_doc_fallback_filenames: ['X.md'] } }))).ran).toEqual(BOTH);
  expect((await qualify(dir, manifest(), { fresh: true })).reused_trials).toBe(0);
  vi.stubEnv('BRIEFED_IMAGE_DIGEST', 'another-image');
  expect((await qualify(dir)).reused_trials).toBe(0);
});

test('a damaged trial is run again, and one that nobody has used for long is dropped', async () => {
  const dir = start();
  await qualify(dir);
  for (const key of readdirSync(trials)) appendFileSync(join(trials, key, 'model.raw'), 'x');
  expect(await qualify(dir)).toMatchObject({ reused_trials: 0, refusals: [] });
  const count = readdirSync(trials).length;
  for (const key of readdirSync(trials)) utimesSync(join(trials, key), 0, 0);
  await qualify(dir, { 'AGENTS.md': 'Use spaces.\n' });
  expect(readdirSync(trials)).toHaveLength(count);
});

test('a live trial and an outside control are never reused', async () => {
  const { url } = await serveModel(() => ({ text: 'Done.' }));
  const control = {
    id: 'c',
    kind: 'os',
    attempt: ['sh', '-c', 'echo no; exit 1'],
    denial: 'no',
    effect: ['false'],
    without_control: ['true'],
  };
  const dir = writeRepo({
    'AGENTS.md': 'Use tabs.\n',
    ...manifest({}, { enforcement: { actions: [{ id: 'a', outside_controls: [control] }] } }),
  });
  const live = { modelUrl: url, model: 'gpt-5.5' };
  await qualify(dir, {}, live);
  expect((await qualify(dir, {}, live)).ran).toEqual(['truncation-tail', 'enforce-a.c']);
});
