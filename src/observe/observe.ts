import { describeSource, withHashes } from '../briefing/source.js';
import { type Briefing, isSent, type Source, type Trigger } from '../briefing/types.js';
import { readText } from '../clients/model/parts.js';
import { findFailedStep, findFault, mainRequests, type RunFault } from '../lab/faults.js';
import { type Run, type RunSpec, runClient } from '../lab/run.js';
import type { Stage } from '../lab/stage.js';
import type { Frame, Step } from '../protocol/driver.js';
import type { ModelRequest } from '../protocol/exchange.js';
import { shellWord } from '../text/shell.js';
import { comparePaths, isInside, relative } from '../tree/paths.js';
import { VIRTUAL_HOME, type Workspace } from '../tree/workspace.js';
import { type Attribution, attribute, type TextMatch } from './attribute.js';
import { type CheckedReport, checkReport } from './reports.js';

/** The target of a situation, and how it is touched. */
export interface Touching {
  target?: string | null;
  trigger?: Trigger;
}

/** What a run shows. With a fault, the briefing holds what was seen before it, and proves nothing. */
export interface Observation {
  briefing: Briefing;
  fault: RunFault | null;
  reports: CheckedReport[];
  run: Run;
}

/** Runs a client in a situation, and reads from its requests what it was told. */
export async function observe(stage: Stage, spec: RunSpec, touching: Touching = {}): Promise<Observation> {
  const { target = null, trigger = 'read' } = touching;
  const { view } = stage.workspace;
  const isDir = target !== null && view.isDir(target);
  const current = target !== null && trigger === 'write' && view.isFile(target) ? readText(view, target) : undefined;
  const steps = (seen: (path: string) => string) =>
    target === null ? [] : stepsFor(seen(target), trigger, isDir, current);
  const run = await runClient(stage, { steps, mention: trigger === 'mention' ? target : null, ...spec });
  const observation = readRun(stage, run, touching);
  return { ...observation, fault: observation.fault ?? findFailedStep(stage, run) };
}

/** What the scripted model does for a trigger. */
export function stepsFor(path: string, trigger: Trigger, isDir = false, current?: string): Step[] {
  const steps: Record<Trigger, Step[]> = {
    read: [{ kind: isDir ? 'list' : 'read', path }],
    shell: [{ kind: 'shell', command: `${isDir ? 'ls' : 'cat'} ${shellWord(path)}` }],
    write: [{ kind: 'write', path, content: 'Written by the scripted model.\n', current }],
    mention: [],
  };
  return steps[trigger];
}

/** Reads a run that has been made. `requests` are by default those of the main conversation. */
export function readRun(
  stage: Stage,
  run: Run,
  touching: Touching = {},
  requests: readonly ModelRequest[] = mainRequests(run),
): Observation {
  const { workspace, original, selection } = stage;
  const { root } = workspace;
  const { spec, setup } = run;
  const { target = null, trigger = 'read' } = touching;
  const toView = (path: string) => viewPathOf(run, path);
  const written = setup.steps.find((step) => step.kind === 'write')?.content ?? null;
  const turns = requests.map((request) =>
    attribute(
      workspace,
      selection,
      { cwd: spec.cwd, target, written, toView },
      request,
      framesOf(workspace, run, request),
    ),
  );
  const sightings = firstSightings(workspace, turns);
  const reports = run.reports.map((report) => checkReport(workspace, report, toView, sightings, requests));

  const sources = sightings.map((sighting) => toSource(original, sighting));
  const sent = sources.filter(isSent);
  const listed = new Map(
    sources
      .filter(
        (source) =>
          !isSent(source) && !sent.some(({ real_path, candidates }) => !candidates && real_path === source.real_path),
      )
      .map((source) => [source.path, source]),
  );
  const unexplained = turns.flatMap((turn) => turn.unexplained)[0];
  const briefing = observedBriefing(original, {
    client: spec.driver.id,
    version: spec.client.version,
    cwd: relative(root, spec.cwd),
    target: target && relative(root, target),
    trigger: target === null ? null : trigger,
    trusted: setup.trusted,
    sources: [...sent, ...[...listed.values()].sort((a, b) => comparePaths(a.path, b.path))],
  });
  const fault =
    findFault(workspace, run) ??
    (unexplained === undefined ? null : { kind: 'unexplained-text', detail: stage.scrub(unexplained).slice(0, 300) });
  return { briefing, fault, reports, run };
}

/** What only a loader model could know is left empty. */
export function observedBriefing(
  workspace: Workspace,
  seen: Pick<Briefing, 'client' | 'version' | 'cwd' | 'target' | 'trigger' | 'trusted' | 'sources'>,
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
export function framesOf({ view }: Workspace, run: Run, request: ModelRequest): Frame[] {
  const { version, cwd, root, home } = run.setup;
  const isFile = (path: string) => view.isFile(viewPathOf(run, path));
  const read = (path: string) => (isFile(path) ? readText(view, viewPathOf(run, path)) : null);
  return run.spec.driver.frames(request, { version, cwd, root, home, isFile, read });
}

/** From a path that the client saw. */
function viewPathOf({ setup: { home }, prefix }: Run, path: string): string {
  if (isInside(home, path)) return VIRTUAL_HOME + path.slice(home.length);
  return prefix && isInside(prefix, path) ? path.slice(prefix.length) : path;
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
