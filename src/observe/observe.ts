import { type ContextEntry, describeContext } from '../briefing/context.js';
import { describeSource, withHashes } from '../briefing/source.js';
import { type Briefing, type ContextState, isSent, type Source, type Trigger } from '../briefing/types.js';
import { readText } from '../clients/model/parts.js';
import { findFailedStep, findFault, mainRequests, type RunFault } from '../lab/faults.js';
import { type Run, type RunSpec, runClient } from '../lab/run.js';
import type { Stage } from '../lab/stage.js';
import { groupBy } from '../memo.js';
import { type Frame, type Step, WRITTEN_LINE } from '../protocol/driver.js';
import type { ModelRequest } from '../protocol/exchange.js';
import { shellWord } from '../text/shell.js';
import { comparePaths, relative } from '../tree/paths.js';
import type { Workspace } from '../tree/workspace.js';
import { type Attribution, attribute, type TextMatch } from './attribute.js';
import { attributeAdditions } from './context.js';
import { withInterview } from './interview.js';
import { type CheckedReport, checkReport } from './reports.js';
import { frameContextOf, viewPathOf } from './seen-paths.js';

/** The target of a situation, and how it is touched. */
export interface Touching {
  target?: string | null;
  trigger?: Trigger;
  state?: ContextState;
  /** Give each item of the context its text, private or not. */
  withText?: boolean;
  /** Also ask the client what it has loaded, where that takes a second session. */
  interviews?: boolean;
}

/** What a run shows. With a fault, the briefing holds what was seen before it, and proves nothing. */
export interface Observation {
  briefing: Briefing;
  fault: RunFault | null;
  reports: CheckedReport[];
  /** What the client said against the repository's files. */
  complaints: string[];
  run: Run;
}

/** Runs a client in a situation, and reads from its requests what it was told. */
export async function observe(stage: Stage, spec: RunSpec, touching: Touching = {}): Promise<Observation> {
  const { target = null, trigger = 'read', state = 'fresh' } = touching;
  const { view } = stage.workspace;
  const isDir = target !== null && view.isDir(target);
  const current = target !== null && trigger === 'write' && view.isFile(target) ? readText(view, target) : undefined;
  const steps = (seen: (path: string) => string) => [
    ...(target === null ? [] : stepsFor(seen(target), trigger, isDir, current)),
    ...stepsToReach(state),
  ];
  const mention = trigger === 'mention' ? target : null;
  const run = await runClient(stage, { steps, mention, compacts: state === 'compacted', ...spec });
  const asks = touching.interviews && state === 'fresh';
  const observation = readRun(stage, asks ? await withInterview(stage, run) : run, touching);
  return { ...observation, fault: observation.fault ?? findFailedStep(stage, run) };
}

/** A compaction takes no step of its own, but `compacts` in the run's spec. */
export function stepsToReach(state: ContextState | undefined): Step[] {
  return state === 'subagent' ? [{ kind: 'delegate', prompt: 'Say that you are done.' }] : [];
}

/** Of a state other than `fresh`, only the first request counts. */
function requestsIn(run: Run, state: ContextState = 'fresh'): ModelRequest[] {
  if (state === 'fresh') return mainRequests(run);
  return run.exchanges.flatMap(({ kind, request }) => (kind === state && request ? request : [])).slice(0, 1);
}

/** What the scripted language model does for a trigger. */
export function stepsFor(path: string, trigger: Trigger, isDir = false, current?: string): Step[] {
  const steps: Record<Trigger, Step[]> = {
    read: [{ kind: isDir ? 'list' : 'read', path }],
    shell: [{ kind: 'shell', command: `${isDir ? 'ls' : 'cat'} ${shellWord(path)}` }],
    write: [{ kind: 'write', path, content: WRITTEN_LINE, current }],
    mention: [],
  };
  return steps[trigger];
}

/** Reads a run that has been made. `requests` are by default those of the state that was asked for. */
export function readRun(
  stage: Stage,
  run: Run,
  touching: Touching = {},
  requests: readonly ModelRequest[] = requestsIn(run, touching.state),
): Observation {
  const { workspace, original } = stage;
  const { root } = workspace;
  const { spec, setup } = run;
  const { target = null, trigger = 'read', state = 'fresh', withText } = touching;
  const toView = (path: string) => viewPathOf(run, path);
  const written = setup.steps.find((step) => step.kind === 'write')?.content ?? null;
  const where = { cwd: spec.cwd, target, written, toView };
  const turns = requests.map((request) => {
    const { entries: added, ownTexts } = attributeAdditions(stage, where, [spec.driver, run.process.stdout], request);
    const found = attribute(stage, where, request, framesOf(workspace, run, request), [
      ...added.map(({ text = '' }) => text),
      ...ownTexts,
    ]);
    return { ...found, context: [...added, ...found.context] };
  });
  // A new context has nothing that arrives later, whatever its framing says.
  const sightings = firstSightings(workspace, turns).map((one) => (state === 'fresh' ? one : { ...one, lazy: false }));
  const reports = (state === 'fresh' ? run.reports : []).map((report) =>
    report.atLaunch
      ? checkReport(
          workspace,
          report,
          toView,
          sightings.filter(({ lazy }) => !lazy),
          requests.slice(0, 1),
        )
      : checkReport(workspace, report, toView, sightings, requests),
  );

  const unexplained = turns.flatMap((turn) => turn.unexplained)[0];
  const briefing = observedBriefing(original, {
    client: spec.driver.id,
    version: spec.client.version,
    cwd: relative(root, spec.cwd),
    target: target && relative(root, target),
    trigger: target === null ? null : trigger,
    trusted: setup.trusted,
    ...(state !== 'fresh' && { state }),
    ...(requests[0]?.model && { model: requests[0].model }),
    context: firstEntries(turns).map((entry) => describeContext(original, entry, withText)),
    sources: toSources(original, sightings),
  });
  const fault =
    findFault(workspace, run) ??
    (state !== 'fresh' && requests.length === 0 ? { kind: 'state-not-reached', detail: state } : null) ??
    (unexplained === undefined ? null : { kind: 'unexplained-text', detail: stage.scrub(unexplained).slice(0, 300) });
  const said = spec.driver.complaint && run.process.stderr.match(spec.driver.complaint);
  const complaints = [...new Set(said)].map((line) => line.replaceAll(`${setup.root}/`, '').slice(0, 300));
  return { briefing, fault, reports, complaints, run };
}

/** What only a loader model could know is left empty. */
export function observedBriefing(
  workspace: Workspace,
  seen: Pick<
    Briefing,
    'client' | 'version' | 'cwd' | 'target' | 'trigger' | 'trusted' | 'state' | 'model' | 'sources' | 'context'
  >,
): Briefing {
  const { client, version, sources, ...situation } = seen;
  const unseen = { imports: [], settings: [], problems: [], budget: null };
  return withHashes(workspace, {
    client,
    version,
    basis: 'measured',
    ...situation,
    order: 'defined',
    project_root: null,
    sources,
    ...unseen,
  });
}

/** The instruction text in one request of a run. */
export function framesOf(workspace: Workspace, run: Run, request: ModelRequest): Frame[] {
  return run.spec.driver.frames(request, frameContextOf(workspace, run));
}

/** Each request repeats the ones before it. What a later one has beyond them was loaded lazily. */
function firstSightings({ view }: Workspace, turns: readonly Attribution[]): TextMatch[] {
  const identify = ({ status, path, twins }: TextMatch) =>
    [status === 'listed', ...new Set([path, ...twins].map((one) => view.realPath(one)).sort())].join('\0');
  const all: TextMatch[] = [];
  for (const [turn, { sightings }] of turns.entries()) {
    const earlier = all.map(identify);
    for (const sighting of sightings) {
      const repeats = earlier.indexOf(identify(sighting));
      if (repeats >= 0) earlier.splice(repeats, 1);
      else all.push({ ...sighting, lazy: sighting.lazy || turn > 0 });
    }
  }
  return [...all.filter(({ lazy }) => !lazy), ...all.filter(({ lazy }) => lazy)];
}

function firstEntries(turns: readonly Attribution[]): ContextEntry[] {
  const all: ContextEntry[] = [];
  for (const [turn, { context }] of turns.entries()) {
    const earlier = groupBy(all, ({ text }) => text);
    all.push(
      ...context
        .filter(({ text }) => !earlier.get(text)?.pop())
        .map((entry): ContextEntry => ({ ...entry, phase: turn > 0 ? 'lazy' : 'launch' })),
    );
  }
  return all;
}

/** What was sent, in order, and then the files that were only named. */
export function toSources(workspace: Workspace, sightings: readonly TextMatch[]): Source[] {
  const sources = sightings.map((sighting) => toSource(workspace, sighting));
  const sent = sources.filter(isSent);
  const isOnlyNamed = (source: Source) =>
    !isSent(source) && !sent.some(({ real_path, candidates }) => !candidates && real_path === source.real_path);
  const listed = new Map(sources.filter(isOnlyNamed).map((source) => [source.path, source]));
  return [...sent, ...[...listed.values()].sort((a, b) => comparePaths(a.path, b.path))];
}

function toSource(workspace: Workspace, sighting: TextMatch): Source {
  const { path, twins, status, excluded, importedBy, lazy } = sighting;
  const source = describeSource(workspace, {
    path,
    status,
    reason: 'observed',
    phase: lazy ? 'lazy' : 'launch',
    excluded,
    importedBy,
  });
  const isInDoubt = twins.some((twin) => workspace.view.realPath(twin) !== workspace.view.realPath(path));
  return Object.assign(source, {
    path_evidence: sighting.pathEvidence,
    bytes_evidence: sighting.bytesEvidence,
    ...(isInDoubt
      ? { candidates: [path, ...twins].map((one) => relative(workspace.root, one)).sort(comparePaths) }
      : {}),
  });
}
