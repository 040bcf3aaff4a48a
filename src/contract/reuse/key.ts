// What a scripted trial depends on. Two trials with one key are the same experiment.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { InstalledClient } from '../../lab/install/installed.js';
import { selectFiles } from '../../lab/selection.js';
import { once, perKey, perObject } from '../../memo.js';
import { hashJson, sha256 } from '../../text/hash.js';
import { child, resolve } from '../../tree/paths.js';
import { findPrivate } from '../../tree/privacy.js';
import type { Workspace } from '../../tree/workspace.js';
import { IS_BUNDLED } from '../../version.js';
import { testsBehavior } from '../case.js';
import { controlFilesOf } from '../enforcement/plan.js';
import type { Job } from '../plan.js';
import type { RunRequest } from '../request.js';
import { clientPins } from '../surfaces/client.js';

/** The files of git's own that a copy gets whole. */
const GIT_FILES = ['commondir', 'gitdir', 'info/exclude'];

/**
 * Null for a trial whose inputs cannot all be named: one with a live language model, an adapter, a service or a control
 * outside the clients, and any without a sandbox.
 */
export function trialKey(
  { planned, work }: Job,
  client: InstalledClient | undefined,
  request: RunRequest,
): string | null {
  if (!('agent' in work) || !client || request.sandbox === false) return null;
  const { agent } = work;
  const isLive =
    'subject' in work && !work.control && testsBehavior(work.subject) && request.live?.clients[client.client];
  if (isLive) return null;
  const task =
    'subject' in work
      ? [work.subject.sha256, stagedDigest(work.subject.workspace, [work.subject.launch, work.subject.target ?? '.'])]
      : [work.probe, request.repository && stagedDigest(request.repository.workspace, controlFilesOf(work.probe))];
  return hashJson([
    ownDigest(),
    planned,
    [client.sha256, client.code, client.runtime, process.version],
    clientPins({ client, request }).environment_sha256,
    [agent.declared ?? {}, agent.model ?? null],
    task,
  ]);
}

/** This program's own code. It launches the client and judges the trial, so no other build's trial stands for its own. */
const ownDigest = once(() => {
  const folder = fileURLToPath(new URL(IS_BUNDLED ? '.' : '../..', import.meta.url));
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) =>
    /\.(?:[cm]?js|ts)$/.test(name),
  );
  return hashJson(files.sort().map((name) => sha256(readFileSync(join(folder, name)))));
});

/** Of all that the lab would put in a client's copy, at the paths that the client would see. No prediction has a say. */
function stagedDigest(workspace: Workspace, needed: readonly string[]): string {
  const { root } = workspace;
  const { paths, gitDirs, instructions } = selectFiles(
    workspace,
    needed.map((path) => resolve(root, path)),
  );
  const describe = describerOf(workspace);
  const inGit = [...gitDirs].flatMap((dir) => GIT_FILES.map((name) => child(dir, name)));
  return hashJson([
    root,
    [...paths, ...gitDirs, ...inGit].sort().map(describe),
    [...findPrivate(workspace, [...instructions])].sort(),
  ]);
}

const describerOf = perObject(({ view }: Workspace) =>
  perKey((path: string) => {
    const kind = view.entryKind(path);
    return [path, kind, kind === 'file' ? [view.digest(path), view.isExecutable(path)] : view.readLink(path)];
  }),
);
