import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findDriver } from '../clients/drivers.js';
import type { ClientChoice } from '../clients/model/loader.js';
import { RUNNABLE } from '../clients/runnable.js';
import { parseClients } from '../clients/select.js';
import { selectDeclarations } from '../contract/declared-cases.js';
import { listFolder, RUN_FILE } from '../contract/evidence/folder.js';
import { readEvidence } from '../contract/evidence/read.js';
import { mergeShards, parseShard } from '../contract/evidence/shards.js';
import { DEFAULT_FIXTURE, readFixture } from '../contract/fixture/fixture.js';
import { type LiveOptions, readLiveModels, readVariable } from '../contract/live/options.js';
import { fixtureCases } from '../contract/plan.js';
import type { CloudTarget } from '../contract/request.js';
import { runTrials, type TrialRunner } from '../contract/run.js';
import { type RunSummary, summarizeRun } from '../contract/summary.js';
import { CLOUD_CLIENT } from '../contract/surfaces/copilot-cloud.js';
import { BriefedError, misuse } from '../errors.js';
import type { RunOptions } from '../lab/options.js';
import { DEFAULT_POLICY } from '../manifest/contract-types.js';
import { findAddressFault } from '../manifest/endpoint-faults.js';
import { pinsOf, readManifest } from '../manifest/read.js';
import type { Manifest } from '../manifest/types.js';
import { hideFromGit, requireWritableFolder } from '../storage/out-folder.js';
import { toJson } from '../storage/write.js';
import { tryGit } from '../tree/git.js';
import { layoutNodes } from '../tree/layout.js';
import { toViewPath } from '../tree/paths.js';
import { fillSparse } from '../tree/sparse.js';
import { openWorkingTree } from '../tree/workspace.js';
import { writeNodes } from '../tree/write-nodes.js';

const DEFAULT_OUT = '.evidence/contracts';

export interface ContractRunOptions extends LiveOptions, RunOptions {
  /** How often each case runs. There is no default. */
  trials: number;
  /** A directory of the repository whose manifest counts. By default, the current one. */
  dir?: string;
  /** The folder to write to, or to resume in. By default, `.evidence/contracts`. */
  out?: string;
  /** By default the manifest's clients, else all that can be run. With an adapter, none. */
  client?: string | readonly string[];
  /** Programs that speak `adapter run`. */
  adapter?: readonly string[];
  /** The names of the variables that adapters are given. */
  adapterEnv?: readonly string[];
  /** A `fixture.json`, or its folder. */
  fixture?: string;
  /** Globs. Only the cases that match one of them run. */
  case?: readonly string[];
  /** On how many clients the negative controls run. By default, `once`. */
  controls?: 'once' | 'each' | 'none';
  /** False leaves out the enforcement probes. */
  enforcement?: boolean;
  /** `i/n`. */
  shard?: string;
  /** `owner/name` of the disposable repository for `copilot-cloud`. */
  cloudRepo?: string;
  /** By default, `https://api.github.com`. */
  cloudUrl?: string;
  /** The variable that holds the user token. By default, `GH_TOKEN`. */
  cloudTokenEnv?: string;
}

export interface ContractRunResult extends RunSummary {
  schema: 'briefed/contract-run/v1';
  out: string;
  /** How many trials ran now, and how many were already there. */
  ran: number;
  resumed: number;
  /** Why the run ended with trials left. */
  stopped: string | null;
}

export interface ContractMergeOptions {
  /** The folder of each shard. */
  shards: readonly string[];
  /** The folder to write the joined run to. */
  out: string;
  /** A directory of the repository whose manifest counts. By default, the current one. */
  dir?: string;
}

export interface ContractMergeResult extends RunSummary {
  schema: 'briefed/contract-merge/v1';
  out: string;
  shards: number;
}

export type ContractCompileOptions = Pick<ContractRunOptions, 'dir' | 'client' | 'fixture'> & {
  /** The folder to write to. */
  out: string;
};

export interface ContractCompileResult {
  schema: 'briefed/contract-compile/v1';
  out: string;
  cases: { client: string; case: string; folder: string; launch: string; target: string | null; prompt: string }[];
}

/** Measures the four contracts, and writes one folder for each trial. */
export function contractRun(options: ContractRunOptions): Promise<ContractRunResult> {
  return runContractsWith(runTrials, options);
}

export async function runContractsWith(runner: TrialRunner, options: ContractRunOptions): Promise<ContractRunResult> {
  const workspace = fillSparse(openWorkingTree(options.dir ?? '.').workspace, () => true);
  const manifest = await readManifest(workspace);
  const hasAdapters = (options.adapter?.length ?? 0) > 0;
  const clients = hasAdapters && options.client === undefined ? [] : chooseClients(options, manifest);
  const cloud = clients.some(({ loader }) => loader.id === CLOUD_CLIENT) ? readCloudTarget(options, manifest) : null;
  // The cloud agent takes --model with no endpoint.
  const asked = cloud && options.modelUrl === undefined ? { ...options, model: undefined } : options;
  const live = readLiveModels(
    asked,
    manifest,
    clients.filter(({ loader }) => loader.id !== CLOUD_CLIENT),
    hasAdapters,
  );
  const out = requireWritableFolder(options.out ?? join(options.dir ?? '.', DEFAULT_OUT));
  const { evidence, ...counts } = await fillFolder(out, () =>
    runner({
      out,
      clients,
      adapters: options.adapter,
      adapterEnv: Object.fromEntries(
        (options.adapterEnv ?? []).map((name) => [name, readVariable(name, '--adapter-env')]),
      ),
      trials: options.trials,
      fixture: options.fixture === undefined ? DEFAULT_FIXTURE : readFixture(options.fixture),
      cases: options.case,
      canaries: manifest?.canaries,
      repository: {
        workspace,
        declarations: manifest ? selectDeclarations(manifest) : undefined,
        commit: tryGit(workspace.root, ['rev-parse', '--verify', '-q', 'HEAD'])?.trim() || null,
      },
      controls: options.controls,
      enforcement: options.enforcement === false ? false : manifest?.enforcement,
      live,
      cloud,
      shard: options.shard === undefined ? null : parseShard(options.shard),
      install: options.install,
      sandbox: options.sandbox,
      jobs: options.jobs,
      timeoutSeconds: options.timeout,
      signal: options.signal,
      onProgress: options.onProgress,
    }),
  );
  return {
    schema: 'briefed/contract-run/v1',
    out,
    ...counts,
    ...summarizeRun(evidence, manifest?.policy ?? DEFAULT_POLICY),
  };
}

/** Joins the shards of one run. It refuses missing, duplicate, damaged and mismatched ones. */
export async function contractMerge(options: ContractMergeOptions): Promise<ContractMergeResult> {
  const manifest = await readManifest(openWorkingTree(options.dir ?? '.').workspace);
  const out = requireWritableFolder(options.out);
  await fillFolder(out, () => mergeShards(options.shards, options.out));
  const summary = summarizeRun(readEvidence(out), manifest?.policy ?? DEFAULT_POLICY);
  return { schema: 'briefed/contract-merge/v1', out, shards: options.shards.length, ...summary };
}

/** Writes `fixture.json`, and the repository that it compiles to for each client and case. */
export async function contractCompile(options: ContractCompileOptions): Promise<ContractCompileResult> {
  const manifest = await readManifest(openWorkingTree(options.dir ?? '.').workspace);
  const fixture = options.fixture === undefined ? DEFAULT_FIXTURE : readFixture(options.fixture);
  const out = requireWritableFolder(options.out);
  if (listFolder(out).length > 0)
    throw new BriefedError('folder-in-use', `${out} is not empty; compile into a new folder`);
  const compiled = chooseClients(options, manifest).flatMap((choice) =>
    fixtureCases(choice, fixture, manifest?.canaries).map((subject) => ({ client: choice.loader.id, subject })),
  );
  mkdirSync(out, { recursive: true });
  writeFileSync(join(out, 'fixture.json'), toJson(fixture));
  const cases = compiled.map(({ client, subject: { id, layout, launch, target, prompt } }) => {
    const folder = `${client}/${id}`;
    writeNodes(layoutNodes({ tree: {}, ...layout }, toViewPath(join(out, folder)), '/'));
    return { client, case: id, folder, launch, target, prompt };
  });
  return { schema: 'briefed/contract-compile/v1', out, cases };
}

/** A run that was interrupted has left files too. A folder that was already in use stays as its owner has it. */
function fillFolder<Result>(out: string, fill: () => Promise<Result>): Promise<Result> {
  const isNew = listFolder(out).length === 0;
  return fill().finally(() => isNew && listFolder(out).includes(RUN_FILE) && hideFromGit(out));
}

function chooseClients({ client }: Pick<ContractRunOptions, 'client'>, manifest: Manifest | null): ClientChoice[] {
  const pinned = Object.entries(manifest?.clients ?? {}).flatMap(([id, { support }]) =>
    findDriver(id) && support !== 'predicted' ? id : [],
  );
  return parseClients(client ?? (pinned.length > 0 ? pinned : 'all'), pinsOf(manifest), RUNNABLE);
}

function readCloudTarget(options: ContractRunOptions, manifest: Manifest | null): CloudTarget {
  const { cloudRepo = '', cloudUrl = 'https://api.github.com', cloudTokenEnv = 'GH_TOKEN' } = options;
  if (!/^[\w-]+\/(?!\.\.?$)[\w.-]+$/.test(cloudRepo))
    throw new BriefedError(
      'no-cloud-repository',
      `${CLOUD_CLIENT} runs in a disposable repository; name it with --cloud-repo owner/name`,
    );
  const fault = findAddressFault(cloudUrl);
  if (fault) throw misuse(`--cloud-url ${fault}`);
  return {
    repository: cloudRepo,
    token: readVariable(cloudTokenEnv, '--cloud-token-env'),
    apiUrl: cloudUrl,
    model: options.model ?? manifest?.clients[CLOUD_CLIENT]?.requested_model ?? null,
    pollMs: 15_000,
    timeoutMs: (options.timeout ?? 3600) * 1000,
  };
}
