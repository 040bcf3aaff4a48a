// Gate two without clients: it follows the real plan, and reports for each trial what the loader model predicts.
import { randomUUID } from 'node:crypto';
import { runContractsWith } from '../../src/api/contract.js';
import { qualifyWith } from '../../src/api/release/qualify.js';
import { isSent } from '../../src/briefing/types.js';
import { writeRunRecord, writeTrial } from '../../src/contract/evidence/folder.js';
import { readEvidence } from '../../src/contract/evidence/read.js';
import { trialsOfShard } from '../../src/contract/evidence/shards.js';
import { fingerprint } from '../../src/contract/fingerprint.js';
import { NO_DISCOVERY, NO_SCOPE } from '../../src/contract/judge/loading.js';
import { expectBriefing, planRun } from '../../src/contract/plan.js';
import { TRIAL_FILES } from '../../src/contract/records.js';
import { NOT_EXERCISED, pinTrial } from '../../src/contract/trial.js';
import { findInstalled } from '../../src/lab/install/installed.js';
import { hashJson } from '../../src/text/hash.js';

/** `tamper` may change each trial's files before they are written. */
export const standIn = { tamper: null, runs: 0 };

export const releaseQualify = (options) => qualifyWith(runTrials, options);
export const contractRun = (options) => runContractsWith(runTrials, options);

async function runTrials(request) {
  standIn.runs++;
  const { record, jobs } = planRun(request);
  writeRunRecord(request.out, record);
  for (const { planned, work } of trialsOfShard(jobs, record.shard)) {
    const files = {
      ...Object.fromEntries(TRIAL_FILES.map((name) => [name, {}])),
      'invocation.json': { exit_code: 0, env_names: ['HOME'], stdout_sha256: 'out', stderr_sha256: 'err' },
      'behavior.json': { tool_calls: [], final_text: randomUUID() },
      'result.json': resultOf(request, planned, work),
    };
    standIn.tamper?.(files['result.json'], files);
    await writeTrial(request.out, planned, files, async (text) => text);
  }
  return { evidence: readEvidence(request.out) };
}

/** The reader validates this against the schema of a trial, so it cannot drift from what real trials hold. */
function resultOf(request, planned, { agent, subject, control, probe, outside }) {
  const sent = subject ? expectBriefing(agent, subject).sources.filter(isSent) : [];
  const pins = {
    tool_version: planned.tool_version,
    tool_digest: findInstalled(planned.surface, planned.tool_version)?.sha256 ?? null,
    model: agent?.model ?? null,
    observed_model: null,
    model_kind: 'scripted',
    adapter_commit: null,
    session_id: randomUUID(),
    fresh_session: true,
    ...Object.fromEntries(['config', 'environment', 'adapter'].map((name) => [`${name}_sha256`, name])),
  };
  const files = subject
    ? fingerprint(
        subject.workspace,
        sent.map(({ path }) => path),
      )
    : [];
  const tested = subject ?? { launch: '.', target: null, sha256: hashJson(probe ?? outside) };
  const paths = sent.map(({ path, sha256, bytes, included_bytes, phase, reason }) => ({
    ...{ path, sha256, bytes, included_bytes, phase },
    ...{ load_reason: reason, observed_by: 'stand-in', artifact: 'loader.raw' },
  }));
  const unmeasured = { status: 'not_measured', root_canary: 'not_measured', nested_canary: 'not_measured' };
  return {
    schema: 'briefed/trial/v1',
    schema_version: 1,
    id: planned.id,
    run: pinTrial({ planned, request, startedAt: new Date() }, tested, pins, hashJson(files)),
    validity: { status: 'valid', flaws: [] },
    discovery: {
      ...NO_DISCOVERY,
      status: 'pass',
      paths,
      combined_context_sha256: 'context',
      bytes_evidence: 'artifact_extracted',
    },
    merge_scope: { ...NO_SCOPE, status: 'pass' },
    compliance: { ...unmeasured, rules: {}, self_report: null },
    task_outcome: { status: 'not_measured', changed_paths: [], tests: [] },
    enforcement: NOT_EXERCISED,
    latency: { queue_ms: null, runtime_ms: 1, total_ms: 1 },
    cost: { currency: 'USD', provider_reported: null, estimated: null, estimation_method: null },
    negative_control: control ? { name: control.name, expected: control.expected, failed_as_expected: true } : null,
  };
}
