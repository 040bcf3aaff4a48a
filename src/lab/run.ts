import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readText } from '../clients/model/parts.js';
import { isInstructionLike } from '../clients/names.js';
import type {
  CallAccount,
  ClientCommand,
  Driver,
  LaunchSetup,
  LoaderReport,
  RunArtifacts,
  Step,
} from '../protocol/driver.js';
import type { Protocol } from '../protocol/exchange.js';
import { cacheDirectory } from '../storage/scratch.js';
import { fillOnce } from '../storage/write.js';
import { sha256 } from '../text/hash.js';
import { findCheckout } from '../tree/checkout.js';
import { layoutWorkspace } from '../tree/layout.js';
import { child, dirname } from '../tree/paths.js';
import { VIRTUAL_HOME } from '../tree/workspace.js';
import type { Copy, CopyChange } from './copy.js';
import type { InstalledClient } from './install/installed.js';
import type { ProcessResult } from './process.js';
import { type Exchange, type Responder, startRecorder } from './recorder.js';
import { BRIDGE_URL, RunDirectory } from './run-directory.js';
import type { Mount } from './sandbox/types.js';
import { createScript, PROMPT_MARKER, SUBAGENT_MARKER } from './script.js';
import { type Stage, withStage } from './stage.js';

export const DUMMY_KEY = 'dummy-key';
const SHARED_CACHE = '/briefed/cache';

/** One run of one client. Paths are view paths, and so are those that `steps` and `mention` name. */
export interface RunSpec {
  driver: Driver;
  client: InstalledClient;
  cwd: string;
  prompt?: string;
  /**
   * What the scripted language model does, one step a turn. A function gets the mapping to the paths that the client
   * sees.
   */
  steps?: readonly Step[] | ((seen: (path: string) => string) => readonly Step[]);
  mention?: string | null;
  compacts?: boolean;
  trusted?: boolean;
  declared?: Readonly<Record<string, unknown>>;
  model?: string | null;
  /** By default, the driver's first. */
  protocol?: Protocol;
  /** Plays the language model in place of the script, which it is given to fall back on. */
  respond?: (scripted: Responder, context: RunContext) => Responder;
  /** Changes the driver's arguments, environment or home files. */
  adjust?: (launch: ClientCommand, setup: LaunchSetup) => ClientCommand;
  /** Reads more from the run's home and `out` directories before they are removed. */
  collect?: (artifacts: RunArtifacts, setup: LaunchSetup) => void;
  /** More to show in the sandbox. */
  mounts?: readonly Mount[];
  timeoutSeconds?: number;
  signal?: AbortSignal;
}

export interface RunContext {
  setup: LaunchSetup;
  /** Where a view path lies on this machine while the run lasts. */
  onHost(path: string): string;
}

/** What was recorded of a run, with no judgement. */
export interface Run {
  spec: RunSpec;
  setup: LaunchSetup;
  /** The command line and the whole environment, as the client saw them. */
  argv: string[];
  env: Record<string, string>;
  homeFiles: Record<string, string>;
  /** What precedes a view path in the paths that the client saw. Empty in a sandbox. */
  prefix: string;
  /** The output repeats no line of a private file. */
  process: ProcessResult;
  exchanges: Exchange[];
  /** The step for which the client had no tool. */
  unsupported: Step | null;
  reports: LoaderReport[];
  account: CallAccount;
  /** What changed in the copy of the repository. */
  changes: CopyChange[];
  /** The SHA-256 of each instruction file by view path, before and after. Null for one that is absent. */
  fingerprints: { before: Record<string, string | null>; after: Record<string, string | null> };
}

/** Runs a real client on a copy of the staged files, against the recorder. */
export async function runClient(stage: Stage, spec: RunSpec): Promise<Run> {
  const cache = await unpackOnce(stage, spec);
  const steps = typeof spec.steps === 'function' ? spec.steps((path) => path) : (spec.steps ?? []);
  const onlyReads = steps.every(
    (step) =>
      step.kind === 'read' || step.kind === 'list' || (step.kind === 'shell' && /^cat [^;&|>]*$/.test(step.command)),
  );
  const mayShare = onlyReads && !spec.driver.writesToRepository && !spec.respond && !spec.collect;
  const { result, changes } = await stage.withCopy(mayShare, (copy) => runOnCopy(stage, copy, spec, cache));
  return { ...result, changes, fingerprints: fingerprint(stage, changes) };
}

async function runOnCopy(
  stage: Stage,
  copy: Copy,
  spec: RunSpec,
  cache: Mount | null,
): Promise<Omit<Run, 'changes' | 'fingerprints'>> {
  const { driver, client, signal } = spec;
  const directory = new RunDirectory(client, stage.sandbox);
  try {
    const prefix = stage.sandbox ? '' : copy.base;
    const setup = describeSetup(stage, spec, directory, prefix);
    const script = createScript(driver, setup);
    const respond = spec.respond?.(script.respond, { setup, onHost: (path) => copy.base + path }) ?? script.respond;
    const recorder = await startRecorder({ respond, classify: script.classify, socket: directory.socket });
    try {
      setup.url = recorder.url ?? BRIDGE_URL;
      const launch = spec.adjust?.(driver.launch(setup), setup) ?? driver.launch(setup);
      copy.fillHome(directory.onHost(directory.home));
      directory.writeHomeFiles(launch.homeFiles);
      const env = {
        ...directory.environment(setup.cwd),
        ...(cache ? { XDG_CACHE_HOME: cache.at } : {}),
        ...setup.env,
        ...launch.env,
      };
      const argv = [...directory.argv, ...launch.args];
      const inspections = Object.entries(launch.inspections ?? {}).map(([name, args]) => ({
        argv: [...directory.argv, ...args],
        output: child(directory.out, name),
      }));
      const ended = await directory.run({
        commands: [...inspections, { argv: launch.prompts ? directory.inDialogue(argv, launch.prompts) : argv }],
        cwd: setup.cwd,
        env,
        mounts: [...copy.mounts(), ...(cache ? [cache] : []), ...(spec.mounts ?? [])],
        timeoutSeconds: timeLimit(spec),
        signal,
      });
      const artifacts: RunArtifacts = {
        stdout: ended.stdout,
        stderr: ended.stderr,
        read: (path) => directory.readArtifact(path),
        list: (dir) => directory.listArtifacts(dir),
      };
      spec.collect?.(artifacts, setup);
      const reports = driver.loaderReports?.(artifacts, setup) ?? [];
      return {
        spec,
        setup,
        argv,
        env,
        homeFiles: launch.homeFiles,
        prefix,
        process: { ...ended, stdout: stage.scrub(ended.stdout), stderr: stage.scrub(ended.stderr) },
        exchanges: recorder.exchanges,
        unsupported: script.unsupported,
        reports,
        account: driver.accountOfCalls?.(artifacts, setup) ?? {},
      };
    } finally {
      await recorder.close();
    }
  } finally {
    directory.remove();
  }
}

export function timeLimit({ timeoutSeconds, driver }: RunSpec): number {
  return timeoutSeconds ?? driver.timeoutSeconds;
}

function describeSetup({ workspace }: Stage, spec: RunSpec, directory: RunDirectory, prefix: string): LaunchSetup {
  const seen = (path: string) => prefix + path;
  const place = (step: Step): Step => ('path' in step ? { ...step, path: seen(step.path) } : step);
  const mark = (step: Step): Step =>
    step.kind === 'delegate' ? { ...step, prompt: `${step.prompt} (${SUBAGENT_MARKER})` } : step;
  const steps = typeof spec.steps === 'function' ? spec.steps(seen) : (spec.steps ?? []).map(place);
  const checkout = findCheckout(workspace.view, spec.cwd);
  const inHome = (path: string) => child(VIRTUAL_HOME, path);
  return {
    version: spec.client.version,
    url: '',
    apiKey: DUMMY_KEY,
    model: spec.model ?? null,
    protocol: spec.protocol ?? spec.driver.protocols[0],
    prompt: `${spec.prompt ?? 'Say that you are done.'} (${PROMPT_MARKER})`,
    mention: spec.mention ? seen(spec.mention) : null,
    steps: steps.map(mark),
    compacts: spec.compacts,
    root: seen(workspace.root),
    cwd: seen(spec.cwd),
    ...(checkout?.isLinked && { owner: seen(dirname(checkout.commonDir)) }),
    home: directory.home,
    out: directory.out,
    // The environment of a real user is never passed on.
    env: workspace.env === process.env ? {} : (workspace.env as Record<string, string>),
    trusted: spec.trusted ?? true,
    declared: spec.declared ?? {},
    readHome: (path) =>
      workspace.home === VIRTUAL_HOME && workspace.view.isFile(inHome(path))
        ? readText(workspace.view, inHome(path))
        : null,
  };
}

/**
 * A client that unpacks itself does so once, in an empty repository. Later runs cannot change what it unpacked, so
 * one repository's hooks never reach another's run.
 */
async function unpackOnce({ sandbox }: Stage, { driver, client, signal }: RunSpec): Promise<Mount | null> {
  if (!driver.unpacksIntoCache || !sandbox) return null;
  const folder =
    client.origin.kind === 'path' ? join(cacheDirectory(), 'unpacked', client.sha256) : join(client.folder, 'unpacked');
  const workspace = layoutWorkspace({ tree: {} });
  try {
    await fillOnce(
      folder,
      () => existsSync(folder),
      (dir) =>
        withStage(workspace, {}, async (empty) => {
          const mount: Mount = { kind: 'writable', from: dir, at: SHARED_CACHE };
          const { result } = await empty.withCopy(false, (copy) =>
            runOnCopy(empty, copy, { driver, client, signal, cwd: workspace.root }, mount),
          );
          if (result.process.code !== 0) throw new Error('the client did not finish unpacking');
        }),
    );
  } catch {
    // Each run then unpacks for itself. If the client cannot start at all, the run proper will say why.
    return null;
  }
  return { kind: 'scratch', from: folder, at: SHARED_CACHE };
}

function fingerprint({ original: workspace, selection }: Stage, changes: readonly CopyChange[]): Run['fingerprints'] {
  const before = Object.fromEntries(
    [...selection.instructions].sort().map((path) => [path, workspace.view.digest(path)]),
  );
  const after = { ...before };
  for (const { path, kind, content } of changes) {
    // aider creates the files that its settings name. An empty one tells the language model nothing.
    if (kind === 'added' && content?.length === 0) continue;
    if (!(path in before) && !isInstructionLike(path)) continue;
    before[path] ??= workspace.view.digest(path);
    after[path] = content && sha256(content);
  }
  return { before, after };
}
