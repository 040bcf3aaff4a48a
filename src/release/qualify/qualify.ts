import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { isSame } from '../../briefing/pairing.js';
import { selectDeclarations } from '../../contract/declared-cases.js';
import { declaresControls } from '../../contract/enforcement/control-files.js';
import { type RunEvidence, readEvidence, readRunRecord, resultsOf } from '../../contract/evidence/read.js';
import { mergeShards } from '../../contract/evidence/shards.js';
import type { GateVerdict } from '../../contract/gate/verdict.js';
import { identifyModels, listModels, listSecrets } from '../../contract/live/models.js';
import type { RunRequest } from '../../contract/request.js';
import type { TrialRunner } from '../../contract/run.js';
import { BriefedError } from '../../errors.js';
import { guestPlatform, spellPlatform } from '../../lab/platform.js';
import { MANIFEST_FILE } from '../../manifest/names.js';
import { WORK_DIR } from '../../project/own-output.js';
import { withMutex } from '../../storage/mutex.js';
import { createRedactor, secretsIn } from '../../storage/redact.js';
import { headCommit, onDisk } from '../../storage/repository.js';
import { hashJson } from '../../text/hash.js';
import { listOf } from '../../text/words.js';
import { toNativePath } from '../../tree/paths.js';
import { VERSION } from '../../version.js';
import { type Binary, checkBinaries, requireBinaries } from '../binaries.js';
import { scratchFolder, workFolder, writeBundle } from '../bundle/write.js';
import { type Checkout, openCheckout } from '../candidate/checkout.js';
import { dirtyPaths } from '../dirty.js';
import type { ReleaseRefusal } from '../refusal.js';
import { lastKnownGood } from '../releases.js';
import { listNames } from '../store/read.js';
import { readTrials } from './behavior.js';
import { type GateOne, judgeIntegrity } from './gate-one.js';
import { judgeTrials } from './gate-two.js';
import { bindingOf, planDigest, qualifiedPins, trialClients } from './plan.js';
import { recordFindings } from './record.js';

export interface QualifyRequest
  extends Pick<
    RunRequest,
    'live' | 'shard' | 'cache' | 'install' | 'sandbox' | 'jobs' | 'timeoutSeconds' | 'signal' | 'onProgress'
  > {
  runner: TrialRunner;
  trials?: number;
  /** The shards' folders. When it is empty, they are looked for in the work folder. */
  merge?: readonly string[];
  /** Run gate two although gate one failed or the tree is dirty. */
  keepGoing?: boolean;
}

export interface Qualification {
  commit: string | null;
  /** The paths that make the tree dirty. */
  dirty: string[];
  gateOne: GateOne;
  verdict: GateVerdict | null;
  /** How many trials, negative controls included, come from earlier runs. */
  reused: number;
  refusals: ReleaseRefusal[];
  /** The native path of the bundle, or of the shard's folder. */
  folder: string;
  isShard: boolean;
}

/** Runs both gates on a checkout, and writes what they find as one bundle, whether or not they pass. */
export async function qualifyCheckout(checkout: Checkout, request: QualifyRequest): Promise<Qualification> {
  const { repository, candidate } = checkout;
  const [commit, plan, lastGood] = [headCommit(repository), planDigest(checkout), lastKnownGood(repository)];
  const dirtyBefore = dirtyPaths(checkout);
  const binding = bindingOf(candidate, plan, commit, dirtyBefore.length > 0);
  const trials = requireTrials(checkout, request);

  request.onProgress?.('gate one');
  const gateOne = judgeIntegrity(checkout, lastGood);
  const isRefused = gateOne.refusals.length > 0 || dirtyBefore.length > 0;
  const goesOn = (!isRefused || request.keepGoing) && qualifiedPins(candidate).length > 0;
  const binaries = goesOn && !request.merge ? await requireBinaries(qualifiedPins(candidate), request) : [];
  const untrusted = checkBinaries(binaries, checkout.manifest, lastGood);

  const { live, shard } = request;
  const run = hashJson([
    binding,
    trials,
    request.sandbox,
    request.cache,
    VERSION,
    identifyModels(live),
    listModels(live).map(([, { url }]) => url),
    binaries.map(({ binary_sha256 }) => binary_sha256),
  ]);
  const name = `${candidate.release_id}-${run.slice(0, 8)}${shard ? `-shard-${shard.index}-of-${shard.count}` : ''}`;
  return withMutex(
    join(toNativePath(repository.privateDir), 'qualifying', shard ? `${shard.index}` : 'all'),
    async () => {
      const out = request.merge ? scratchFolder(repository) : workFolder(repository, name);
      // Nothing says that a dirty tree is still what it was, so its trials are never resumed.
      if (dirtyBefore.length > 0) rmSync(out, { recursive: true, force: true });
      const evidence =
        goesOn && untrusted.length === 0
          ? await gatherTrials(checkout, { ...request, out, trials, binding }, commit)
          : null;
      const dirty = [
        ...new Set([...dirtyBefore, ...dirtyPaths(checkout), ...(await movedMeanwhile(checkout, commit))]),
      ];
      const reused = evidence ? resultsOf(evidence).filter((one) => one.run.reused).length : 0;
      const found = { commit, dirty, gateOne, reused };
      const early = [...describeDirt(dirty, commit), ...gateOne.refusals, ...untrusted];
      if (shard && evidence) return { ...found, verdict: null, refusals: early, folder: out, isShard: true };

      const gateTwo = evidence && {
        ...judgeTrials(checkout, evidence, binding),
        dir: out,
        trials: readTrials(out, evidence, candidate),
      };
      const ran = request.merge ? binariesOf(gateTwo?.trials ?? []) : binaries;
      const late = [
        ...(request.merge ? checkBinaries(ran, checkout.manifest, lastGood) : []),
        ...(gateTwo?.refusals ?? []),
      ];
      const refusals = [...early, ...late].map(({ code, message }) => ({ code, message }));
      const redact = createRedactor([...secretsIn(process.env), ...listSecrets(live)]);
      const folder = await writeBundle(repository, redact, (draft) =>
        recordFindings(draft, {
          checkout,
          commit,
          dirty: dirty.length > 0,
          plan,
          now: new Date(),
          url: runAddress(process.env),
          gateOne,
          gateTwo,
          binaries: ran,
          refusals,
        }),
      );
      const isResumable = !request.merge && dirty.length === 0 && evidence && isUnfinished(evidence);
      if (!isResumable) rmSync(out, { recursive: true, force: true });
      return { ...found, verdict: gateTwo?.verdict ?? null, refusals, folder, isShard: false };
    },
  );
}

function isUnfinished(evidence: RunEvidence): boolean {
  const done = resultsOf(evidence).filter(({ validity }) => validity.status !== 'interrupted');
  return done.length < (evidence.run?.planned.length ?? 0);
}

function requireTrials({ manifest, candidate }: Checkout, { trials = manifest.trials, merge }: QualifyRequest): number {
  if (trials !== undefined || merge || qualifiedPins(candidate).length === 0) return trials ?? 0;
  throw new BriefedError(
    'no-trials',
    `say how often each case runs: add "trials: 1" to ${MANIFEST_FILE}, or give --trials`,
  );
}

async function gatherTrials(
  { repository, workspace, manifest, candidate }: Checkout,
  { merge, keepGoing: _, ...request }: QualifyRequest & Pick<RunRequest, 'out' | 'trials' | 'binding'>,
  commit: string | null,
): Promise<RunEvidence> {
  if (!merge) {
    const outcome = await request.runner({
      ...request,
      clients: trialClients(candidate),
      areClientsVerified: true,
      canaries: manifest.canaries,
      repository: {
        workspace,
        commit,
        classes: candidate.terms.execution_classes,
        declarations: selectDeclarations(manifest),
        checkout: toNativePath(repository.root),
      },
      // The built-in probes test controls of our own making, which say nothing of this repository's.
      enforcement: declaresControls(manifest) ? manifest.enforcement : false,
    });
    return outcome.evidence;
  }
  const isBound = (dir: string) => {
    const record = readRunRecord(dir);
    return 'value' in record && isSame(record.value.binding, request.binding);
  };
  const found = listNames(repository, WORK_DIR)
    .filter((name) => name.includes('-shard-'))
    .map((name) => onDisk(repository, `${WORK_DIR}/${name}`));
  const shards = merge.length > 0 ? merge : found.filter(isBound);
  if (shards.length === 0)
    throw new BriefedError(
      'missing-shard',
      `${WORK_DIR} holds no shard of ${candidate.release_id} at this commit; name their folders`,
    );
  if (!isSame((await mergeShards(shards, request.out)).binding, request.binding)) {
    rmSync(request.out, { recursive: true, force: true });
    throw new BriefedError(
      'mismatched-shard',
      'the shards were run for another candidate or commit; check that commit out, with a clean tree',
    );
  }
  return readEvidence(request.out);
}

/** The machine that merges shards need not have the clients. Its trials say what ran. */
function binariesOf(trials: ReturnType<typeof readTrials>): Binary[] {
  const binaries = trials
    .filter(({ result }) => result.run.kind === 'repository')
    .map(({ result: { run }, invocation }) => ({
      client: run.surface,
      version: run.tool_version,
      binary_sha256: run.tool_digest,
      intact: true,
      platform: spellPlatform(guestPlatform(run.sandbox !== 'none')),
      provenance: invocation.provenance ?? null,
    }));
  return [...new Map(binaries.map((binary) => [binary.client, binary])).values()];
}

/** A commit or an edit during the run leaves it unclear what was tested. */
async function movedMeanwhile({ repository, candidate }: Checkout, commit: string | null): Promise<string[]> {
  const now = await openCheckout(repository);
  return headCommit(repository) === commit && now.candidate.candidate_sha256 === candidate.candidate_sha256
    ? []
    : ['HEAD'];
}

function describeDirt(dirty: readonly string[], commit: string | null): ReleaseRefusal[] {
  if (dirty.length === 0) return [];
  const state = commit ? `the tree is dirty (${listOf(dirty, 3)})` : 'nothing is committed yet';
  return [{ code: 'dirty-tree', message: `${state}, so this is not release evidence; commit, and qualify again` }];
}

function runAddress({ GITHUB_SERVER_URL: server, GITHUB_REPOSITORY: name, GITHUB_RUN_ID: id }: NodeJS.ProcessEnv) {
  return server && name && id ? `${server}/${name}/actions/runs/${id}` : undefined;
}
