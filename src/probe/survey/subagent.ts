import { isSent } from '../../briefing/types.js';
import { describeFault } from '../../lab/faults.js';
import { type RunSpec, runClient } from '../../lab/run.js';
import { type StageOptions, withStage } from '../../lab/stage.js';
import { readRun } from '../../observe/observe.js';
import { layoutWorkspace } from '../../tree/layout.js';
import { textOf } from './layouts.js';
import type { SurveyAnswers } from './types.js';

/**
 * Has the scripted language model start a sub-agent, and looks for the root file in the sub-agent's own first request.
 */
export function askSubagent(
  ownName: string,
  spec: Omit<RunSpec, 'cwd'>,
  options: StageOptions,
): Promise<{ answer: SurveyAnswers['subagent'] } | { unknown: string }> {
  const workspace = layoutWorkspace({ tree: { [ownName]: textOf(ownName) } });
  return withStage(workspace, options, async (stage) => {
    const run = await runClient(stage, {
      ...spec,
      cwd: workspace.root,
      steps: [{ kind: 'delegate', prompt: 'Say that you are done.' }],
    });
    const request = run.exchanges.find(({ kind }) => kind === 'subagent')?.request;
    const { briefing, fault } = readRun(stage, run, {}, request ? [request] : []);
    if (fault) return fault.kind === 'no-tool' ? { answer: 'none' } : { unknown: describeFault(fault, run) };
    if (!request) return { unknown: 'no sub-agent sent a request' };
    return { answer: briefing.sources.some(isSent) ? 'receives' : 'misses' };
  });
}
