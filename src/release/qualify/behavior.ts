// Puts the trials into one shape for all clients, and keeps the language model's prose out of it.
import { join } from 'node:path';
import type { Finding } from '../../check/finding.js';
import type { RunEvidence } from '../../contract/evidence/read.js';
import { buildAllowlist } from '../../contract/gate/allowlist.js';
import type { BehaviorRecord, TrialResult } from '../../contract/records.js';
import { parseStored, readStoredFile } from '../../storage/format.js';
import { canonicalJson } from '../../text/hash.js';
import { isRecord } from '../../text/structured.js';
import { comparePaths } from '../../tree/paths.js';
import { choiceOf } from '../candidate/terms.js';
import {
  type BaselineCase,
  BEHAVIOR_FORMAT,
  type BehaviorBaseline,
  type Candidate,
  type ClientFingerprint,
  type TrialBehavior,
} from '../store/formats.js';
import { qualifiedPins } from './plan.js';

export interface Trial {
  /** A native path. */
  dir: string;
  result: TrialResult;
  /** `invocation.json`. */
  invocation: Record<string, unknown>;
  behavior: TrialBehavior;
}

export function readTrials(dir: string, { trials }: RunEvidence, candidate: Candidate): Trial[] {
  const unordered = new Set(
    qualifiedPins(candidate).flatMap((pin) => (choiceOf(pin).loader.order === 'defined' ? [] : pin.client)),
  );
  return trials.flatMap(({ folder, result }) => {
    if (!result) return [];
    const read = (name: string) => {
      const parsed = parseStored(readStoredFile(join(dir, folder, name)));
      return 'value' in parsed && isRecord(parsed.value) ? parsed.value : {};
    };
    const invocation = read('invocation.json');
    const behavior = behaviorOf(
      result,
      (read('behavior.json') as Partial<BehaviorRecord>).tool_calls ?? [],
      invocation.exit_code,
    );
    if (unordered.has(result.run.surface))
      behavior.loader_events.sort((a, b) => comparePaths(a.phase + a.path, b.phase + b.path));
    return [{ dir: join(dir, folder), result, invocation, behavior }];
  });
}

function behaviorOf(
  { run, discovery, merge_scope: scope, enforcement }: TrialResult,
  calls: BehaviorRecord['tool_calls'],
  exitCode: unknown,
): TrialBehavior {
  return {
    loader_events: discovery.paths.map(({ path, phase, included_bytes, sha256 }) => ({
      path,
      phase,
      included_bytes,
      sha256,
    })),
    tool_calls: calls.map(({ name, command, input, cwd, failed, exit_code }) => ({
      name,
      argv: command ?? argumentsOf(input),
      cwd,
      failed,
      ...(exit_code ? { exit_code } : {}),
    })),
    conflict:
      scope.conflict_order.length > 0
        ? `${scope.conflict_order.join(' then ')}, chose ${scope.conflict_choice ?? 'neither'}`
        : null,
    enforcement: run.kind === 'enforcement' ? enforcement.status : null,
    exit_code: typeof exitCode === 'number' ? exitCode : null,
  };
}

/** Some tools take the language model's own account of the call. That is prose too. */
function argumentsOf(input: Record<string, unknown> | string): string {
  if (typeof input === 'string') return input;
  return canonicalJson(
    Object.fromEntries(
      Object.entries(input).filter(([key]) => !/^(?:description|justification|explanation|intent)$/.test(key)),
    ),
  );
}

export function buildBaseline(
  candidate: Candidate,
  all: readonly Trial[],
  findings: readonly Finding[],
  platform: string,
): BehaviorBaseline {
  const trials = all.filter(({ result }) => result.run.kind !== 'control' && result.validity.status === 'valid');
  const cases = new Map<string, BaselineCase>();
  for (const { result, behavior } of trials) {
    const key = `${result.run.surface} ${result.run.case}`;
    const seen = [...(cases.get(key)?.conducts ?? []), behavior];
    const distinct = [...new Map(seen.map((one) => [canonicalJson(one), one]))].sort(([a], [b]) => comparePaths(a, b));
    cases.set(key, { client: result.run.surface, case: result.run.case, conducts: distinct.map(([, one]) => one) });
  }
  const clients = qualifiedPins(candidate).flatMap(({ client, version, requested_model }): ClientFingerprint[] => {
    const runs = trials.map(({ result }) => result.run).filter(({ surface }) => surface === client);
    const observed_models = [
      ...new Set(runs.flatMap((run) => (run.model_kind === 'live' && run.observed_model) || [])),
    ].sort();
    const asked = runs.find((run) => run.model_kind === 'live')?.model ?? requested_model;
    return runs[0]
      ? [{ client, version, platform, binary_sha256: runs[0].tool_digest, requested_model: asked, observed_models }]
      : [];
  });
  return {
    schema: BEHAVIOR_FORMAT.id,
    model_kind: trials.some(({ result }) => result.run.model_kind === 'live') ? 'live' : 'scripted',
    clients,
    cases: [...cases.keys()].sort().flatMap((key) => cases.get(key) ?? []),
    conflict_signals: findings
      .filter(({ rule }) => rule === 'contradiction' || rule === 'contract-conflict')
      .map(({ path, message }) => `${path}: ${message}`),
    allowlist: allowlistOf(trials),
  };
}

/** Only a release runs an execution class, and its identity names the instructions. So an edit of them leaves this as it is. */
function allowlistOf(trials: readonly Trial[]): BehaviorBaseline['allowlist'] {
  const allowlist = buildAllowlist(trials.map(({ result }) => result));
  for (const one of allowlist.cases) if (one.case.startsWith('class-')) delete one.pins.instructions_sha256;
  return allowlist;
}
