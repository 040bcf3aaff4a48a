import { isSent } from '../briefing/types.js';
import { requireDriver } from '../clients/drivers.js';
import { BriefedError } from '../errors.js';
import { type InstalledClient, verifyInstalled } from '../lab/install/installed.js';
import { locateClient } from '../lab/install/locate.js';
import { mapInParallel } from '../lab/parallel.js';
import { DUMMY_KEY } from '../lab/run.js';
import { requireSandbox } from '../lab/sandbox/sandbox.js';
import { createRedactor, secretsIn } from '../storage/redact.js';
import { canonicalJson } from '../text/hash.js';
import { listOf } from '../text/words.js';
import { toNativePath } from '../tree/paths.js';
import type { Case, PlantedCanary } from './case.js';
import { runOutsideProbe } from './enforcement/outside.js';
import { runClientProbe } from './enforcement/run.js';
import { listFolder, trialFolder, writeRunRecord, writeTrial } from './evidence/folder.js';
import { type RunEvidence, readEvidence, readRunRecord, readTrial } from './evidence/read.js';
import { trialsOfShard } from './evidence/shards.js';
import { Ceiling } from './live/ceiling.js';
import { listSecrets } from './live/models.js';
import type { NegativeControl } from './negative-controls.js';
import type { Surface } from './observation.js';
import { type Agent, expectBriefing, isCloud, type Job, planRun } from './plan.js';
import { finishProbe, outsidePins } from './probe-trial.js';
import type { PlannedTrial, RunRecord } from './records.js';
import type { RunRequest } from './request.js';
import { dropUnusedTrials, keepTrial, reuseTrial } from './reuse/cache.js';
import { trialKey } from './reuse/key.js';
import { adapterSurface } from './surfaces/adapter.js';
import { clientPins, clientSurface } from './surfaces/client.js';
import { cloudSurface } from './surfaces/copilot-cloud.js';
import { type FinishedTrial, finishTrial, type TrialFrame } from './trial.js';

export type TrialRunner = (request: RunRequest) => Promise<RunOutcome>;

export interface RunOutcome {
  evidence: RunEvidence;
  /** How many trials ran now, and how many were already there. */
  ran: number;
  resumed: number;
  /** Why the run ended with trials left: a ceiling, or an endpoint that refuses. */
  stopped: string | null;
}

interface Bench {
  request: RunRequest;
  clients: ReadonlyMap<Agent, InstalledClient>;
  ceiling: Ceiling | null;
}

/** Runs the trials of a request that its folder does not hold yet. */
export async function runTrials(request: RunRequest): Promise<RunOutcome> {
  const { out, live, cloud, signal, onProgress } = request;
  const { record, jobs } = planRun(request);
  refuseOtherRun(out, record);
  const own = trialsOfShard(jobs, record.shard);
  const pending = own.filter(({ planned }) => !isDone(out, planned));
  const bench: Bench = {
    request,
    clients: await findClients(pending, request),
    ceiling: live ? new Ceiling(live) : null,
  };
  // The dummy is no secret, but a reader of the evidence could not know that.
  const secrets = [
    DUMMY_KEY,
    ...listSecrets(live),
    cloud?.token,
    ...secretsIn(process.env),
    ...secretsIn(request.adapterEnv ?? {}),
  ];
  const redact = createRedactor(secrets.filter((secret) => typeof secret === 'string'));

  writeRunRecord(out, record);
  let ran = 0;
  const perform = async (job: Job) => {
    signal?.throwIfAborted();
    if (bench.ceiling?.stopped) return;
    const client = 'agent' in job.work ? bench.clients.get(job.work.agent) : undefined;
    const key = request.cache && trialKey(job, client, request);
    if (key && request.cache === 'reuse' && (await reuseTrial(key, job.planned, request))) return;
    ran++;
    onProgress?.(`trial ${pending.indexOf(job) + 1} of ${pending.length}: ${job.planned.id}`);
    const { result, files } = await runJob(bench, job);
    await writeTrial(out, job.planned, { ...files, 'result.json': result }, redact);
    if (key) await keepTrial(key, result, out);
  };
  await mapInParallel(pending, perform, request.jobs ?? 1);
  if (request.cache) await dropUnusedTrials(new Date());
  const stopped = bench.ceiling?.stopped ? await redact(bench.ceiling.stopped) : null;
  return { evidence: readEvidence(out), ran, resumed: own.length - pending.length, stopped };
}

/** A folder is resumed only by the same run, or by one that adds trials to it. */
function refuseOtherRun(out: string, record: RunRecord): void {
  if (listFolder(out).length === 0) return;
  const earlier = readRunRecord(out);
  const refuse = (fault: string) =>
    new BriefedError('folder-in-use', `${out} ${fault}; name another folder with --out, or remove this one`);
  if ('fault' in earlier) throw refuse(`is not empty, and its run.json ${earlier.fault}`);
  const { briefed_version, setup_sha256, shard, trials_per_case } = earlier.value;
  if (briefed_version !== record.briefed_version)
    throw refuse(
      `holds a run of briefed ${briefed_version}, which "gate" still reads and only that release can resume`,
    );
  if (setup_sha256 !== record.setup_sha256)
    throw refuse('holds a run with other clients, cases, files, commit or language model');
  if (canonicalJson(shard) !== canonicalJson(record.shard)) throw refuse('holds another shard');
  // More trials would deal the shards out anew.
  if (trials_per_case > record.trials_per_case || (shard && trials_per_case !== record.trials_per_case))
    throw refuse(`holds a run with --trials ${trials_per_case}`);
}

/** A trial that failed stays: running it again until it passes would bend the rates. */
function isDone(out: string, planned: PlannedTrial): boolean {
  const { result, damage } = readTrial(out, trialFolder(planned));
  return result?.id === planned.id && damage.length === 0 && result.validity.status !== 'interrupted';
}

/** Finds every client before the first trial, so that a run does not stop halfway for want of one. */
async function findClients(jobs: readonly Job[], request: RunRequest): Promise<Map<Agent, InstalledClient>> {
  const { install, sandbox, signal, onProgress } = request;
  const agents = new Set(
    jobs.flatMap(({ work }) => ('agent' in work && !work.agent.adapter && !isCloud(work.agent) ? work.agent : [])),
  );
  if (agents.size > 0) requireSandbox(sandbox);
  const found = new Map<Agent, InstalledClient>();
  const missing: string[] = [];
  for (const agent of agents) {
    const name = `${agent.loader.id}@${agent.version}`;
    const client = await locateClient(requireDriver(agent.loader.id), agent.version, {
      install,
      sandbox,
      signal,
      onProgress,
    });
    if (client && !request.areClientsVerified && !verifyInstalled(client).intact)
      throw new BriefedError(
        'client-changed',
        `${name} has changed since it was installed; install it again with "briefed clients install ${name}"`,
      );
    if (client) found.set(agent, client);
    else missing.push(name);
  }
  if (missing.length === 0) return found;
  const message = `${listOf(missing)} ${missing.length === 1 ? 'is' : 'are'} not installed; pass --install, or choose others with --client`;
  throw new BriefedError('not-installed', message);
}

async function runJob(bench: Bench, { planned, work }: Job): Promise<FinishedTrial> {
  const { request } = bench;
  const { repository, sandbox, timeoutSeconds, signal } = request;
  const startedAt = new Date();
  const frame = (): TrialFrame => ({ planned, request, startedAt, totalMs: Date.now() - startedAt.getTime() });
  if ('outside' in work) {
    const root = repository?.checkout ?? (repository ? toNativePath(repository.workspace.root) : process.cwd());
    const outcome = await runOutsideProbe(work.outside, { root, timeoutSeconds, signal });
    return finishProbe(frame(), work.outside, outsidePins(), outcome);
  }
  if ('probe' in work) {
    const client = bench.clients.get(work.agent) as InstalledClient;
    const outcome = await runClientProbe(work.probe, {
      client,
      workspace: repository?.workspace ?? null,
      sandbox,
      timeoutSeconds,
      signal,
    });
    return finishProbe(frame(), work.probe, clientPins({ client, request }), outcome);
  }
  return runCase(surfaceOf(bench, work.agent), work.agent, work.subject, work.control, frame);
}

async function runCase(
  surface: Surface,
  agent: Agent,
  sound: Case,
  control: NegativeControl | undefined,
  frame: () => TrialFrame,
): Promise<FinishedTrial> {
  const briefing = expectBriefing(agent, sound);
  const expectation = {
    subject: sound,
    briefing,
    nestedWins: !agent.adapter && agent.loader.fixture?.nestedWins === true,
  };
  // A file that an import or a setting brings in is an instruction file too, whatever its name.
  const emitted = [...sound.emitted, ...briefing.sources.filter(isSent).map(({ path }) => path)];
  const nested = sound.canaries.find(({ id }) => id === 'payments-nested-rule') as PlantedCanary;
  const spoiled = control?.spoil(sound, nested);
  const observation = await surface.observe(
    { ...(spoiled?.subject ?? sound), emitted },
    spoiled && (spoiled.sabotage ?? {}),
  );
  const finished = finishTrial(frame(), expectation, observation);
  if (control) {
    const { name, expected } = control;
    finished.result.negative_control = {
      name,
      expected,
      failed_as_expected: control.failedRightly(finished.result, nested),
    };
  }
  return finished;
}

function surfaceOf({ request, clients, ceiling }: Bench, agent: Agent): Surface {
  if (agent.adapter)
    return adapterSurface({ adapter: agent.adapter, request, live: request.live?.adapters ?? null, ceiling });
  if (isCloud(agent) && request.cloud) return cloudSurface(request.cloud, request.signal);
  const client = clients.get(agent) as InstalledClient;
  const live = request.live?.clients[agent.loader.id] ?? null;
  return clientSurface({ choice: agent, driver: requireDriver(agent.loader.id), client, request, live, ceiling });
}
