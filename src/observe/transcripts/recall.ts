// What a past run was told, by its transcript and the files alone. It sees no prediction.
import { describeContext } from '../../briefing/context.js';
import { describeSource } from '../../briefing/source.js';
import type { Briefing, Source } from '../../briefing/types.js';
import { requireDriver } from '../../clients/drivers.js';
import { CLIENTS } from '../../clients/facts.js';
import type { Told, TranscriptReader } from '../../protocol/transcript.js';
import { chain, child, relative } from '../../tree/paths.js';
import type { Workspace } from '../../tree/workspace.js';
import { attribute, type TextMatch, type Whereabouts } from '../attribute.js';
import { attributeAdditions } from '../context.js';
import { observedBriefing, toSources } from '../observe.js';
import { restoreFiles } from './files.js';
import { asRequest, framesIn, withImports } from './frames.js';
import type { PastRun } from './runs.js';

/** The version of a run whose transcript has none. */
export const UNKNOWN_VERSION = 'unknown';

export interface Recalled {
  briefing: Briefing;
  /** The files as the run met them. */
  workspace: Workspace;
  /** By path from the root, when each file that a touch brought first arrived. */
  arrivals: Map<string, number>;
  /** The bytes that were sent as instructions, and that no file accounts for. */
  unexplained: number;
  /** The kinds of the lists that the transcript holds. */
  lists: TranscriptReader['lists'];
}

export function recall(disk: Workspace, commit: Workspace, reader: TranscriptReader, run: PastRun): Recalled {
  const { client, cwd, launch } = run;
  const driver = requireDriver(client);
  const later = [...run.later.values()].sort((a, b) => a.at - b.at);
  const atStart = [...(launch ? [launch] : []), ...run.lists.values()];
  const all = [...atStart, ...later.flatMap(({ told }) => told ?? [])];
  const framesBy = (files: Workspace) => withImports(all.flatMap((told) => framesIn(files, driver, cwd, told)));
  const texts = all.flatMap(({ parts = [], frames = [] }) => [...parts, ...frames].map(({ text }) => text)).join('\n');
  // To tell a frame from a file's own words takes the files, so the commit's come first.
  const frames = framesBy(restoreFiles(disk, commit, cwd, [], texts).workspace);
  const named = later.flatMap(({ named: path }) => (path === undefined ? [] : { path, text: '', listed: true }));
  const files = restoreFiles(disk, commit, cwd, [...frames, ...named], texts);
  const { workspace } = files;
  const { view, root } = workspace;

  const where: Whereabouts = { cwd, target: null, written: null, toView: (path) => path };
  const offered = atStart
    .flatMap((told) => attributeAdditions(files, where, [driver, ''], asRequest(driver, told)).entries)
    .filter(({ kind }) => reader.lists.includes(kind === 'command' ? 'skill' : (kind as 'skill')));
  const read = (told: Told) =>
    attribute(files, where, asRequest(driver, told), framesIn(workspace, driver, cwd, told), []);
  const first = launch ? read(launch) : { sightings: [], unexplained: [] };
  const sightings: TextMatch[] = [...first.sightings];
  const arrivals = new Map<string, number>();
  for (const { at, told, named: path } of later) {
    const found: TextMatch[] = told ? read(told).sightings : path ? [onlyNamed(path)] : [];
    for (const sighting of found) {
      const name = relative(root, view.realPath(sighting.path));
      if (arrivals.has(name)) continue;
      arrivals.set(name, at);
      sightings.push({ ...sighting, lazy: true });
    }
  }
  const briefing = observedBriefing(workspace, {
    client,
    version: run.version ?? UNKNOWN_VERSION,
    cwd: relative(root, cwd),
    target: null,
    trigger: null,
    trusted: true,
    sources: [...toSources(workspace, sightings), ...(launch ? [] : listUnrecorded(workspace, run, arrivals))],
    context: offered.map((entry) => describeContext(workspace, entry)),
  });
  const unexplained = Buffer.byteLength(first.unexplained.join('\n'));
  const hasLists = run.lists.size > 0 || launch?.parts !== undefined;
  return { briefing, workspace, arrivals, unexplained, lists: hasLists ? reader.lists : [] };
}

function onlyNamed(path: string): TextMatch {
  return {
    path,
    twins: [],
    status: 'loaded',
    excluded: [],
    lazy: true,
    pathEvidence: 'tool_emitted',
    bytesEvidence: 'missing',
  };
}

/** Where the launch is not recorded: the files by the client's names, from the root down to the launch directory. */
function listUnrecorded(
  workspace: Workspace,
  { client, cwd }: PastRun,
  arrivals: ReadonlyMap<string, number>,
): Source[] {
  const { view, root } = workspace;
  const names = CLIENTS.find(({ id }) => id === client)?.names ?? [];
  return chain(root, cwd)
    .flatMap((dir) => names.map((name) => child(dir, name)))
    .filter((path) => view.isFile(path) && !arrivals.has(relative(root, path)))
    .map((path) =>
      describeSource(workspace, { path, status: 'unknown', reason: 'unrecorded', phase: 'launch', excluded: [] }),
    );
}
