// A real client in the lab, against the scripted language model or a live one.

import { randomUUID } from 'node:crypto';
import { appendFileSync } from 'node:fs';
import { sentText, withHashes } from '../../briefing/source.js';
import { isSent } from '../../briefing/types.js';
import type { ClientChoice } from '../../clients/model/loader.js';
import { describeFault, findFailedStep, isBreakdown, mainRequests } from '../../lab/faults.js';
import type { InstalledClient } from '../../lab/install/installed.js';
import { type Run, type RunSpec, runClient } from '../../lab/run.js';
import { requireSandbox } from '../../lab/sandbox/sandbox.js';
import { type Stage, withStage } from '../../lab/stage.js';
import { withInterview } from '../../observe/interview.js';
import { framesOf, readRun, stepsToReach } from '../../observe/observe.js';
import { describeReport } from '../../observe/reports.js';
import { type Driver, lastReply, type Step } from '../../protocol/driver.js';
import { sha256 } from '../../text/hash.js';
import { layoutWorkspace } from '../../tree/layout.js';
import { basename, child, isInside, relative, resolve } from '../../tree/paths.js';
import { VIRTUAL_HOME } from '../../tree/workspace.js';
import type { Case } from '../case.js';
import { describeChanges, fingerprint, fingerprintAfter } from '../fingerprint.js';
import type { Ceiling } from '../live/ceiling.js';
import { type Forwarder, forwarderFor, LIVE_TIMEOUT_SECONDS } from '../live/forward.js';
import { NO_USAGE, type Sabotage, type Surface, type TrialObservation } from '../observation.js';
import type { RecordedCall } from '../records.js';
import type { LiveModel, RunRequest } from '../request.js';
import { actionsOf, hasUnansweredCall } from './calls.js';
import { configDigest, environmentDigest, OWN_ADAPTER } from './identity.js';
import { toLines, transcriptOf } from './transcript.js';

/** A language model that goes round in circles is stopped, and judged on what it has done. */
const MAX_TURNS = 30;
const MAX_STATE_BYTES = 1024 * 1024;

export interface ClientSetup {
  choice: ClientChoice;
  driver: Driver;
  client: InstalledClient;
  request: Pick<RunRequest, 'sandbox' | 'timeoutSeconds' | 'signal'>;
  live: LiveModel | null;
  ceiling: Ceiling | null;
}

export function clientSurface(setup: ClientSetup): Surface {
  return {
    async observe(subject, sabotage) {
      const workspace = sabotage?.reuseState ? await withLeftState(setup, subject) : subject.workspace;
      const needed = [subject.launch, subject.target ?? '.'].map((path) => resolve(workspace.root, path));
      return withStage(workspace, { needed, sandbox: setup.request.sandbox }, (stage) =>
        observeOn(stage, setup, subject, sabotage),
      );
    },
  };
}

/** The pins that every trial of one installed client shares. */
export function clientPins({ client, request }: Pick<ClientSetup, 'client' | 'request'>) {
  const sandbox = requireSandbox(request.sandbox);
  return {
    tool_version: client.version,
    tool_digest: client.sha256,
    environment_sha256: environmentDigest(sandbox ? 'sandbox' : 'none', sandbox?.image),
    sandbox: sandbox?.id ?? ('none' as const),
    ...(sandbox?.image && { sandbox_image: sandbox.image }),
    ...OWN_ADAPTER,
    session_id: randomUUID(),
  };
}

async function observeOn(
  stage: Stage,
  setup: ClientSetup,
  subject: Case,
  sabotage?: Sabotage,
): Promise<TrialObservation> {
  const { driver } = setup;
  const { original: workspace } = stage;
  const forwarder = forwarderFor(setup, subject, sabotage);
  const target = subject.target && resolve(workspace.root, subject.target);
  const before = fingerprint(workspace, subject.emitted);
  const isFresh = ![...stage.selection.paths].some((path) => isInside(VIRTUAL_HOME, path));

  const measured = await runClient(stage, {
    ...specFor(setup, subject, forwarder?.live),
    respond: responderFor(driver, subject, forwarder, sabotage),
  });
  const run = sabotage || subject.state ? measured : await withInterview(stage, measured, { isScripted: !forwarder });
  const seen = readRun(stage, run, { target, state: subject.state });
  const fault = seen.fault ?? (forwarder ? null : findFailedStep(stage, run));
  const briefing = withHashes(workspace, {
    ...seen.briefing,
    order: subject.state ? 'unspecified' : setup.choice.loader.order,
  });
  const { calls, finalText } = actionsOf(run.exchanges, subject.launch, {
    root: run.setup.root,
    driver,
    ...run.account,
  });
  // A live language model may open an instruction file itself, which would put its text on the wire with no load.
  const context = forwarder
    ? briefing.sources.filter(isSent).map((source) => sentText(workspace, source))
    : (mainRequests(run)
        .at(-1)
        ?.parts.map(({ text }) => text) ?? []);
  // The briefing that is kept holds no text, since some of it may be private.
  const worded = subject.arrives && readRun(stage, run, { target, state: subject.state, withText: true });
  const offered = worded?.briefing.context?.flatMap(({ text }) => text ?? []);
  const trouble = fault && fault.kind !== 'instructions-changed' ? describeFault(fault, run) : null;
  // A client can exit 0 in mid-conversation. That is an interruption too, and a resumed run tries again.
  const leftEarly = fault?.kind === 'step-failed' && !mainRequests(run).some(({ results }) => results.length > 0);
  const hasFailed = leftEarly || (fault !== null && isBreakdown(fault));
  const dropped =
    forwarder && hasUnansweredCall(run.exchanges, driver)
      ? "the client ended without running the language model's last call"
      : null;
  const detail = (hasFailed && trouble) || dropped;
  const flaw = forwarder?.flaw ?? (detail ? { flaw: 'client-failed' as const, detail } : null);
  return {
    pins: {
      ...clientPins(setup),
      model: run.spec.model ?? null,
      observed_model: forwarder?.observedModel() ?? null,
      model_kind: forwarder ? 'live' : 'scripted',
      config_sha256: configDigest(driver, run.setup, subject, setup.client),
      fresh_session: isFresh,
    },
    flaws: flaw ? [flaw] : [],
    loaded: trouble
      ? { unknown: trouble }
      : { briefing, context: context.join('\n'), offered, observedBy: 'model-request' },
    contradictions: seen.reports.filter(({ agrees }) => !agrees).map(describeReport),
    touch: forwarder ? (hasRead(run, calls, target) ? 'at-least' : 'unknown') : 'exact',
    before,
    after: fingerprintAfter(workspace, before, run.changes),
    calls: driver.toolless ? null : calls,
    changed: describeChanges(workspace, run.changes),
    finalText,
    usage: forwarder?.usage() ?? NO_USAGE,
    price: forwarder?.live.price,
    queueMs: forwarder?.waitedMs ?? null,
    runtimeMs: run.process.milliseconds,
    scrub: stage.scrub,
    files: {
      'invocation.json': {
        ...describeInvocation(run),
        endpoint_attempts: forwarder?.attempts ?? [],
        client_reports: seen.reports,
      },
      'loader.raw': loaderLog(stage, run),
      'model.raw': transcriptOf(run.exchanges),
      'stdout.raw': run.process.stdout,
      'stderr.raw': run.process.stderr,
    },
  };
}

function specFor({ choice, driver, client, request }: ClientSetup, subject: Case, live?: LiveModel): RunSpec {
  const { root } = subject.workspace;
  const cwd = resolve(root, subject.launch);
  const read: Step[] = subject.target ? [{ kind: 'read', path: resolve(root, subject.target) }] : [];
  // A driver grants only the tools that its steps need. A live language model takes none of these steps, but needs the
  // tools.
  const granted: Step[] = [
    { kind: 'shell', command: 'true' },
    { kind: 'write', path: child(cwd, 'any-file'), content: '' },
  ];
  return {
    driver,
    client,
    cwd,
    // The lab appends a marker, which a language model would take for part of the prompt's last command.
    prompt: `${subject.prompt}\n\nThe code that follows only identifies this run:`,
    steps: live && !driver.toolless ? [...read, ...granted] : [...read, ...stepsToReach(subject.state)],
    compacts: subject.state === 'compacted',
    declared: choice.declared,
    model: live?.model ?? choice.model ?? null,
    protocol: live?.protocol ?? undefined,
    timeoutSeconds: request.timeoutSeconds ?? (live ? LIVE_TIMEOUT_SECONDS : undefined),
    signal: request.signal,
  };
}

function responderFor(
  driver: Driver,
  { workspace }: Case,
  forwarder: Forwarder | null,
  sabotage: Sabotage = {},
): RunSpec['respond'] {
  return (scripted, { onHost }) => {
    let turns = 0;
    return (exchange, outgoing) => {
      if (exchange.kind === 'side') return scripted(exchange, outgoing);
      if (++turns === 1 && sabotage.changeMidTrial)
        appendFileSync(onHost(resolve(workspace.root, sabotage.changeMidTrial)), '\nChanged while the client ran.\n');
      if (forwarder)
        return turns > MAX_TURNS
          ? outgoing.reply(lastReply(driver, exchange.request.tools, 'Stopped at the limit of turns.'))
          : forwarder.respond(exchange, outgoing);
      const { finalText } = sabotage;
      const reply: typeof outgoing.reply = (given) =>
        outgoing.reply(finalText && 'text' in given ? { text: finalText } : given);
      return scripted(exchange, { ...outgoing, reply });
    };
  };
}

/** Runs the case once, and gives a workspace whose home holds what that run left there. */
async function withLeftState(setup: ClientSetup, subject: Case): Promise<Case['workspace']> {
  const left: Record<string, string> = {};
  const collect: RunSpec['collect'] = ({ list, read }, { home }) => {
    for (const path of list(home)) {
      const text = read(path) ?? '\0';
      if (text.length <= MAX_STATE_BYTES && !/[\0\uFFFD]/.test(text)) left[relative(home, path)] = text;
    }
  };
  const { homeFiles } = await withStage(subject.workspace, { sandbox: setup.request.sandbox }, (stage) =>
    runClient(stage, { ...specFor(setup, subject), collect }),
  );
  const own = Object.entries(left).filter(([path]) => !(path in homeFiles));
  return layoutWorkspace({ tree: {}, ...subject.layout, home: own.length > 0 ? Object.fromEntries(own) : left });
}

/** Whether the language model read the target with the client's own read tool, as the scripted one would. */
function hasRead(run: Run, calls: readonly RecordedCall[], target: string | null): boolean {
  if (target === null) return true;
  const tool = run.spec.driver.toolCall({ kind: 'read', path: target }, mainRequests(run)[0]?.tools ?? []);
  return calls.some(
    ({ name, input, command, failed }) =>
      name === tool?.name && command === null && failed === false && JSON.stringify(input).includes(basename(target)),
  );
}

function describeInvocation({ argv, env, homeFiles, setup, spec, process: ended }: Run): Record<string, unknown> {
  return {
    argv,
    cwd: setup.cwd,
    env_names: Object.keys(env).sort(),
    home_files: homeFiles,
    provenance: spec.client.origin.kind === 'path' ? { kind: 'path' } : spec.client.origin,
    exit_code: ended.code,
    timed_out: ended.timedOut,
    stdout_sha256: sha256(ended.stdout),
    stderr_sha256: sha256(ended.stderr),
  };
}

/** `loader.raw`: each stretch of instruction text when it was first on the wire, then the client's own reports. */
function loaderLog({ workspace }: Stage, run: Run): string {
  const frames = new Map<string, unknown>();
  for (const [turn, request] of mainRequests(run).entries()) {
    for (const frame of framesOf(workspace, run, request)) {
      const key = JSON.stringify(frame);
      if (!frames.has(key)) frames.set(key, { source: 'model-request', turn: turn + 1, ...frame });
    }
  }
  return toLines([...frames.values(), ...run.reports.map(({ name, raw }) => ({ source: 'client-report', name, raw }))]);
}
