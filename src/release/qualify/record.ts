// Lays both gates' findings out as a bundle.
import { join } from 'node:path';
import { guestPlatform, spellPlatform } from '../../lab/platform.js';
import { readStoredFile } from '../../storage/format.js';
import { hashJson } from '../../text/hash.js';
import { VERSION } from '../../version.js';
import type { Binary } from '../binaries.js';
import {
  BUNDLE,
  type EvidenceIndex,
  type Execution,
  type ExecutionIndex,
  type GateStatus,
  INDEX_FORMAT,
  type IndexHead,
} from '../bundle/formats.js';
import type { Draft } from '../bundle/write.js';
import type { Checkout } from '../candidate/checkout.js';
import type { ReleaseRefusal } from '../refusal.js';
import { GATES, type Graph } from '../store/formats.js';
import { buildBaseline, type Trial } from './behavior.js';
import type { GateOne } from './gate-one.js';
import type { GateTwo } from './gate-two.js';
import { needsApprovals, waiversOf } from './plan.js';

/** All that one qualification found. */
export interface QualificationRecord {
  checkout: Checkout;
  commit: string | null;
  dirty: boolean;
  plan: string;
  now: Date;
  url: string | undefined;
  gateOne: GateOne;
  /** Null when it did not run. `dir` is the native path of its trials. */
  gateTwo: (GateTwo & { dir: string; trials: Trial[] }) | null;
  binaries: readonly Binary[];
  refusals: ReleaseRefusal[];
}

export async function recordFindings(draft: Draft, found: QualificationRecord): Promise<void> {
  const { checkout, gateOne, gateTwo } = found;
  const { candidate } = checkout;
  const trials = gateTwo?.trials ?? [];
  const platform = found.binaries[0]?.platform ?? spellPlatform(guestPlatform());
  await draft.write(BUNDLE.candidate, candidate);
  await draft.write(BUNDLE.sources, {
    schema: 'briefed/bundle-sources/v1',
    files: candidate.files,
    loader_keys: candidate.loader_keys,
    context_keys: candidate.context_keys,
  });
  await draft.write(BUNDLE.graph, { schema: 'briefed/bundle-graph/v1', graphs: candidate.graphs });
  await draft.write(BUNDLE.diagnostics, { schema: 'briefed/bundle-diagnostics/v1', findings: gateOne.findings });
  await draft.write(BUNDLE.provenance, {
    schema: 'briefed/bundle-provenance/v1',
    platform,
    node: process.version,
    clients: found.binaries,
  });
  await recordTrials(draft, trials);
  if (gateTwo) {
    draft.copy(BUNDLE.trials, gateTwo.dir);
    await draft.write(BUNDLE.gate, { schema: 'briefed/bundle-gate/v1', ...gateTwo.verdict });
  }
  const baseline = await draft.write(BUNDLE.baseline, buildBaseline(candidate, trials, gateOne.findings, platform));

  const executions: EvidenceIndex['executions'] = [];
  for (const graph of candidate.graphs) {
    const execution = describeExecution(found, graph);
    const path = `executions/${execution.client}/${execution.cwd_class}.json`;
    await draft.write(path, { ...describeHead(found, baseline, graph), execution } satisfies ExecutionIndex);
    executions.push({ ...execution, index: path });
  }
  const head = describeHead(found, baseline, null);
  await draft.write(BUNDLE.index, {
    ...head,
    briefed_version: VERSION,
    url: found.url,
    plan_sha256: found.plan,
    executions,
    refusals: found.refusals,
  } satisfies EvidenceIndex);
}

async function recordTrials(draft: Draft, trials: readonly Trial[]): Promise<void> {
  const head = ({ result: { id, run } }: Trial) => ({ trial: id, client: run.surface, case: run.case });
  const cases = trials.map((trial) => {
    const { run, validity, discovery, merge_scope, compliance, task_outcome, enforcement } = trial.result;
    const statuses = Object.entries({ validity, discovery, merge_scope, compliance, task_outcome, enforcement });
    return {
      ...head(trial),
      kind: run.kind,
      ...Object.fromEntries(statuses.map(([name, { status }]) => [name, status])),
    };
  });
  await draft.write(BUNDLE.cases, { schema: 'briefed/bundle-cases/v1', cases });
  const processes = trials.map((trial) => {
    const { exit_code = null, stdout_sha256 = null, stderr_sha256 = null, env_names = [] } = trial.invocation;
    return {
      ...head(trial),
      exit_code,
      stdout_sha256,
      stderr_sha256,
      environment_allowlist: env_names,
      fixture_sha256: trial.result.run.fixture_sha256,
    };
  });
  await draft.write(BUNDLE.processes, { schema: 'briefed/bundle-processes/v1', processes });

  const numbered = (pick: (trial: Trial) => readonly object[]) =>
    trials.flatMap((trial) => pick(trial).map((event, order) => ({ ...head(trial), order, ...event })));
  draft.writeLines(
    BUNDLE.events,
    numbered(({ behavior }) => behavior.loader_events),
  );
  draft.writeLines(
    BUNDLE.toolCalls,
    numbered(({ behavior }) => behavior.tool_calls),
  );
  function* raw() {
    for (const trial of trials) {
      for (const stream of ['loader.raw', 'model.raw']) {
        const file = readStoredFile(join(trial.dir, stream));
        if ('value' in file) yield { ...head(trial), stream, text: file.value.toString() };
      }
    }
  }
  draft.writeLines(BUNDLE.raw, raw());
}

function describeExecution({ checkout, gateTwo }: QualificationRecord, { class: id, briefing }: Graph): Execution {
  const { client, version, hashes, project_root, target } = briefing;
  const runs = (gateTwo?.trials ?? []).map(({ result }) => result.run).filter(({ surface }) => surface === client);
  const own = runs.filter((run) => run.case === `class-${id}`);
  const live = runs.find(({ model_kind }) => model_kind === 'live');
  return {
    client,
    client_version: version,
    binary_sha256: own[0]?.tool_digest ?? null,
    requested_model: live?.model ?? checkout.manifest.clients[client]?.requested_model ?? null,
    observed_model: live?.observed_model ?? 'unknown',
    settings_sha256: hashes.settings,
    root: project_root,
    cwd_class: id,
    target_path: target,
    fresh_session: own.length > 0 && own.every(({ fresh_session }) => fresh_session),
  };
}

/** For one execution, or with null for them all. */
function describeHead(found: QualificationRecord, baseline: string, graph: Graph | null): IndexHead {
  const { checkout, gateOne, gateTwo } = found;
  const { candidate, manifest } = checkout;
  const briefings = (graph ? [graph] : candidate.graphs).map(({ briefing }) => briefing);
  const hashOf = (name: 'graph' | 'effective') =>
    graph?.briefing.hashes[name] ?? hashJson(briefings.map(({ hashes }) => hashes[name]));
  const isOwn = (client: string | null) => !graph || client === null || client === graph.briefing.client;
  const statusOf = (faults: readonly unknown[]): GateStatus => (faults.length === 0 ? 'pass' : 'fail');
  const ran = gateTwo?.trials.some(({ result }) => isOwn(result.run.surface));
  const faults = gateTwo?.refusals.filter(({ client }) => isOwn(client)) ?? [];
  return {
    $schema: INDEX_FORMAT.id,
    release_id: candidate.release_id,
    label: candidate.label,
    candidate_sha256: candidate.candidate_sha256,
    created_at: found.now.toISOString(),
    repository: { commit: found.commit, dirty: found.dirty },
    integrity: {
      status: statusOf(gateOne.refusals),
      adapter: [...new Set(briefings.map(({ client, version }) => `${client}@${version}`))].join(', '),
      graph_sha256: hashOf('graph'),
      effective_bytes_sha256: hashOf('effective'),
      sources: BUNDLE.sources,
      graph: BUNDLE.graph,
      diagnostics: BUNDLE.diagnostics,
    },
    behavior: {
      status: ran ? statusOf(faults) : 'not_run',
      baseline_sha256: baseline,
      cases: BUNDLE.cases,
      normalized_events: BUNDLE.events,
      raw_events: BUNDLE.raw,
      tool_calls: BUNDLE.toolCalls,
    },
    approvals: GATES.map((gate) => ({ owner: null, gate, result: needsApprovals(manifest) ? 'pending' : 'waived' })),
    waivers: waiversOf(manifest),
  };
}
