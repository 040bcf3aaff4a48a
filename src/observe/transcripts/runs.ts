// Gathers the events of transcripts into runs. What repeats is kept once, so a run stays small however long it was.
import type { Told, TranscriptEvent } from '../../protocol/transcript.js';
import { sha256 } from '../../text/hash.js';
import { isVersion } from '../../text/versions.js';
import { toViewPath } from '../../tree/paths.js';

/** Of one run, no more different files than this are followed. */
const MAX_TOUCHES = 5000;

/** Times are in milliseconds since 1970, and paths are view paths. */
export interface PastRun {
  client: string;
  transcript: string;
  cwd: string;
  version: string | null;
  commit: string | null;
  model: string | null;
  startedAt: number;
  endedAt: number;
  /** True when it goes on with the conversation of an earlier run, under another version or with other instructions. */
  isResumed: boolean;
  launch: Told | null;
  lists: Map<string, Told>;
  /** What arrived after a touch. With `named`, only the file is known. */
  later: Map<string, { at: number; told?: Told; named?: string }>;
  /** The first time at which the language model asked for each touch that then worked. */
  touches: Map<string, { at: number; path: string; trigger: 'read' | 'write' }>;
  /** The files that arrived before it was resumed are those of this run. */
  earlier: PastRun | null;
  /** The lines that could not be read, and the touches past the limit. */
  unread: number;
}

export interface RunSource {
  client: string;
  transcript: string;
  /** The launch directory as a real view path, or null for one whose runs are not wanted. */
  place(cwd: string): string | null;
  /** The part of a launch text that makes it another briefing when it changes. */
  essence(launch: Told, cwd: string): string;
}

/** Adds to `runs`. A transcript that repeats the records of another, as a fork does, adds to the same run. */
export async function gatherRuns(
  events: AsyncIterable<TranscriptEvent | null>,
  source: RunSource,
  runs: Map<string, PastRun>,
): Promise<void> {
  const { client, transcript } = source;
  const calls = new Map<unknown, Extract<TranscriptEvent, { kind: 'call' }> & { asked: number }>();
  let run: PastRun | undefined;
  let [now, unread] = [0, 0];
  const begin = (cwd: string, version: string | null): PastRun => {
    const key = JSON.stringify([client, cwd, version, now]);
    const begun = runs.get(key) ?? {
      ...{ client, transcript, cwd, version, commit: null, model: null, startedAt: now, endedAt: now },
      ...{ isResumed: run !== undefined, earlier: run ?? null, launch: null, unread: 0 },
      ...{ lists: new Map(), later: new Map(), touches: new Map() },
    };
    runs.set(key, begun);
    return begun;
  };

  for await (const event of events) {
    now = (typeof event?.at === 'string' && Date.parse(event.at)) || now;
    if (event?.kind === 'start') {
      const written = directoryOf(event);
      const cwd = written === null ? (run?.cwd ?? null) : source.place(written);
      if (!run && (event.isSubagent || (written !== null && cwd === null))) return;
      const version = typeof event.version === 'string' && isVersion(event.version) ? event.version : null;
      if (cwd !== null && (cwd !== run?.cwd || version !== run.version)) run = begin(cwd, version);
    }
    if (!event) unread++;
    if (!run) continue;
    run.unread += unread;
    unread = 0;
    if (!event) continue;
    if (event.kind === 'told' && event.role === 'launch') {
      if (run.launch && source.essence(run.launch, run.cwd) !== source.essence(event, run.cwd))
        run = begin(run.cwd, run.version);
      run.launch ??= event;
    } else if (event.kind === 'call') calls.set(event.id, { ...event, asked: now });
    else if (event.kind === 'result') {
      const call = calls.get(event.id);
      calls.delete(event.id);
      if (call && event.hasWorked) for (const path of call.paths) addTouch(run, path, call.trigger, call.asked);
    } else addFact(run, event, now);
    run.endedAt = Math.max(run.endedAt, now);
  }
}

export function directoryOf({ cwd }: { cwd: unknown }): string | null {
  return typeof cwd === 'string' && cwd !== '' ? cwd : null;
}

function addTouch(run: PastRun, written: unknown, trigger: 'read' | 'write', at: number): void {
  if (typeof written !== 'string') return;
  const path = toViewPath(written, run.cwd);
  if (run.touches.has(trigger + path)) return;
  if (run.touches.size < MAX_TOUCHES) run.touches.set(trigger + path, { at, path, trigger });
  else run.unread++;
}

function addFact(run: PastRun, event: TranscriptEvent, at: number): void {
  const matching = (value: unknown, shape: RegExp) => (typeof value === 'string' && shape.test(value) ? value : null);
  if (event.kind === 'commit') run.commit ??= matching(event.commit, /^[0-9a-f]{7,64}$/);
  if (event.kind === 'model') run.model ??= matching(event.model, /^[\w.:/[\]-]{1,100}$/);
  if (event.kind === 'named' && typeof event.path === 'string' && !run.later.has(event.path))
    run.later.set(event.path, { at, named: toViewPath(event.path, run.cwd) });
  if (event.kind !== 'told') return;
  const text = JSON.stringify([event.parts, event.frames]);
  // A list that is sent anew starts with the same heading.
  const heading = text.slice(0, 48);
  if (event.role === 'lists' && !run.lists.has(heading)) run.lists.set(heading, event);
  if (event.role === 'later' && !run.later.has(sha256(text))) run.later.set(sha256(text), { at, told: event });
}
