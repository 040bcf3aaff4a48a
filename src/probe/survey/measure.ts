import { judgeAgreement } from '../../briefing/compare.js';
import { requireDriver } from '../../clients/drivers.js';
import type { ClientChoice } from '../../clients/model/loader.js';
import { describeFault } from '../../lab/faults.js';
import type { InstalledClient } from '../../lab/install/installed.js';
import type { RunOptions } from '../../lab/options.js';
import { mapInParallel } from '../../lab/parallel.js';
import { withStage } from '../../lab/stage.js';
import { observe } from '../../observe/observe.js';
import { predict } from '../../predict/predict.js';
import { layoutWorkspace } from '../../tree/layout.js';
import { resolve } from '../../tree/paths.js';
import { type SurveyLayout, surveyLayouts } from './layouts.js';
import { askSubagent } from './subagent.js';
import type { SurveyQuestion, SurveyRow } from './types.js';
import { QUESTIONS } from './types.js';

/** What one run adds to a row. */
type RowPart = Partial<Pick<SurveyRow, 'answers' | 'unknown' | 'disagreements'>>;

export async function measureClient(
  choice: ClientChoice,
  client: InstalledClient,
  options: RunOptions,
): Promise<SurveyRow> {
  const { signal, sandbox, timeout: timeoutSeconds } = options;
  const { loader, version } = choice;
  const spec = { driver: requireDriver(loader.id), client, signal, timeoutSeconds };

  const runLayout = async ({
    layout,
    cwd: dir = '.',
    target: file,
    questions,
    answer,
  }: SurveyLayout): Promise<RowPart> => {
    const workspace = layoutWorkspace(layout);
    const cwd = resolve(workspace.root, dir);
    const target = file === undefined ? null : resolve(workspace.root, file);
    const { briefing, fault, run } = await withStage(workspace, { needed: [cwd, target ?? cwd], sandbox }, (stage) =>
      observe(stage, { ...spec, cwd }, { target, withText: true }),
    );
    if (fault) return unanswered(questions, describeFault(fault, run));
    const { mistakes, context } = judgeAgreement(predict(workspace, choice, { cwd, target }), briefing, workspace);
    return {
      answers: answer(briefing),
      disagreements: [...mistakes, ...context.mistakes].map(({ path, kind }) => ({
        questions: [...questions],
        path,
        kind: kind === 'redefined' ? 'changed' : kind,
      })),
    };
  };
  const runSubagent = async (): Promise<RowPart> => {
    const asked = await askSubagent(loader.names[0], spec, { sandbox });
    return 'answer' in asked ? { answers: { subagent: asked.answer } } : unanswered(['subagent'], asked.unknown);
  };

  const runs = [...surveyLayouts(loader.names[0]).map((layout) => () => runLayout(layout)), runSubagent];
  const start = (run: () => Promise<RowPart>) => {
    signal?.throwIfAborted();
    options.onProgress?.(`Surveying ${loader.id}@${version}: run ${runs.indexOf(run) + 1} of ${runs.length}`);
    return run();
  };
  return rowOf(choice, client, await mapInParallel(runs, start, options.jobs));
}

/** The row of a release that could not be run. */
export function unmeasuredRow(choice: ClientChoice, detail: string): SurveyRow {
  return rowOf(choice, null, [unanswered(QUESTIONS, detail)]);
}

function unanswered(questions: readonly SurveyQuestion[], detail: string): RowPart {
  return { unknown: questions.map((question) => ({ question, detail })) };
}

function rowOf(
  { loader, version }: ClientChoice,
  client: InstalledClient | null,
  parts: readonly RowPart[],
): SurveyRow {
  return {
    client: loader.id,
    title: loader.title,
    version,
    sha256: client?.sha256 ?? null,
    code_sha256: client?.code?.sha256 ?? null,
    date: new Date().toISOString().slice(0, 10),
    answers: Object.assign({}, ...parts.map(({ answers }) => answers)),
    unknown: parts.flatMap(({ unknown = [] }) => unknown),
    disagreements: parts.flatMap(({ disagreements = [] }) => disagreements),
  };
}
