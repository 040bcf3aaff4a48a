// From a request to the list of trials. It runs nothing, and gives the same ids on every machine.

import { isTold } from '../briefing/context.js';
import { type Briefing, isSent } from '../briefing/types.js';
import { requireDriver } from '../clients/drivers.js';
import type { ClientChoice } from '../clients/model/loader.js';
import { BriefedError, misuse } from '../errors.js';
import { BUILT_IN_CANARIES } from '../manifest/contract-types.js';
import { predict } from '../predict/predict.js';
import { isTameGlob } from '../text/globs.js';
import { hashJson } from '../text/hash.js';
import { picomatch } from '../text/vendor.js';
import { listOf } from '../text/words.js';
import { resolve } from '../tree/paths.js';
import { VERSION } from '../version.js';
import type { Case } from './case.js';
import { declaredCases } from './declared-cases.js';
import { fingerprintControls } from './enforcement/control-files.js';
import { controlFilesOf, planClientProbes, planOutsideProbes } from './enforcement/plan.js';
import type { ClientProbe, OutsideProbe } from './enforcement/types.js';
import { fingerprint, fingerprintSettings } from './fingerprint.js';
import { compileControlCase, compileFixture, filesOf } from './fixture/compile.js';
import { DEFAULT_FIXTURE, type Fixture } from './fixture/fixture.js';
import { identifyModels } from './live/models.js';
import { NEGATIVE_CONTROLS, type NegativeControl } from './negative-controls.js';
import { withoutPersonalSettings } from './personal-settings.js';
import { ADAPTER_VERSION, OUTSIDE, type PlannedTrial, RUN_FORMAT, type RunRecord } from './records.js';
import { classCase, teamCanariesOf, teamCase } from './repository-cases.js';
import type { RunRequest } from './request.js';
import { type Adapter, findAdapter } from './surfaces/adapter.js';
import { adapterLoader } from './surfaces/adapter-loader.js';
import { CLOUD_CLIENT } from './surfaces/copilot-cloud.js';

const MAX_TRIALS = 200_000;

/** A client, or an adapter with the loader model that stands for what is expected of it. */
export interface Agent extends ClientChoice {
  adapter?: Adapter;
}

export type Work =
  | { agent: Agent; subject: Case; control?: NegativeControl }
  | { agent: Agent; probe: ClientProbe }
  | { outside: OutsideProbe };

export interface Job {
  planned: PlannedTrial;
  work: Work;
}

export function planRun(request: RunRequest): { record: RunRecord; jobs: Job[] } {
  const { trials, live, cloud, repository, binding = {} } = request;
  if (!Number.isInteger(trials) || trials < 1)
    throw misuse('the number of trials is required, and is a whole number of at least 1');
  const fixture = request.fixture ?? DEFAULT_FIXTURE;
  const agents = findAgents(request, fixture);
  const enforcement = request.enforcement === false ? null : { declared: request.enforcement };
  const declared = new Map(agents.map((agent) => [agent, casesFromManifest(agent, request)]));
  const untold = [...declared].flatMap(([{ loader }, { untold }]) =>
    untold.map((id) => ({ surface: loader.id, case: id })),
  );
  const works = selectWorks(request.cases, [
    ...agents.flatMap((agent): Work[] => [
      ...[...casesOf(agent, request, fixture), ...(declared.get(agent)?.cases ?? [])].map((subject) => ({
        agent,
        subject,
      })),
      ...(enforcement && !agent.adapter ? planClientProbes(agent.loader.id, enforcement.declared) : []).map(
        (probe) => ({ agent, probe }),
      ),
    ]),
    ...(enforcement ? planOutsideProbes(enforcement.declared) : []).map((outside) => ({ outside })),
  ]);
  if (works.length * trials > MAX_TRIALS) throw misuse(`a run holds at most ${MAX_TRIALS} trials; ask for fewer`);
  const all = [...works, ...planControls(agents, fixture, request.controls ?? 'once')];
  // Controls and probes are deterministic, so they run once.
  const jobs = all.flatMap((work) =>
    Array.from({ length: 'subject' in work && !work.control ? trials : 1 }, (_, index) => ({
      planned: describeTrial(work, index + 1),
      work,
    })),
  );
  if (new Set(jobs.map(({ planned }) => planned.id.toLowerCase())).size < jobs.length)
    throw new BriefedError('bad-case', 'two clients, adapters or cases share a name; give each its own');

  const setup = {
    briefed: VERSION,
    works: all.map(identify),
    agents: agents.map(({ declared = {}, model = null, adapter }) => [declared, model, adapter?.sha256 ?? null]),
    model: identifyModels(live),
    cloud: cloud ? [cloud.repository, cloud.model] : null,
    commit: repository?.commit ?? null,
    files: repository && all.some(usesRepository) ? describeRepository(request, all) : null,
    sandbox: request.sandbox ?? true,
    binding,
  };
  const record: RunRecord = {
    schema: RUN_FORMAT.id,
    briefed_version: VERSION,
    setup_sha256: hashJson(setup),
    trials_per_case: trials,
    shard: request.shard ?? null,
    planned: jobs.map(({ planned }) => planned),
    actions: enforcement?.declared?.actions.map(({ id }) => id) ?? [],
    ...(repository &&
      enforcement && { controls: fingerprintControls(repository.workspace, { enforcement: enforcement.declared }) }),
    ...(repository?.declarations && { declarations_sha256: hashJson(repository.declarations) }),
    ...(untold.length > 0 && { untold }),
    binding: { ...binding },
  };
  return { record, jobs };
}

/** What the pinned loader should send. */
export function expectBriefing(choice: ClientChoice, { workspace, launch, target, state }: Case): Briefing {
  const { root } = workspace;
  return predict(workspace, choice, { cwd: resolve(root, launch), target: target && resolve(root, target), state });
}

function findAgents({ clients, adapters = [], cloud }: RunRequest, fixture: Fixture): Agent[] {
  for (const { loader } of clients) {
    if (loader.id !== CLOUD_CLIENT) requireDriver(loader.id);
    else if (!cloud)
      throw new BriefedError(
        'no-cloud-repository',
        `${CLOUD_CLIENT} runs in a disposable repository; name it with --cloud-repo`,
      );
  }
  const outside = adapters.map(findAdapter).map((adapter) => {
    const files = Object.hasOwn(fixture.surfaces, adapter.surface) ? fixture.surfaces[adapter.surface] : undefined;
    return { loader: adapterLoader(adapter.surface, files), version: ADAPTER_VERSION, adapter };
  });
  return [...clients, ...outside];
}

export function fixtureCases(
  agent: Agent,
  fixture: Fixture,
  canaries: RunRequest['canaries'] = BUILT_IN_CANARIES,
): Case[] {
  const builtIn = canaries.filter((canary) => typeof canary === 'string');
  const compiled = compileFixture(fixture, agent, builtIn);
  // The cloud agent always starts at the root.
  return isCloud(agent) ? compiled.filter(({ launch }) => launch === '.') : compiled;
}

function casesOf(agent: Agent, { canaries, repository, live }: RunRequest, fixture: Fixture): Case[] {
  const compiled = fixtureCases(agent, fixture, canaries);
  if (!repository || isCloud(agent)) return compiled;
  const own = teamCanariesOf(canaries, agent.loader.id);
  return [
    ...compiled,
    ...(repository.classes ?? []).map((place) => classCase(repository.workspace, place)),
    // An adapter may call a language model of its own.
    ...own.map((canary) =>
      teamCase(live || agent.adapter ? withoutPersonalSettings(repository.workspace) : repository.workspace, canary),
    ),
  ];
}

/** An adapter runs outside the sandbox, and what it is sent is its own word. */
function casesFromManifest(agent: Agent, { repository, live, sandbox }: RunRequest): ReturnType<typeof declaredCases> {
  if (!repository?.declarations || agent.adapter || isCloud(agent)) return { cases: [], untold: [] };
  const workspace = live ? withoutPersonalSettings(repository.workspace) : repository.workspace;
  return declaredCases(workspace, agent, repository.declarations, sandbox !== false);
}

export function isCloud({ loader, adapter }: Agent): boolean {
  return loader.id === CLOUD_CLIENT && !adapter;
}

function selectWorks(globs: readonly string[] | undefined, works: readonly Work[]): Work[] {
  const names = works.map((work) => describeTrial(work, 1).case);
  const matchers = (globs ?? []).map((glob) => {
    const matches = glob && isTameGlob(glob) ? picomatch()(glob) : null;
    if (matches && names.some((name) => matches(name))) return matches;
    throw new BriefedError('bad-case', `no case matches "${glob}"; the cases are ${listOf([...new Set(names)], 20)}`);
  });
  const selected = works.filter(
    (_, index) => matchers.length === 0 || matchers.some((matches) => matches(names[index] ?? '')),
  );
  if (selected.length > 0) return selected;
  throw new BriefedError('bad-case', 'there is nothing to run: no selected canary applies to these clients');
}

/** A control removes or spoils the nested file, so it shows something only on a client that would have loaded it. */
function planControls(agents: readonly Agent[], fixture: Fixture, extent: 'once' | 'each' | 'none'): Work[] {
  if (extent === 'none') return [];
  const able = agents
    .filter((agent) => !isCloud(agent))
    .map((agent) => ({ agent, subject: compileControlCase(fixture, agent) }))
    .filter(({ agent, subject }) =>
      expectBriefing(agent, subject).sources.some(
        (source) => source.status === 'loaded' && source.path === filesOf(fixture, agent)[1],
      ),
    );
  // An adapter brings evidence of its own making, so the controls of another agent say nothing about it.
  const quickest = able
    .filter(({ agent }) => !agent.adapter)
    .sort((a, b) => patienceFor(a.agent) - patienceFor(b.agent))[0];
  return able
    .filter((one) => extent === 'each' || one === quickest || one.agent.adapter)
    .flatMap((one) => NEGATIVE_CONTROLS.map((control) => ({ ...one, control })));
}

function patienceFor({ loader }: Agent): number {
  return requireDriver(loader.id).timeoutSeconds;
}

function describeTrial(work: Work, trial: number): PlannedTrial {
  const who = 'agent' in work ? { surface: work.agent.loader.id, tool_version: work.agent.version } : OUTSIDE;
  const what =
    'subject' in work
      ? { kind: work.control ? ('control' as const) : work.subject.kind, case: work.control?.name ?? work.subject.id }
      : { kind: 'enforcement' as const, case: `enforce-${'probe' in work ? work.probe.id : work.outside.id}` };
  return { id: `${who.surface}@${who.tool_version}__${what.case}__${trial}`, ...what, ...who, trial };
}

function identify(work: Work): unknown {
  if (!('subject' in work)) return [describeTrial(work, 1).id, 'probe' in work ? work.probe : work.outside];
  const { agent, subject } = work;
  const { sources = [], context = [] } = subject.kind === 'repository' ? expectBriefing(agent, subject) : {};
  const sent = [...sources.filter(isSent), ...context.filter(isTold)];
  return [describeTrial(work, 1).id, subject.sha256, sent.map(({ path, sha256 }) => [path, sha256])];
}

function usesRepository(work: Work): boolean {
  return 'subject' in work ? work.subject.kind === 'repository' : !('probe' in work && work.probe.builtIn);
}

function describeRepository({ repository }: RunRequest, works: readonly Work[]): unknown {
  const controlFiles = works.flatMap((work) => ('probe' in work ? controlFilesOf(work.probe) : []));
  return repository && [fingerprint(repository.workspace, controlFiles), fingerprintSettings(repository.workspace)];
}
