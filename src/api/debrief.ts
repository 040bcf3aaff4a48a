import { parseClients } from '../clients/select.js';
import { TRANSCRIPT_READERS } from '../clients/transcripts.js';
import { commitFinder } from '../debrief/commits.js';
import { type Debriefed, reviewRun, type Yardstick } from '../debrief/review.js';
import { parseSince } from '../debrief/since.js';
import { BriefedError, misuse } from '../errors.js';
import { pinsOf, readManifest, tryReadManifest } from '../manifest/read.js';
import { findRuns } from '../observe/transcripts/find.js';
import { openPortable } from '../project/trees.js';
import type { TranscriptReader } from '../protocol/transcript.js';
import { repositoryOf } from '../storage/repository.js';
import { listOf } from '../text/words.js';
import { distinctGaps, type Gap, GapError } from '../tree/gaps.js';
import { isInGit, tryGit } from '../tree/git.js';
import { toNativePath } from '../tree/paths.js';
import { openWorkingTree, type Workspace } from '../tree/workspace.js';

export interface DebriefOptions {
  /** Only the runs that were launched in this directory or below it count. By default, the current one. */
  dir?: string;
  /** Leave out the runs that ended before this: `90m`, `12h`, `3d`, `2w`, `today`, `yesterday` or a date. */
  since?: string;
  /** The ids of the clients whose transcripts are read. By default, all four. */
  client?: string | readonly string[];
  /** Also compare each run with the last known good release or, before the first, with the manifest and HEAD. */
  check?: boolean;
}

export interface DebriefResult {
  schema: 'briefed/debrief/v1';
  /** The absolute path of the repository. */
  root: string;
  since: string | null;
  /** The clients whose transcripts were searched. */
  clients: string[];
  /** The oldest first. */
  runs: Debriefed[];
  /** Null without `check`. `release_id` is null where the manifest and HEAD stood for a release. */
  check: { passed: boolean; release_id: string | null } | null;
  /** What git or the disk withheld. */
  incomplete: Gap[];
}

/** Reads what past runs on this machine loaded, from the clients' own transcripts. It writes nothing and runs no client. */
export async function debrief(options: DebriefOptions = {}): Promise<DebriefResult> {
  const since = options.since === undefined ? null : parseSince(options.since);
  const readers = chooseReaders(options.client);
  const { workspace: disk, dir } = openWorkingTree(options.dir ?? '.', { home: true });
  const { workspace: checkout } = openWorkingTree(options.dir ?? '.');
  const release = options.check ? await openRelease(checkout) : null;
  const { runs: found, gaps } = await findRuns(disk, readers, { dir, since: since ?? 0 });

  const findCommit = isInGit(checkout) ? commitFinder(checkout.root) : () => null;
  const runs: Debriefed[] = [];
  // Runs on one commit mostly follow each other, so one tree at a time is kept.
  let open: (Yardstick & { id: string | null }) | undefined;
  for (const run of found) {
    const commit = findCommit(run);
    try {
      const id = commit?.id ?? null;
      if (open?.id !== id) open = { id, ...(await openYardstick(checkout, id)) };
      runs.push(reviewRun(disk, run, { ...open, commit }, release));
    } catch (error) {
      if (!(error instanceof GapError)) throw error;
      gaps.push(error.gap);
    }
  }
  const holds = gaps.length === 0 && runs.every((run) => !run.release || run.release.status === 'agree');
  return {
    schema: 'briefed/debrief/v1',
    root: toNativePath(checkout.root),
    since: since === null ? null : new Date(since).toISOString(),
    clients: readers.map(({ id }) => id),
    runs,
    check: release && { passed: holds, release_id: release.id },
    incomplete: distinctGaps(gaps),
  };
}

function chooseReaders(asked: DebriefOptions['client']): readonly TranscriptReader[] {
  if (asked === undefined || asked === 'all') return TRANSCRIPT_READERS;
  return parseClients(asked).map(({ loader }) => {
    const reader = TRANSCRIPT_READERS.find(({ id }) => id === loader.id);
    if (reader) return reader;
    throw misuse(
      `the transcripts of ${loader.id} are not read; those of ${listOf(TRANSCRIPT_READERS.map(({ id }) => id))} are`,
    );
  });
}

async function openYardstick(checkout: Workspace, commit: string | null): Promise<Yardstick> {
  const tree = openPortable(checkout, commit);
  return { tree, pins: pinsOf((await tryReadManifest(tree))?.manifest ?? null) };
}

async function openRelease(checkout: Workspace): Promise<Yardstick & { id: string | null }> {
  const repository = repositoryOf(checkout);
  const snapshot = (await import('../release/releases.js')).lastKnownGood(repository)?.snapshot;
  if (snapshot) {
    const { release_id: id, terms } = snapshot.candidate;
    const pins = terms.clients.map(({ client, requested_model, ...pin }) => [
      client,
      { ...pin, requested_model: requested_model ?? undefined },
    ]);
    return {
      id,
      pins: Object.fromEntries(pins),
      tree: (await import('../release/released-tree.js')).openReleasedTree(repository, snapshot),
    };
  }
  const pins = pinsOf(await readManifest(checkout));
  if (Object.keys(pins).length === 0)
    throw new BriefedError(
      'unknown-release',
      '--check needs a release, or a manifest that pins clients; "briefed init" writes one',
    );
  const head = tryGit(checkout.root, ['rev-parse', '--verify', '--quiet', 'HEAD'])?.trim() ?? null;
  return { id: null, pins, tree: openPortable(checkout, head) };
}
