import { expect, test } from 'vitest';
import { runCase } from '../../scripts/differential/case.js';
import { requireDriver } from '../../src/clients/drivers.js';
import { parseClient } from '../../src/clients/select.js';
import { requireClient } from '../../src/lab/install/locate.js';
import { runClient } from '../../src/lab/run.js';
import { withStage } from '../../src/lab/stage.js';
import { readRun } from '../../src/observe/observe.js';
import { layoutWorkspace } from '../../src/tree/layout.js';
import { sentPaths } from '../support/predict.js';

const lines = (count, word) => Array.from({ length: count }, (_, at) => `${word} ${at} ${'é'.repeat(40)}\n`).join('');

test("Gemini CLI cuts a nested file's import at the predicted byte", async () => {
  const tree = {
    'a/GEMINI.md': 'See @gone.md @big.md first.\n',
    'a/big.md': lines(40, 'rule'),
    'a/f.txt': lines(700, 'data'),
  };
  const { verdict, observation } = await runCase({ name: 'cut', tree, target: 'a/f.txt' }, parseClient('gemini-cli'));
  expect(verdict).toBe('agree');
  expect(observation.briefing.sources.map(({ status }) => status)).toEqual(['truncated', 'truncated']);
});

test.each([
  ['gemini-cli', 'GEMINI.md'],
  ['qwen-code', 'QWEN.md'],
])('a sub-agent of %s receives %s', async (id, name) => {
  const driver = requireDriver(id);
  const client = await requireClient(driver, parseClient(id).version, { install: true });
  const workspace = layoutWorkspace({ tree: { [name]: 'Keep the tests passing.\n' } });
  const { briefing, fault } = await withStage(workspace, {}, async (stage) => {
    const steps = [{ kind: 'delegate', prompt: 'Say that you are done.' }];
    const run = await runClient(stage, { driver, client, cwd: workspace.root, steps });
    const delegated = run.exchanges.filter(({ kind }) => kind === 'subagent').map(({ request }) => request);
    return readRun(stage, run, {}, delegated.slice(0, 1));
  });
  expect(fault).toBeNull();
  expect(sentPaths(briefing)).toEqual([name]);
});
