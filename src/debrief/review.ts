// One past run, from its transcript to the verdicts on it.
import { conceal } from '../briefing/conceal.js';
import type { Briefing } from '../briefing/types.js';
import { chooseClient, type Pins, requireLoader } from '../clients/select.js';
import { TRANSCRIPT_READERS } from '../clients/transcripts.js';
import { type Recalled, recall, UNKNOWN_VERSION } from '../observe/transcripts/recall.js';
import type { PastRun } from '../observe/transcripts/runs.js';
import type { TranscriptReader } from '../protocol/transcript.js';
import { isInside, relative, toNativePath } from '../tree/paths.js';
import type { Workspace } from '../tree/workspace.js';
import type { RunCommit } from './commits.js';
import { type Coverage, compareRun, type EarlyEdit, findEarlyEdits, type RunDifferences } from './compare.js';
import { expectRun, type Touched } from './expect.js';

/** `unknown` means that nothing differs in what can be seen, and that the launch or the commit cannot be. */
export type RunStatus = 'agree' | 'differ' | 'unknown';

export interface Debriefed extends RunDifferences {
  client: string;
  /** `unknown` where the transcript has none. */
  version: string;
  started_at: string;
  ended_at: string;
  /** The launch directory, from the root. */
  cwd: string;
  /** The absolute path of the file that was read. */
  transcript: string;
  /** True when it goes on with an earlier run's conversation, under another version or with other instructions. */
  resumed: boolean;
  /** Null when it is not known. The run is then compared with the working tree. */
  commit: RunCommit | null;
  status: RunStatus;
  /** What the transcript holds. */
  recorded: Coverage & { lists: ('skill' | 'agent')[] };
  /** The lines of the transcript that could not be read, apart from a torn last one. */
  unread_records: number;
  observed: Briefing;
  /** When each file that a touch brought first arrived. */
  arrivals: { path: string; at: string }[];
  early_edits: EarlyEdit[];
  /** With `check`: how the run stands against the release. Null for a client that the release does not pin. */
  release?: (RunDifferences & { status: RunStatus; version: string | null }) | null;
}

/** Files to compare a run with, and the settings that are declared for its client. */
export interface Yardstick {
  tree: Workspace;
  pins: Pins;
}

export function reviewRun(
  disk: Workspace,
  run: PastRun,
  own: Yardstick & { commit: RunCommit | null },
  release: Yardstick | null,
): Debriefed {
  const { client, version } = run;
  const loader = requireLoader(client);
  const reader = TRANSCRIPT_READERS.find(({ id }) => id === client) as TranscriptReader;
  const recalled = recall(disk, own.tree, reader, run);
  const [cwd, touches] = [relative(disk.root, run.cwd), listTouched(disk, run)];
  const isKnownFormat = run.later.size > 0 || loader.versions.includes(version ?? '');
  const covers: Coverage = { launch: run.launch !== null, later: isKnownFormat && run.unread === 0 && !run.isResumed };

  const judge = ({ tree, pins }: Yardstick) => {
    const choice = chooseClient(loader, pins, version ?? undefined);
    const expected = expectRun(tree, { ...choice, model: run.model ?? choice.model }, cwd, touches);
    const found = compareRun(expected, recalled, touches, covers);
    const differs = found.differences.length + found.context_differences.length > 0;
    return { expected, found, status: (differs ? 'differ' : covers.launch ? 'agree' : 'unknown') as RunStatus };
  };
  const { expected, found, status } = judge(own);
  const pin = release?.pins[client];
  const against = release && pin && judge(release);
  const isOtherVersion = version !== null && pin?.version !== undefined && pin.version !== version;
  const quoted = [found, ...(against ? [against.found] : [])].flatMap(({ context_differences }) => context_differences);
  conceal(recalled.workspace, {
    sources: recalled.briefing.sources,
    context: [...(recalled.briefing.context ?? []), ...quoted.flatMap(({ after }) => after ?? [])],
  });
  const iso = (time: number) => new Date(time).toISOString();
  return {
    client,
    version: version ?? UNKNOWN_VERSION,
    started_at: iso(run.startedAt),
    ended_at: iso(run.endedAt),
    cwd,
    transcript: toNativePath(run.transcript),
    resumed: run.isResumed,
    commit: own.commit,
    status: status === 'agree' && own.commit === null ? 'unknown' : status,
    recorded: { ...covers, lists: [...recalled.lists] },
    unread_records: run.unread,
    observed: recalled.briefing,
    arrivals: [...recalled.arrivals].map(([path, at]) => ({ path, at: iso(at) })),
    ...found,
    early_edits: findEarlyEdits(expected, touches, listFirstSights(disk, run, recalled, touches), covers),
    ...(release && {
      release: against
        ? { ...against.found, status: isOtherVersion ? 'differ' : against.status, version: pin.version ?? null }
        : null,
    }),
  };
}

function listTouched({ view, root }: Workspace, { touches }: PastRun): Touched[] {
  return [...touches.values()]
    .map((touch) => ({ ...touch, path: isInside(root, touch.path) ? touch.path : view.realPath(touch.path) }))
    .filter(({ path }) => isInside(root, path) && path !== root)
    .map((touch) => ({ ...touch, path: relative(root, touch.path) }))
    .sort((a, b) => a.at - b.at);
}

/** A rule has also reached the language model when the agent opened it itself, or got it before the run was resumed. */
function listFirstSights(
  { view, root }: Workspace,
  run: PastRun,
  { arrivals }: Recalled,
  touches: readonly Touched[],
): Map<string, number> {
  const sights = new Map(arrivals);
  const note = (path: string, at: number) => sights.set(path, Math.min(at, sights.get(path) ?? at));
  for (const { path, at } of touches) note(path, at + 1);
  for (let earlier = run.earlier; earlier; earlier = earlier.earlier) {
    for (const { at, named, told } of earlier.later.values())
      for (const path of [named, ...(told?.frames ?? []).map((frame) => frame.path)])
        if (path !== undefined) note(relative(root, view.realPath(path)), at);
  }
  return sights;
}
