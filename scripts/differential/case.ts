// One layout, run through a loader model and through the real client.
import { appendFileSync, mkdirSync } from 'node:fs';
import { type Agreement, type Difference, judgeAgreement } from '../../src/briefing/compare.js';
import type { ContextDifference } from '../../src/briefing/compare-context.js';
import type { ContextState } from '../../src/briefing/types.js';
import { type Briefing, isSent, type Source, type Trigger } from '../../src/briefing/types.js';
import { requireDriver } from '../../src/clients/drivers.js';
import type { ClientChoice } from '../../src/clients/model/loader.js';
import { isBreakdown } from '../../src/lab/faults.js';
import { installClient } from '../../src/lab/install/install.js';
import { withStage } from '../../src/lab/stage.js';
import { type Observation, observe } from '../../src/observe/observe.js';
import { predict } from '../../src/predict/predict.js';
import { type Layout, layoutWorkspace } from '../../src/tree/layout.js';
import { resolve } from '../../src/tree/paths.js';

export interface Case extends Layout {
  name: string;
  cwd?: string;
  target?: string | null;
  trigger?: Trigger;
  trusted?: boolean;
  state?: ContextState;
  declared?: Record<string, unknown>;
}

export interface Outcome {
  /** `both-fail` is agreement on a layout with which the client does not start. */
  verdict: 'agree' | 'both-fail' | 'disagree' | 'model-unknown' | 'run-fault';
  predicted: Briefing;
  observation: Observation;
  differences: Difference[];
  contextDifferences: ContextDifference[];
}

export function setUp(layout: Case) {
  const workspace = layoutWorkspace(layout);
  const target = layout.target ? resolve(workspace.root, layout.target) : null;
  const cwd = workspace.view.realPath(resolve(workspace.root, layout.cwd ?? '.'));
  return {
    workspace,
    situation: { cwd, target, trigger: layout.trigger, trusted: layout.trusted, state: layout.state },
  };
}

export async function runCase(layout: Case, choice: ClientChoice, timeoutSeconds?: number): Promise<Outcome> {
  const { workspace, situation } = setUp(layout);
  const { cwd, target, trusted } = situation;
  const driver = requireDriver(choice.loader.id);
  const client = await installClient(driver, choice.version);
  const predicted = predict(workspace, { ...choice, declared: layout.declared }, situation, { withText: true });
  const observation = await withStage(workspace, { needed: [cwd, target ?? cwd] }, (stage) =>
    observe(
      stage,
      { driver, client, cwd, trusted, declared: layout.declared, timeoutSeconds },
      { ...situation, withText: true },
    ),
  );
  const agreement = judgeAgreement(predicted, observation.briefing, workspace);
  return {
    verdict: judge(predicted, observation, agreement),
    predicted,
    observation,
    differences: agreement.differences,
    contextDifferences: agreement.context.differences,
  };
}

/** Whether the loader model says that the client sends no request at all. */
export function predictsFailure({ sources, context = [] }: Briefing): boolean {
  return [...sources, ...context].some(
    ({ status, reason }) => status === 'unknown' && (reason === 'client-fails' || reason === 'untrusted'),
  );
}

export function listUnknown({ sources, context = [] }: Briefing): string[] {
  return [...sources, ...context].flatMap(({ path, status }) => (status === 'unknown' ? path : []));
}

function judge(
  predicted: Briefing,
  { fault }: Observation,
  { differences, mistakes, context }: Agreement,
): Outcome['verdict'] {
  const expectsFailure = predictsFailure(predicted);
  const didNotStart = fault !== null && isBreakdown(fault);
  if (expectsFailure) return didNotStart ? 'both-fail' : 'disagree';
  // With no instruction file, a briefing has nowhere to say that the client fails.
  if (didNotStart && predicted.sources.length === 0 && predicted.problems.length > 0) return 'both-fail';
  // A step that the client refuses is part of what a loader model predicts: nothing may load because of it.
  if (fault && fault.kind !== 'step-failed') return 'run-fault';
  if (differences.length + context.differences.length === 0) return 'agree';
  return mistakes.length + context.mistakes.length === 0 ? 'model-unknown' : 'disagree';
}

/** Appends a layout and what the client sent for it to the cases that `npm test` replays. */
export function keepCase(layout: Case, { observation, predicted, verdict }: Outcome): void {
  const { client, version, sources, context = [] } = observation.briefing;
  const brief = ({ path, real_path, status, phase, excluded, candidates }: Source) => ({
    path,
    ...(real_path === path ? {} : { real_path }),
    ...(status === 'loaded' ? {} : { status }),
    ...(phase === 'launch' ? {} : { phase }),
    ...(status === 'listed' || excluded.length === 0 ? {} : { excluded }),
    candidates,
  });
  const observed = verdict === 'both-fail' ? 'fails' : sources.map(brief);
  const unknown = verdict === 'both-fail' ? [] : listUnknown(predicted);
  const told = context.map(({ kind, name, path, phase, text }) => ({
    kind,
    name,
    path,
    ...(phase === 'lazy' && { phase }),
    text,
  }));
  const more = { version, observed, context: told, ...(unknown.length > 0 && { unknown }) };
  mkdirSync('test/data/measured', { recursive: true });
  appendFileSync(`test/data/measured/${client}.jsonl`, `${serializeCase(layout, more)}\n`);
}

export function serializeCase(layout: Case, more: object = {}): string {
  const encode = (entries: Layout['tree']) =>
    Object.fromEntries(
      Object.entries(entries).map(([path, entry]) => [
        path,
        entry instanceof Uint8Array ? { base64: Buffer.from(entry).toString('base64') } : entry,
      ]),
    );
  return JSON.stringify({ ...layout, tree: encode(layout.tree), home: layout.home && encode(layout.home), ...more });
}

export function isAgreement({ verdict }: Outcome): boolean {
  return verdict === 'agree' || verdict === 'both-fail';
}

export function describeOutcome(layout: Case, outcome: Outcome): string {
  const { verdict, predicted, observation, differences, contextDifferences } = outcome;
  const show = (source: Source) => {
    const marks = [
      source.phase === 'lazy' && 'lazy',
      source.status !== 'loaded' && source.status,
      isSent(source) && source.excluded.length > 0 && `without ${JSON.stringify(source.excluded)}`,
    ];
    const name =
      source.candidates?.join('|') ??
      (source.path === source.real_path ? source.path : `${source.path}>${source.real_path}`);
    return marks.some(Boolean) ? `${name} (${marks.filter(Boolean).join(' ')})` : name;
  };
  const list = ({ sources }: Briefing) =>
    sources
      .filter(({ status }) => status !== 'skipped' && status !== 'conditional')
      .map(show)
      .join(', ') || 'nothing';
  const { fault, run, reports, briefing } = observation;
  return [
    `${verdict.toUpperCase()} ${layout.name} on ${predicted.client}@${predicted.version}`,
    `  observed:  ${list(briefing)}`,
    verdict !== 'agree' && `  predicted: ${list(predicted)}`,
    differences.length > 0 &&
      `  the client, against the model: ${differences.map(({ kind, path }) => `${kind} ${path}`).join(', ')}`,
    ...contextDifferences.slice(0, 20).map(({ kind, path, before, after }) => {
      const expected = before ?? predicted.context?.find((item) => item.path === path);
      const [was, is] = [expected, after].map((item) =>
        JSON.stringify(item?.text?.replace(/^(.{90}).{20,}(.{50})$/s, '$1…$2') ?? item?.reason ?? null),
      );
      return `  ${kind} ${path}: predicted ${was}, observed ${is}`;
    }),
    fault &&
      `  fault: ${fault.kind} ${JSON.stringify(fault.detail)} ${run.process.code === 0 ? '' : JSON.stringify((run.process.stderr || run.process.stdout).slice(-500))}`,
    ...reports
      .filter(({ agrees }) => !agrees)
      .map(
        ({ name, not_sent, not_reported, text_sent }) =>
          `  ${name} differs: ${JSON.stringify({ not_sent, not_reported, text_sent })}`,
      ),
  ]
    .filter(Boolean)
    .join('\n');
}
