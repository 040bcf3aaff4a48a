import { existsSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { compareBriefings } from '../briefing/compare.js';
import type { ClientChoice } from '../briefing/loader.js';
import { predict } from '../briefing/predict.js';
import { requireDriver } from '../clients/drivers.js';
import { RUNNABLE } from '../clients/runnable.js';
import { parseClients } from '../clients/select.js';
import { BriefedError, errorCode, errorMessage } from '../errors.js';
import { withRelease } from '../lab/borrow.js';
import type { Fault } from '../lab/faults.js';
import { distributionOf, installClient } from '../lab/install.js';
import type { InstalledClient } from '../lab/installed.js';
import { requireClient } from '../lab/locate.js';
import { observe } from '../lab/observe.js';
import { listReleases } from '../lab/package-managers.js';
import { mapInParallel } from '../lab/parallel.js';
import { requireSandbox } from '../lab/sandbox.js';
import { withStage } from '../lab/stage.js';
import { findChanges } from '../lab/survey/changes.js';
import { type SurveyLayout, surveyLayouts } from '../lab/survey/layouts.js';
import { findNewReleases, mergeRows, QUESTIONS, readSurvey } from '../lab/survey/store.js';
import { askSubagent } from '../lab/survey/subagent.js';
import type { SurveyQuestion, SurveyResult, SurveyRow } from '../lab/survey/types.js';
import { printableJson } from '../text/printable.js';
import { layoutWorkspace } from '../tree/layout.js';
import { resolve } from '../tree/paths.js';

const DEFAULT_LIMIT = 5;

export interface SurveyOptions {
  /** `id` or `id@version`. By default, every client that can be run, at its newest measured version. */
  client?: string | readonly string[];
  /** Install the versions that the cache lacks. */
  install?: boolean;
  /** The file of an earlier result, to compare with. */
  previous?: string;
  /** Measure the releases published since `previous`, or without it the newest. Each is installed and then removed. */
  newReleases?: boolean;
  /** How many new releases of one client to measure, the newest first. By default, 5. */
  limit?: number;
  /** A file to write the result to, together with the rows of `previous` that it does not replace. */
  out?: string;
  /** False runs clients with no isolation but a copy and an empty home. */
  sandbox?: boolean;
  /** How many runs at a time. */
  jobs?: number;
  /** The seconds that one run may take. */
  timeout?: number;
  signal?: AbortSignal;
  onProgress?: (message: string) => void;
}

/** What one run adds to a row. */
type Finding = Partial<Pick<SurveyRow, 'answers' | 'unknown' | 'disagreements'>>;

/** Runs real clients on a fixed set of small layouts, and says what each loads and whether its model agrees. */
export async function survey(options: SurveyOptions = {}): Promise<SurveyResult> {
  const earlier = options.previous === undefined ? null : readSurvey(options.previous);
  if (options.out !== undefined) requireWritable(options.out);
  const named = parseClients(options.client ?? 'all', {}, RUNNABLE);
  for (const { loader } of named) requireDriver(loader.id);
  if (options.sandbox !== false) requireSandbox();

  const rows: SurveyRow[] = [];
  if (options.newReleases || options.install) {
    for (const choice of options.newReleases ? await chooseNewReleases(named, earlier ?? [], options) : named) {
      rows.push(await installAndMeasure(choice, options));
    }
  } else {
    const locate = async (choice: ClientChoice) => ({
      choice,
      client: await requireClient(requireDriver(choice.loader.id), choice.version, options),
    });
    for (const { choice, client } of await mapInParallel(named, locate, 1))
      rows.push(await measure(choice, client, options));
  }

  const result: SurveyResult = { schema: 'briefed/survey/v1', rows, changes: findChanges(rows, earlier) };
  if (options.out !== undefined)
    await writeFileAtomic(options.out, printableJson({ ...result, rows: mergeRows(earlier ?? [], rows) }));
  return result;
}

/** A survey takes minutes, so a path that cannot take its result is refused first. */
function requireWritable(path: string): void {
  const isDirectory = (at: string) => existsSync(at) && statSync(at).isDirectory();
  if (isDirectory(path) || !isDirectory(dirname(path))) {
    throw new BriefedError('bad-usage', `cannot write ${path}; name a file in a directory that exists`);
  }
}

async function chooseNewReleases(
  named: readonly ClientChoice[],
  earlier: readonly SurveyRow[],
  options: SurveyOptions,
): Promise<ClientChoice[]> {
  const choices: ClientChoice[] = [];
  for (const { loader, version } of new Map(named.map((choice) => [choice.loader, choice])).values()) {
    options.onProgress?.(`Listing the releases of ${loader.id}`);
    const published = await listReleases(distributionOf(requireDriver(loader.id), version), options.signal);
    const releases = findNewReleases(loader.id, published, earlier, options.limit ?? DEFAULT_LIMIT);
    choices.push(...releases.map((release) => ({ loader, version: release })));
  }
  return choices;
}

async function installAndMeasure(choice: ClientChoice, options: SurveyOptions): Promise<SurveyRow> {
  const driver = requireDriver(choice.loader.id);
  const run = (client: InstalledClient) => measure(choice, client, options);
  try {
    return options.install
      ? await run(await installClient(driver, choice.version, options))
      : await withRelease(driver, choice.version, options, run);
  } catch (error) {
    const isOfThisClient = errorCode(error) === 'install-failed' || errorCode(error) === 'no-package-manager';
    if (options.signal?.aborted || !isOfThisClient) throw error;
    return rowOf(choice, null, [{ unknown: QUESTIONS.map((question) => ({ question, detail: errorMessage(error) })) }]);
  }
}

async function measure(choice: ClientChoice, client: InstalledClient, options: SurveyOptions): Promise<SurveyRow> {
  const { signal, sandbox, timeout: timeoutSeconds } = options;
  const { loader, version } = choice;
  const spec = { driver: requireDriver(loader.id), client, signal, timeoutSeconds };
  const unanswered = (questions: readonly SurveyQuestion[], { kind, detail }: Fault): Finding => ({
    unknown: questions.map((question) => ({ question, detail: detail ? `${kind}: ${detail}` : kind })),
  });

  const runLayout = async ({
    layout,
    cwd: dir = '.',
    target: file,
    questions,
    answer,
  }: SurveyLayout): Promise<Finding> => {
    const workspace = layoutWorkspace(layout);
    const cwd = resolve(workspace.root, dir);
    const target = file === undefined ? null : resolve(workspace.root, file);
    const { briefing, fault } = await withStage(workspace, { needed: [cwd, target ?? cwd], sandbox }, (stage) =>
      observe(stage, { ...spec, cwd }, { target }),
    );
    if (fault) return unanswered(questions, fault);
    const differences = compareBriefings(predict(workspace, choice, { cwd, target }), briefing, { workspace });
    return {
      answers: answer(briefing),
      disagreements: differences.map(({ path, kind }) => ({ questions: [...questions], path, kind })),
    };
  };
  const runSubagent = async (): Promise<Finding> => {
    const subagent = await askSubagent(loader.names[0], spec, { sandbox });
    return typeof subagent === 'string' ? { answers: { subagent } } : unanswered(['subagent'], subagent);
  };

  const runs = [...surveyLayouts(loader.names[0]).map((layout) => () => runLayout(layout)), runSubagent];
  const start = (run: () => Promise<Finding>) => {
    signal?.throwIfAborted();
    options.onProgress?.(`Surveying ${loader.id}@${version}: run ${runs.indexOf(run) + 1} of ${runs.length}`);
    return run();
  };
  return rowOf(choice, client, await mapInParallel(runs, start, options.jobs));
}

function rowOf(
  { loader, version }: ClientChoice,
  client: InstalledClient | null,
  findings: readonly Finding[],
): SurveyRow {
  return {
    client: loader.id,
    title: loader.title,
    version,
    sha256: client?.sha256 ?? null,
    code_sha256: client?.code?.sha256 ?? null,
    date: new Date().toISOString().slice(0, 10),
    answers: Object.assign({}, ...findings.map(({ answers }) => answers)),
    unknown: findings.flatMap(({ unknown = [] }) => unknown),
    disagreements: findings.flatMap(({ disagreements = [] }) => disagreements),
  };
}
