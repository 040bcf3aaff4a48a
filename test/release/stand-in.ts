// Gate two without clients: it follows the real plan, and reports for each trial what the loader model predicts.
import { randomUUID } from 'node:crypto';
import { runContractsWith } from '../../src/api/contract.js';
import { qualifyWith } from '../../src/api/release/qualify.js';
import { isSent } from '../../src/briefing/types.js';
import { writeRunRecord, writeTrial } from '../../src/contract/evidence/folder.js';
import { readEvidence } from '../../src/contract/evidence/read.js';
import { trialsOfShard } from '../../src/contract/evidence/shards.js';
import { fingerprint } from '../../src/contract/fingerprint.js';
import { expectBriefing, planRun } from '../../src/contract/plan.js';
import { TRIAL_FILES } from '../../src/contract/records.js';
import { NOT_EXERCISED } from '../../src/contract/trial.js';
import { findInstalled } from '../../src/lab/installed.js';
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

function resultOf({ binding, repository }, { id, ...planned }, { agent, subject, control, probe, outside }) {
  const sent = subject ? expectBriefing(agent, subject).sources.filter(isSent) : [];
  const digests = ['config', 'environment', 'adapter'].map((name) => [`${name}_sha256`, name]);
  const judged = { status: 'pass', mismatches: [], detail: null };
  return {
    schema: 'briefed/trial/v1',
    schema_version: 1,
    id,
    run: {
      ...planned,
      ...Object.fromEntries(digests),
      instructions_sha256: subject
        ? hashJson(
            fingerprint(
              subject.workspace,
              sent.map(({ path }) => path),
            ),
          )
        : 'none',
      fixture_sha256: subject?.sha256 ?? hashJson(probe ?? outside),
      tool_digest: findInstalled(planned.surface, planned.tool_version)?.sha256 ?? null,
      model: agent?.requestedModel ?? null,
      observed_model: null,
      model_kind: 'scripted',
      repo_commit: repository.commit,
      launch_dir: subject?.launch ?? '.',
      target_path: subject?.target ?? null,
      session_id: randomUUID(),
      fresh_session: true,
      binding: { ...binding },
    },
    validity: { status: 'valid', flaws: [] },
    discovery: {
      ...judged,
      paths: sent.map(({ path, sha256, included_bytes, phase }) => ({ path, sha256, included_bytes, phase })),
      canaries: [],
      combined_context_sha256: 'context',
      bytes_evidence: 'artifact_extracted',
    },
    merge_scope: {
      ...judged,
      observed_order: [],
      scope_reason: [],
      conflict_order: [],
      conflict_choice: null,
      conflict_assertion: 'observe_only',
    },
    compliance: { status: 'not_measured', rules: {} },
    task_outcome: { status: 'not_measured' },
    enforcement: NOT_EXERCISED,
    latency: { total_ms: 1 },
    cost: { provider_reported: null, estimated: null },
    negative_control: control ? { name: control.name, expected: control.expected, failed_as_expected: true } : null,
  };
}
