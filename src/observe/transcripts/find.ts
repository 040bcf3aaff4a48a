// Finds the runs of one repository in the transcripts that the clients keep on this machine.
import { statSync } from 'node:fs';
import { requireDriver } from '../../clients/drivers.js';
import { errorCode, errorMessage } from '../../errors.js';
import type { TranscriptEvent, TranscriptReader } from '../../protocol/transcript.js';
import { count } from '../../text/words.js';
import type { Gap } from '../../tree/gaps.js';
import { child, isInside, toNativePath, toViewPath } from '../../tree/paths.js';
import { findUp } from '../../tree/walk.js';
import type { Workspace } from '../../tree/workspace.js';
import { framesIn } from './frames.js';
import { readRecords } from './records.js';
import { directoryOf, gatherRuns, type PastRun, type RunSource } from './runs.js';

/** `workspace` has to show the user's home. Only runs that were launched in `dir` or below it, and went on after `since`, count. */
export async function findRuns(
  workspace: Workspace,
  readers: readonly TranscriptReader[],
  { dir, since }: { dir: string; since: number },
): Promise<{ runs: PastRun[]; gaps: Gap[] }> {
  const { view, root, home, env } = workspace;
  const runs = new Map<string, PastRun>();
  const gaps: Gap[] = [];
  const place: RunSource['place'] = (written) => {
    const cwd = view.realPath(toViewPath(written));
    // A worktree or a repository inside this one has runs of its own.
    return isInside(dir, cwd) && (findUp(view, cwd, ['.git']) ?? root) === root ? cwd : null;
  };
  for (const reader of readers) {
    const { usual, movedBy, within } = reader.folder;
    const moved = env[movedBy] && toViewPath(env[movedBy]);
    const folder = moved ? (within ? child(moved, within) : moved) : child(home ?? '/', usual);
    const essence: RunSource['essence'] = (told, cwd) =>
      JSON.stringify(framesIn(workspace, requireDriver(reader.id), cwd, told));
    const faults: string[] = [];
    for (const transcript of reader.find(view, folder)) {
      try {
        if (statSync(toNativePath(transcript)).mtimeMs < since) continue;
        const events = readEvents(reader, { view, path: transcript, folder });
        await gatherRuns(events, { client: reader.id, transcript, place, essence }, runs);
      } catch (error) {
        if (errorCode(error) !== 'ENOENT') faults.push(`${toNativePath(transcript)} (${errorMessage(error)})`);
      }
    }
    faults.push(...view.unreadableFolders().flatMap((path) => (isInside(folder, path) ? toNativePath(path) : [])));
    if (faults.length > 0) {
      gaps.push({
        cause: 'unreadable-transcript',
        detail: `${count(faults.length, 'transcript or folder', 'transcripts or folders')} of ${reader.id} cannot be read, such as ${faults[0]}`,
        remedy: 'mend that, or leave older runs out with --since',
      });
    }
  }
  const found = [...runs.values()].filter(({ endedAt }) => endedAt >= since);
  return { runs: found.sort((a, b) => a.startedAt - b.startedAt), gaps };
}

/** A transcript that names no directory may be of this repository, so it is a fault and not someone else's. */
async function* readEvents(
  reader: TranscriptReader,
  transcript: Parameters<TranscriptReader['open']>[0],
): AsyncGenerator<TranscriptEvent | null> {
  const read = reader.open(transcript);
  let [holdsRun, isPlaced] = [false, false];
  for await (const record of readRecords(transcript.path)) {
    holdsRun ||= !record || !reader.isAside?.(record);
    for (const event of record ? read(record) : [null]) {
      isPlaced ||= event?.kind === 'start' && directoryOf(event) !== null;
      yield event;
    }
  }
  if (holdsRun && !isPlaced) throw new Error('it does not say where it ran; it is damaged, or in an unknown format');
}
