// Copilot's cloud agent, through GitHub's REST API for agent tasks. That API shows neither the prompt nor the tool
// calls, so discovery and scope are unknown, and behaviour is judged from the files on the task's branch.

import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { UNVERSIONED } from '../../clients/select.js';
import { BriefedError } from '../../errors.js';
import { listAt } from '../../protocol/json.js';
import { hashJson } from '../../text/hash.js';
import { stringAt, valueAt } from '../../text/structured.js';
import type { Case } from '../case.js';
import { fingerprint } from '../fingerprint.js';
import { type ChangedFile, NO_USAGE, type Surface, type TrialObservation } from '../observation.js';
import type { CloudTarget } from '../request.js';
import { API_VERSION, type ApiCall, connect, describeAnswer, readSessionLog } from './github-api.js';
import { environmentDigest, OWN_ADAPTER } from './identity.js';
import { toLines } from './transcript.js';

export const CLOUD_CLIENT = 'copilot-cloud';
const CHECKS_FILE = 'checks.txt';
const RUNNING = ['queued', 'in_progress'];

/** The branch of the disposable repository that holds a case. */
function branchOf({ id }: Pick<Case, 'id'>): string {
  return `briefed/${id}`;
}

export function cloudSurface(target: CloudTarget, signal?: AbortSignal): Surface {
  return { observe: (subject) => runTask(target, subject, signal) };
}

async function runTask(target: CloudTarget, subject: Case, signal?: AbortSignal): Promise<TrialObservation> {
  const log: unknown[] = [];
  const call = connect(target, log, signal);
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
      `no task was started in ${target.repository} (${describeAnswer(started)}); ${hint}`,
    );
  }

  const { task, failure, queueMs, runtimeMs } = await awaitTask(
    call,
    `${tasks}/${encodeURIComponent(id)}`,
    target,
    signal,
  );
  const session = listAt(task, 'sessions').at(-1);
  const sessionId = stringAt(session, 'id');
  const sessionLog = sessionId ? await readSessionLog(call, target, sessionId, signal) : { fault: 'no session began' };
  const head = headOf(task);
  const changed = isVerified && head ? await readChanges(call, target.repository, base, head) : null;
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
        session_log_fault: 'fault' in sessionLog ? sessionLog.fault : null,
      },
      'loader.raw': '',
      'model.raw': toLines(log),
      'task.json': task ?? {},
      ...('text' in sessionLog && { 'session-log.raw': sessionLog.text }),
    },
  };
}

async function awaitTask(call: ApiCall, path: string, { pollMs, timeoutMs }: CloudTarget, signal?: AbortSignal) {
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
    // An idle task has done its turn, and waits for more to do.
    if (state === 'completed' || (state === 'idle' && headOf(polled.data) && !error)) failure = null;
    else if (isRunning) failure = `the task was still ${state} at the time limit, and may go on running`;
    else if (polled.status >= 300)
      failure = `the task cannot be read (${describeAnswer(polled)}), and may go on running`;
    return { task: polled.data, failure, queueMs, runtimeMs: queueMs === null ? null : elapsed - queueMs };
  }
}

/** The branch to which a task pushed its work. */
function headOf(task: unknown): string | null {
  const branch = listAt(task, 'artifacts').find((artifact) => valueAt(artifact, 'type') === 'branch');
  return stringAt(listAt(task, 'sessions').at(-1), 'head_ref') ?? stringAt(branch, 'data', 'head_ref');
}

/** False when the token may not read the repository's contents. Then nothing that the agent does can be judged. */
async function verifyBranch(call: ApiCall, repository: string, subject: Case): Promise<boolean> {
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

async function readChanges(
  call: ApiCall,
  repository: string,
  base: string,
  head: string,
): Promise<ChangedFile[] | null> {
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

function gitBlobId(text: string): string {
  return createHash('sha1')
    .update(`blob ${Buffer.byteLength(text)}\0${text}`)
    .digest('hex');
}
