import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { survey } from '../../src/api/survey.js';
import { codexDriver } from '../../src/clients/codex/driver.js';
import { codexLoader } from '../../src/clients/codex/loader.js';
import { installClient } from '../../src/lab/install/install.js';
import { listReleases } from '../../src/lab/install/package-managers.js';
import { bisect } from '../../src/probe/bisect.js';
import { readSurvey } from '../../src/probe/survey/store.js';
import { renderBisect } from '../../src/report/survey/bisect.js';
import { cacheDirectory } from '../../src/storage/scratch.js';
import { tempDir, writeRepo } from '../support/repo.js';

vi.mock('../../src/lab/install/package-managers.js', { spy: true });

const ENDS = { from: 'codex@0.147.0', to: '0.177.3' };
beforeAll(() => Promise.all(['0.147.0', '0.177.3'].map((version) => installClient(codexDriver, version))), 600_000);

test('bisect steps over a release that does not install, and leaves none behind', async () => {
  // To keep the downloads to one, the list of releases is cut down. 0.148.99 was never published.
  vi.mocked(listReleases).mockResolvedValueOnce(['0.147.0', '0.148.99', '0.150.0', '0.177.3']);
  const cached = readdirSync(join(cacheDirectory(), 'clients/codex'));
  const result = await bisect({ dir: writeRepo({ 'AGENTS.md': 'Root rule.\n' }), trusted: false, ...ENDS });
  expect(result.changes).toMatchObject([
    { from: '0.147.0', to: '0.150.0', untried: ['0.148.99'], differences: [{ kind: 'removed', path: 'AGENTS.md' }] },
  ]);
  expect(renderBisect(result, { width: 200, color: false })).toMatch(
    /in 0\.148\.99 or 0\.150\.0:[\s\S]*did not install/,
  );
  expect(readdirSync(join(cacheDirectory(), 'clients/codex'))).toEqual(cached);
  expect(readdirSync(cacheDirectory()).filter((name) => name.includes(`-${process.pid}-`))).toEqual([]);
}, 600_000);

test('bisect says when the ends do not differ', async () => {
  const result = await bisect({ dir: writeRepo({ 'AGENTS.md': 'Root rule.\n' }), ...ENDS });
  expect([result.status, result.steps.length]).toEqual(['same', 2]);
});

test('a survey says in words why a question has no answer', async () => {
  const broken = vi.spyOn(codexDriver, 'launch').mockReturnValue({ args: ['--no-such-flag'], env: {}, homeFiles: {} });
  onTestFinished(() => broken.mockRestore());
  const [{ answers, unknown }] = (await survey({ client: 'codex@0.177.3' })).rows;
  expect(answers).toEqual({});
  expect(unknown.map(({ detail }) => detail)).toEqual(
    Array(11).fill(expect.stringMatching(/^the client exited with 2: .*--help/)),
  );
});

test('a survey repeats the stored one, and notices a model that is wrong', async () => {
  const wrong = vi
    .spyOn(codexLoader, 'launch')
    .mockReturnValue({ whyNot: () => ({ status: 'skipped', reason: 'empty' }) });
  onTestFinished(() => wrong.mockRestore());
  const out = join(tempDir(), 'survey.json');
  const { rows, changes } = await survey({ client: 'codex@0.177.3', previous: 'docs/reference/survey.json', out });
  expect(rows[0].unknown).toEqual([]);
  expect(changes).toMatchObject([{ from: '0.177.3', to: '0.177.3', answers: [] }]);
  expect(rows[0].disagreements).toContainEqual({ questions: ['side_by_side'], path: 'AGENTS.md', kind: 'added' });
  expect(readSurvey(out).length).toBe(readSurvey('docs/reference/survey.json').length);
});
