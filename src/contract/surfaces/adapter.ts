// A team's own agent, through a program that speaks `adapter run`. The program is the team's own and may need the
// network, so it runs outside the sandbox: on a copy, with an empty home and only the variables that were named.

import { randomUUID } from 'node:crypto';
import { appendFileSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { findLoader } from '../../clients/select.js';
import { BriefedError } from '../../errors.js';
import { findOnPath, isNodeScript, isProgram, lastWords, type ProcessResult, runProcess } from '../../lab/process.js';
import { startRecorder } from '../../lab/recorder.js';
import { DUMMY_KEY } from '../../lab/run.js';
import { withStage } from '../../lab/stage.js';
import { jsonOf } from '../../protocol/json.js';
import { readStoredFile } from '../../storage/format.js';
import { makeScratch, removeTree } from '../../storage/scratch.js';
import { hashJson, sha256 } from '../../text/hash.js';
import { valueAt } from '../../text/structured.js';
import { listOf } from '../../text/words.js';
import { tryGit } from '../../tree/git.js';
import type { Case } from '../case.js';
import { DIGESTS_FILE } from '../evidence/folder.js';
import { describeChanges, fingerprint, fingerprintAfter } from '../fingerprint.js';
import type { Ceiling } from '../live/ceiling.js';
import { forwarderFor, LIVE_TIMEOUT_SECONDS } from '../live/forward.js';
import type { Sabotage, Surface, TrialObservation } from '../observation.js';
import { ADAPTER_VERSION } from '../records.js';
import type { LiveModel, RunRequest } from '../request.js';
import { readBehavior, readEnforcement, readLoaded, readUsage, textAt } from './adapter-output.js';
import { actionsOf } from './calls.js';
import { environmentDigest } from './identity.js';
import { transcriptOf } from './transcript.js';

const JSON_OUTPUTS = ['invocation.json', 'behavior.json', 'task-outcome.json', 'enforcement.json', 'usage.json'];
const OUTPUTS = [...JSON_OUTPUTS, 'loader.raw', 'model.raw'];
const MAX_FILES = 200;

export interface Adapter {
  path: string;
  /** The file's name without its extension, which names the adapter in results and in a fixture's `surfaces`. */
  surface: string;
  sha256: string;
}

export interface AdapterSetup {
  adapter: Adapter;
  request: Pick<RunRequest, 'adapterEnv' | 'timeoutSeconds' | 'signal'>;
  live: LiveModel | null;
  ceiling: Ceiling | null;
}

export function findAdapter(given: string): Adapter {
  const isFile = (path: string) => statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
  const path = resolve(isFile(given) || given.includes('/') ? given : (findOnPath(given) ?? given));
  if (!isFile(path)) throw new BriefedError('bad-adapter', `the adapter ${given} is not a file`);
  if (!isProgram(path) && !isNodeScript(path))
    throw new BriefedError('bad-adapter', `the adapter ${given} is not executable; run chmod +x on it`);
  const name =
    basename(path)
      .replace(/(?<=.)\.\w+$/, '')
      .replace(/[^\w.-]+/g, '-')
      .replace(/^\W+/, '')
      .slice(0, 64) || 'adapter';
  return { path, surface: findLoader(name)?.id ?? name, sha256: sha256(readFileSync(path)) };
}

export function adapterSurface(setup: AdapterSetup): Surface {
  const commit = tryGit(dirname(setup.adapter.path), ['log', '-1', '--format=%H', '--', basename(setup.adapter.path)]);
  return {
    async observe(subject, sabotage) {
      const scratch = makeScratch();
      try {
        const observation = await observeAdapter(setup, subject, scratch, sabotage);
        return { ...observation, pins: { ...observation.pins, adapter_commit: commit?.trim() || null } };
      } finally {
        removeTree(scratch);
      }
    },
  };
}

async function observeAdapter(
  setup: AdapterSetup,
  subject: Case,
  scratch: string,
  sabotage?: Sabotage,
): Promise<TrialObservation> {
  const { adapter, request } = setup;
  const { workspace } = subject;
  const [home, trace, prompt] = [join(scratch, 'home'), join(scratch, 'trace'), join(scratch, 'prompt.txt')];
  for (const dir of [home, trace]) mkdirSync(dir);
  writeFileSync(prompt, `${subject.prompt}\n`);
  const before = fingerprint(workspace, subject.emitted);
  const forwarder = forwarderFor(setup, subject, sabotage);
  const recorder = forwarder && (await startRecorder({ respond: forwarder.respond }));
  const model = recorder && {
    BRIEFED_MODEL_URL: `${recorder.url}/v1`,
    BRIEFED_MODEL: setup.live?.model,
    BRIEFED_MODEL_KEY: DUMMY_KEY,
  };
  const env = { PATH: process.env.PATH, HOME: home, LANG: 'C.UTF-8', ...request.adapterEnv, ...model };

  const start = (repo: string): Promise<ProcessResult> => {
    const options = {
      '--repo': repo,
      '--launch': subject.launch,
      '--target': subject.target ?? '',
      '--prompt': prompt,
      '--trace-dir': trace,
    };
    const program = isProgram(adapter.path) ? [adapter.path] : [process.execPath, adapter.path];
    const timeoutSeconds = request.timeoutSeconds ?? LIVE_TIMEOUT_SECONDS;
    return runProcess([...program, 'run', ...Object.entries(options).flat()], {
      cwd: repo,
      env,
      timeoutSeconds,
      signal: request.signal,
    });
  };
  const needed = [subject.launch, subject.target ?? '.'].map((path) => resolve(workspace.root, path));
  const { result, changes } = await withStage(workspace, { needed, sandbox: false }, (stage) =>
    stage.withCopy(false, async (copy) => {
      const repo = copy.base + workspace.root;
      if (sabotage?.reuseState) await start(repo);
      const isFresh = [home, trace].every((dir) => readdirSync(dir).length === 0);
      const running = start(repo);
      if (sabotage?.changeMidTrial)
        appendFileSync(join(repo, sabotage.changeMidTrial), '\nChanged while the agent ran.\n');
      return { repo, isFresh, ended: await running, scrub: stage.scrub };
    }),
  ).finally(() => recorder?.close());

  const { repo, isFresh, ended, scrub } = result;
  const files = readOutputs(trace);
  const [invocation, behavior, outcome, enforcement, usage] = JSON_OUTPUTS.map((name) => jsonOf(files[name]));
  const trouble = findTrouble(ended, files);
  const heard = recorder && recorder.exchanges.length > 0 ? recorder.exchanges : null;
  const named = textAt(invocation, 'model');
  const verdict = textAt(outcome, 'status');
  const flaw = forwarder?.flaw ?? (trouble ? { flaw: 'client-failed' as const, detail: trouble } : null);
  return {
    pins: {
      tool_version: textAt(invocation, 'tool_version') ?? ADAPTER_VERSION,
      tool_digest: textAt(invocation, 'tool_digest') ?? adapter.sha256,
      model: heard ? (setup.live?.model ?? named) : named,
      observed_model: forwarder?.observedModel() ?? textAt(invocation, 'observed_model'),
      model_kind: heard || (named !== null && named !== 'scripted') ? 'live' : 'scripted',
      config_sha256: hashJson([valueAt(invocation, 'config_sha256') ?? null, Object.keys(env).sort()]),
      environment_sha256: environmentDigest('none'),
      adapter_commit: null,
      adapter_sha256: adapter.sha256,
      session_id: textAt(invocation, 'session_id') ?? randomUUID(),
      fresh_session: isFresh && valueAt(invocation, 'fresh_session') !== false,
    },
    flaws: flaw ? [flaw] : [],
    loaded: trouble ? { unknown: trouble } : readLoaded(files['loader.raw'] ?? '', subject, before, repo),
    touch: 'unknown',
    before,
    after: fingerprintAfter(workspace, before, changes),
    ...readBehavior(behavior, subject.launch),
    ...(heard ? actionsOf(heard, subject.launch) : {}),
    changed: describeChanges(workspace, changes),
    usage: forwarder && heard ? forwarder.usage() : readUsage(usage),
    price: setup.live?.price,
    queueMs: forwarder?.waitedMs ?? null,
    runtimeMs: ended.milliseconds,
    reported: {
      ...(verdict === 'pass' || verdict === 'fail' ? { taskDone: verdict === 'pass' } : {}),
      enforcement: readEnforcement(enforcement, files),
    },
    scrub,
    files: {
      // The trial's own files of these names are normalised, so the adapter's are kept beside them.
      ...Object.fromEntries(
        Object.entries(files).map(([name, text]) => [JSON_OUTPUTS.includes(name) ? `adapter.${name}` : name, text]),
      ),
      'invocation.json': {
        adapter: basename(adapter.path),
        env_names: Object.keys(env).sort(),
        exit_code: ended.code,
        timed_out: ended.timedOut,
        stdout_sha256: sha256(ended.stdout),
        stderr_sha256: sha256(ended.stderr),
        reported: invocation ?? null,
      },
      'loader.raw': files['loader.raw'] ?? '',
      'model.raw': heard ? transcriptOf(heard) : (files['model.raw'] ?? ''),
      'stdout.raw': ended.stdout,
      'stderr.raw': ended.stderr,
    },
  };
}

function readOutputs(trace: string): Record<string, string> {
  const others = statSync(trace, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(trace).sort() : [];
  const names = [...new Set([...OUTPUTS, ...others])].filter((name) => name !== DIGESTS_FILE && !name.startsWith('.'));
  return Object.fromEntries(
    names.slice(0, MAX_FILES).flatMap((name) => {
      const file = readStoredFile(join(trace, name));
      return 'value' in file ? [[name, file.value.toString()]] : [];
    }),
  );
}

function findTrouble(ended: ProcessResult, files: Readonly<Record<string, string>>): string | null {
  if (ended.timedOut) return 'the adapter did not finish in time';
  if (ended.code !== 0) return `the adapter ended with ${ended.code ?? 'a signal'}: ${lastWords(ended.stderr)}`;
  const missing = OUTPUTS.filter((name) => files[name] === undefined);
  if (missing.length > 0) return `the adapter did not write ${listOf(missing)}`;
  const unreadable = JSON_OUTPUTS.find((name) => jsonOf(files[name]) === undefined);
  return unreadable ? `the adapter's ${unreadable} is not JSON` : null;
}
