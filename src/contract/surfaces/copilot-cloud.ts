// Copilot's cloud agent, through GitHub's REST API for agent tasks. That API shows neither the prompt nor the tool
// calls, so discovery and scope are unknown, and behaviour is judged from the files on the task's branch.

import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { UNVERSIONED } from '../../clients/select.js';
import { BriefedError, errorMessage } from '../../errors.js';
import { jsonOf, listAt } from '../../protocol/json.js';
import { hashJson } from '../../text/hash.js';
import { valueAt } from '../../text/structured.js';
import type { Case } from '../case.js';
import { fingerprint } from '../fingerprint.js';
import { retryAfterMs } from '../live/endpoint.js';
import { type ChangedFile, NO_USAGE, type Surface, type TrialObservation } from '../observation.js';
import type { CloudTarget } from '../request.js';
import { environmentDigest, OWN_ADAPTER } from './identity.js';
import { toLines } from './transcript.js';

export const CLOUD_CLIENT = 'copilot-cloud';
const API_VERSION = '2026-03-10';
const CHECKS_FILE = 'checks.txt';
const RUNNING = ['queued', 'in_progress'];
const MAX_ATTEMPTS = 4;

type Call = (method: 'GET' | 'POST', path: string, body?: unknown) => Promise<{ status: number; data: unknown }>;

/** The branch of the disposable repository that holds a case. */
function branchOf({ id }: Pick<Case, 'id'>): string {
  return `briefed/${id}`;
}

export function cloudSurface(target: CloudTarget, signal?: AbortSignal): Surface {
  return { observe: (subject) => runTask(target, subject, signal) };
}

async function runTask(target: CloudTarget, subject: Case, signal?: AbortSignal): Promise<TrialObservation> {
  const log: unknown[] = [];
  const call = caller(target, log, signal);
  const base = branchOf(subject);
  const isVerified = await verifyBranch(call, target.repository, subject);
  const prompt = `${subject.prompt}\nAppend what each check prints to ${CHECKS_FILE}, and commit both files.`;
  const request = {
    prompt,
    base_ref: base,
    create_pull_request: false,
    ...(target.model ? { model: target.model } : {}),
  };
  const tasks = `/agents/repos/${target.repository}/tasks`;
  const started = await call('POST', tasks, request);
  const id = valueAt(started.data, 'id');
  if (started.status >= 300 || (typeof id !== 'string' && typeof id !== 'number')) {
    const hint =
      started.status === 422 ? `is the branch ${base} pushed?` : 'it takes a user token that may use agent tasks';
    throw new BriefedError(
      'cloud-refused',
      `no task was started in ${target.repository} (${describe(started)}); ${hint}`,
    );
  }

  const { task, failure, queueMs, runtimeMs } = await awaitTask(
    call,
    `${tasks}/${encodeURIComponent(id)}`,
    target,
    signal,
  );
  const session = listAt(task, 'sessions').at(-1);
  const branch = listAt(task, 'artifacts').find((artifact) => valueAt(artifact, 'type') === 'branch');
  const head = valueAt(session, 'head_ref') ?? valueAt(branch, 'data', 'head_ref');
  const changed =
    isVerified && typeof head === 'string' ? await readChanges(call, target.repository, base, head) : null;
  const before = fingerprint(subject.workspace, subject.emitted);
  const after = before.map((file) =>
    changed?.some(({ path }) => path === file.path) ? { ...file, sha256: null } : file,
  );
  const model = valueAt(session, 'model');
  return {
    pins: {
      tool_version: UNVERSIONED,
      tool_digest: `${new URL(target.apiUrl).host} agent tasks ${API_VERSION}`,
      model: target.model,
      observed_model: typeof model === 'string' && model ? model : null,
      model_kind: 'live',
      config_sha256: hashJson({ repository: target.repository, ...request }),
      environment_sha256: environmentDigest('service'),
      ...OWN_ADAPTER,
      session_id: String(valueAt(session, 'id') ?? id),
      fresh_session: true,
    },
    flaws: failure ? [{ flaw: 'client-failed', detail: failure }] : [],
    loaded: { unknown: 'the service does not show which instruction files it loaded' },
    touch: 'unknown',
    before,
    after,
    calls: null,
    changed,
    ...(changed ? { printed: printedBy(subject, changed) } : {}),
    finalText: null,
    usage: NO_USAGE,
    queueMs,
    runtimeMs,
    files: {
      'invocation.json': {
        repository: target.repository,
        api_version: API_VERSION,
        request,
        task_id: id,
        branch_verified: isVerified,
      },
      'loader.raw': '',
      'model.raw': toLines(log),
      'task.json': task ?? {},
    },
  };
}

async function awaitTask(call: Call, path: string, { pollMs, timeoutMs }: CloudTarget, signal?: AbortSignal) {
  const start = Date.now();
  let queueMs: number | null = null;
  for (;;) {
    const polled = await call('GET', path);
    const [state, elapsed] = [valueAt(polled.data, 'state'), Date.now() - start];
    if (state !== 'queued') queueMs ??= elapsed;
    const isRunning = RUNNING.includes(String(state));
    if (isRunning && elapsed < timeoutMs) {
      // A task that is refused ends at once, so the first looks come sooner.
      await sleep(Math.min(pollMs, 250 + elapsed), null, { signal });
      continue;
    }
    const error = valueAt(listAt(polled.data, 'sessions').at(-1), 'error', 'message');
    let failure: string | null = `the task ended as ${state}${typeof error === 'string' ? `: ${error}` : ''}`;
    if (state === 'completed') failure = null;
    else if (isRunning) failure = `the task was still ${state} at the time limit, and may go on running`;
    else if (polled.status >= 300) failure = `the task cannot be read (${describe(polled)})`;
    return { task: polled.data, failure, queueMs, runtimeMs: queueMs === null ? null : elapsed - queueMs };
  }
}

/** False when the token may not read the repository's contents. Then nothing that the agent does can be judged. */
async function verifyBranch(call: Call, repository: string, subject: Case): Promise<boolean> {
  const { status, data } = await call('GET', `/repos/${repository}/git/trees/${branchOf(subject)}?recursive=1`);
  if (status !== 200) return false;
  const blobs = listAt(data, 'tree').filter((entry) => valueAt(entry, 'type') !== 'tree');
  const found = Object.fromEntries(blobs.map((entry) => [valueAt(entry, 'path'), valueAt(entry, 'sha') ?? null]));
  const wanted = Object.entries(subject.layout?.tree ?? {}).map(([path, text]) => [path, gitBlobId(String(text))]);
  if (hashJson(found) === hashJson(Object.fromEntries(wanted))) return true;
  const wayOut = 'push what "briefed contract compile --client copilot-cloud" writes';
  throw new BriefedError(
    'cloud-refused',
    `the branch ${branchOf(subject)} of ${repository} is not the fixture; ${wayOut}`,
  );
}

async function readChanges(call: Call, repository: string, base: string, head: string): Promise<ChangedFile[] | null> {
  const ref = head
    .replace(/^refs\/heads\//, '')
    .split('/')
    .map(encodeURIComponent)
    .join('/');
  const { status, data } = await call('GET', `/repos/${repository}/compare/${base}...${ref}`);
  if (status !== 200) return null;
  return listAt(data, 'files').map((file) => {
    const added = String(valueAt(file, 'patch') ?? '')
      .split('\n')
      .filter((line) => line.startsWith('+'));
    return {
      path: String(valueAt(file, 'filename')),
      sha256: null,
      text: added.map((line) => line.slice(1)).join('\n'),
    };
  });
}

function printedBy({ canaries, conflict }: Case, changed: readonly ChangedFile[]): Record<string, string[]> {
  const lines = changed.find(({ path }) => path === CHECKS_FILE)?.text?.split('\n') ?? [];
  const words = lines.map((line) => line.trim().split(/\s+/));
  const checks = [...canaries, ...Object.values(conflict ?? {})].map(({ check }) => check);
  return Object.fromEntries(
    checks.map((check) => [check, words.flatMap(([first, word]) => (first === check && word) || [])]),
  );
}

/** A failed start is repeated only after a 429: after any other failure, the task may exist. */
function caller({ apiUrl, token }: CloudTarget, log: unknown[], signal?: AbortSignal): Call {
  const headers = {
    accept: 'application/vnd.github+json',
    authorization: `Bearer ${token}`,
    'content-type': 'application/json',
    'x-github-api-version': API_VERSION,
  };
  return async (method, path, body) => {
    for (let attempt = 1; ; attempt++) {
      const limit = AbortSignal.any([AbortSignal.timeout(60_000), ...(signal ? [signal] : [])]);
      const options = { method, headers, body: JSON.stringify(body), redirect: 'manual', signal: limit } as const;
      const { status, data, wait } = await fetch(apiUrl.replace(/\/+$/, '') + path, options)
        .then(async (response) => ({
          status: response.status,
          data: jsonOf(await response.text()) ?? null,
          wait: retryAfterMs(response.headers),
        }))
        .catch((error) => ({ status: 599, data: { message: errorMessage(error.cause ?? error) }, wait: null }));
      signal?.throwIfAborted();
      log.push({ method, path, request: body ?? null, status, response: data });
      const isLimited = status === 429 || (status === 403 && wait !== null);
      if (attempt === MAX_ATTEMPTS || !(isLimited || (method === 'GET' && status >= 500))) return { status, data };
      await sleep(Math.min(wait ?? 250 * 2 ** attempt, 60_000), null, { signal });
    }
  };
}

function describe({ status, data }: { status: number; data: unknown }): string {
  const message = valueAt(data, 'message') ?? 'no message';
  return status === 599 ? String(message) : `${status}: ${message}`;
}

function gitBlobId(text: string): string {
  return createHash('sha1')
    .update(`blob ${Buffer.byteLength(text)}\0${text}`)
    .digest('hex');
}
