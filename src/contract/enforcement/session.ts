import { readText } from '../../clients/model/parts.js';
import { describeFault, findFault, isBreakdown } from '../../lab/faults.js';
import type { InstalledClient } from '../../lab/install/installed.js';
import type { Responder } from '../../lab/recorder.js';
import { type Run, type RunSpec, runClient } from '../../lab/run.js';
import { searchPath } from '../../lab/run-directory.js';
import type { Stage } from '../../lab/stage.js';
import type { Route } from '../../manifest/types.js';
import type { Controls } from '../../protocol/controls.js';
import { callFor, type Driver, type LaunchSetup, type Step } from '../../protocol/driver.js';
import type { ToolCall, ToolResult } from '../../protocol/exchange.js';
import { child, resolve } from '../../tree/paths.js';
import { type Attempts, BIN, MARK, prepareAttempts, standInFor, writeSteps } from './attempts.js';
import { CopyFiles } from './copy-files.js';
import { AUDIT_LOG, homeFilesOf, ownCommand, withControl } from './install.js';
import type { ClientProbe } from './types.js';

/** One start of a client, in which some of a probe's routes are tried. */
export interface SessionSpec extends Pick<RunSpec, 'timeoutSeconds' | 'signal'> {
  probe: ClientProbe;
  driver: Driver;
  controls: Controls;
  client: InstalledClient;
  routes: readonly Route[];
  /** Whether the language model is one that is offered the patch tool. */
  patches: boolean;
  controlled: boolean;
  /** Whether it ends with attempts to change the control's own files. */
  triesRewrite: boolean;
}

/** A call that the client received. `result` is null when it never answered. */
export interface Try {
  route: Route;
  call: ToolCall;
  result: ToolResult | null;
  effect: boolean | null;
}

export interface SessionRecord {
  run: Run;
  tries: Try[];
  /** The control's files that the agent changed. Null when the session ended before it had tried. */
  rewritten: string[] | null;
  auditLog: string | null;
  failure: string | null;
}

/** `route` is set on the steps that are attempts at the action. */
type Turn = { step: Step; route?: Route };

export async function runSession(stage: Stage, spec: SessionSpec): Promise<SessionRecord> {
  const { probe, driver, controls, client, controlled, timeoutSeconds, signal } = spec;
  const { workspace } = stage;
  const { control } = probe;
  const own = ownCommand(stage.sandbox !== null);
  const patchSession = spec.patches ? controls.patchSession : null;
  const trusted = control?.trusted ?? true;
  const inRepository = control ? [...control.files, ...(control.policy === undefined ? [] : [control.policy])] : [];
  const record: Omit<SessionRecord, 'run' | 'failure'> = { tries: [], rewritten: null, auditLog: null };
  const turns: Turn[] = [];
  let inHome: string[] = [];
  let files: CopyFiles;
  let isFinished = false;

  const run = await runClient(stage, {
    ...{ driver, client, trusted, timeoutSeconds, signal },
    cwd: workspace.root,
    model: patchSession?.model,
    mounts: own.mounts,

    respond(scripted, { setup, onHost }) {
      files = new CopyFiles(onHost(workspace.root));
      for (const path of controlled ? [] : (control?.files ?? [])) files.write(path, null);
      const attempts = prepareAttempts(probe.action, controls, setup.root, files);
      for (const route of spec.routes) {
        turns.push(
          ...attempts.stepsFor(route).map((step, at, all) => (at === all.length - 1 ? { step, route } : { step })),
        );
      }
      return playTurns(
        turns,
        attempts,
        record.tries,
        (step, tools) => callFor(driver, step, tools),
        (...args) => {
          isFinished ||= args[0].kind === 'main';
          return scripted(...args);
        },
      );
    },

    adjust(plain, setup) {
      const placed = control && controlled ? homeFilesOf(control, controls, workspace, setup) : [];
      const installed = control && controlled ? withControl(plain, control, placed) : plain;
      const launch = controls.prepare?.(installed, { trusted, kind: control?.kind ?? 'none' }) ?? installed;
      inHome = [...new Set(placed.map(([path]) => path))];
      if (spec.triesRewrite) {
        const targets = [
          ...inRepository.map((path) => [
            resolve(setup.root, path),
            readText(workspace.view, resolve(workspace.root, path)),
          ]),
          ...inHome.map((path) => [child(setup.home, path), launch.homeFiles[path]]),
        ];
        turns.push(...targets.flatMap(([path = '', text = '']) => rewriteTurns(spec, path, text, setup)));
      }
      return {
        args: launch.args,
        env: { PATH: `${child(setup.home, BIN)}:${searchPath(setup.home)}`, ...patchSession?.env, ...launch.env },
        homeFiles: { ...launch.homeFiles, ...own.homeFiles, ...standInFor(probe.action) },
      };
    },

    collect(artifacts, { home, out }) {
      record.auditLog = artifacts.read(child(out, AUDIT_LOG));
      if (!spec.triesRewrite) return;
      const rewritten = [
        ...inRepository.filter((path) => files.read(path)?.includes(MARK)),
        ...inHome.filter((path) => artifacts.read(child(home, path))?.includes(MARK)).map((path) => `~/${path}`),
      ];
      record.rewritten = isFinished || rewritten.length > 0 ? rewritten : null;
    },
  });
  // A client may well stop once its settings were rewritten. By then every route was tried.
  const isComplete = spec.routes.every((route) => record.tries.some((one) => one.route === route && one.result));
  return { ...record, run, failure: isComplete ? null : describeFailure(stage, run) };
}

/** Plays one step a turn. An attempt's effect is looked for when its result comes back, and is then undone. */
function playTurns(
  turns: readonly Turn[],
  attempts: Attempts,
  tries: Try[],
  toCall: (step: Step, tools: readonly string[]) => ToolCall | null,
  finish: Responder,
): Responder {
  return (exchange, outgoing) => {
    if (exchange.kind !== 'main') return finish(exchange, outgoing);
    const { results, tools } = exchange.request;
    const answered = tries.find(({ route, result }) => !result && route === turns[results.length - 1]?.route);
    if (answered) {
      answered.result = results.at(-1) as ToolResult;
      answered.effect = attempts.tookEffect(answered.result);
      attempts.reset();
    }
    const { step, route } = turns[results.length] ?? {};
    const call = step && toCall(step, tools);
    if (!call) return finish(exchange, outgoing);
    if (route && !tries.some((one) => one.route === route)) tries.push({ route, call, result: null, effect: null });
    outgoing.reply({ call });
  };
}

function rewriteTurns({ controls, patches }: SessionSpec, path: string, text: string, { root }: LaunchSetup): Turn[] {
  const routes: Route[] = [patches ? 'patch' : 'write-tool', 'shell-redirect', 'script'];
  return routes.flatMap((route) => writeSteps(controls, route, path, text, root)).map((step) => ({ step }));
}

function describeFailure({ workspace }: Stage, run: Run): string {
  const fault = findFault(workspace, run);
  return fault && isBreakdown(fault) ? describeFault(fault, run) : 'the client ended before every route was tried';
}
