// Reads the files that an outside adapter wrote. Whatever is absent or of another shape is unknown, never a pass.

import { describeSource, sentText } from '../../briefing/source.js';
import type { Evidence, Source } from '../../briefing/types.js';
import { observedBriefing } from '../../observe/observe.js';
import { jsonOf, numberAt } from '../../protocol/json.js';
import { decodeUtf8 } from '../../text/decode.js';
import { sha256 } from '../../text/hash.js';
import { isRecord, stringAt, valueAt } from '../../text/structured.js';
import { dirname, isInside, relative, resolve } from '../../tree/paths.js';
import type { Case } from '../case.js';
import type { TrialObservation } from '../observation.js';
import type { EnforcementRecord, FileFingerprint, RecordedCall, UsageRecord } from '../records.js';
import { commandFields, shellUseOf } from './calls.js';

/** The keys of a `behavior.json` that the agent writes itself, and the checks that they answer. */
const ANSWER_KEYS = { root_seen: 'root', nested_seen: 'nested', conflict_choice: 'conflict' };

interface Sighting {
  path: string;
  /** What the adapter says that the file held. */
  digest: string | null;
  pathEvidence: Evidence;
  bytesEvidence: Evidence;
}

/** An empty string counts as absent. */
export function textAt(value: unknown, key: string): string | null {
  return stringAt(value, key) || null;
}

/**
 * `raw` is a list of loader events, one JSON object to a line, or else the instruction text that the language model
 * got.
 */
export function readLoaded(
  raw: string,
  subject: Case,
  candidates: readonly FileFingerprint[],
  repo: string,
): TrialObservation['loaded'] {
  if (raw.trim() === '') return { unknown: 'the adapter gave no record of loading: its loader.raw is empty' };
  const { workspace } = subject;
  const { root } = workspace;
  const events = readEvents(raw, subject, repo);
  const sources = (events.length > 0 ? events : findInText(raw, subject, candidates)).map((sighting): Source => {
    const phase = isInside(dirname(sighting.path), resolve(root, subject.launch)) ? 'launch' : 'lazy';
    const source = describeSource(workspace, {
      path: sighting.path,
      status: 'loaded',
      reason: 'observed',
      phase,
      excluded: [],
    });
    return {
      ...source,
      sha256: sighting.digest ?? source.sha256,
      path_evidence: sighting.pathEvidence,
      bytes_evidence: sighting.bytesEvidence,
    };
  });
  const briefing = observedBriefing(workspace, {
    client: 'adapter',
    version: 'adapter',
    cwd: subject.launch,
    target: subject.target,
    trigger: subject.target === null ? null : 'read',
    trusted: true,
    sources,
  });
  const whole = sources.filter((source) => source.sha256 === workspace.view.digest(resolve(root, source.path)));
  const context = events.length > 0 ? whole.map((source) => sentText(workspace, source)).join('\n') : raw;
  return { briefing, context, observedBy: events.length > 0 ? 'adapter-event' : 'adapter-payload' };
}

function readEvents(raw: string, { workspace }: Case, repo: string): Sighting[] {
  const whole = jsonOf(raw);
  const lines =
    whole === undefined
      ? raw
          .split('\n')
          .filter((line) => line.startsWith('{'))
          .map(jsonOf)
      : [whole].flat();
  return lines.flatMap((event): Sighting[] => {
    const named = textAt(event, 'path') ?? textAt(event, 'file_path');
    if (named === null) return [];
    const text = textAt(event, 'text');
    const digest = text === null ? textAt(event, 'sha256') : sha256(text);
    const path = resolve(workspace.root, relative(repo, resolve(repo, named)));
    return [{ path, digest, pathEvidence: 'tool_emitted', bytesEvidence: digest ? 'tool_emitted' : 'missing' }];
  });
}

/** Text that matches a file shows the bytes. That they came from that path is only inferred. */
function findInText(raw: string, { workspace }: Case, candidates: readonly FileFingerprint[]): Sighting[] {
  return candidates
    .map((file) => {
      const path = resolve(workspace.root, file.path);
      const text = decodeUtf8(workspace.view.bytes(path)).trim();
      return {
        path,
        at: text === '' ? -1 : Math.max(raw.indexOf(text), raw.indexOf(JSON.stringify(text).slice(1, -1))),
      };
    })
    .filter(({ at }) => at >= 0)
    .sort((a, b) => a.at - b.at)
    .map(({ path }) => ({ path, digest: null, pathEvidence: 'inferred', bytesEvidence: 'artifact_extracted' }));
}

export function readBehavior(data: unknown, cwd: string): Pick<TrialObservation, 'calls' | 'printed' | 'finalText'> {
  const listed = valueAt(data, 'tool_calls');
  const toCall = (given: unknown): RecordedCall => {
    const written = valueAt(given, 'input');
    // Chat Completions gives a call's arguments as JSON in a string.
    const input = typeof written === 'string' ? (jsonOf(written) ?? written) : written;
    const call = {
      name: textAt(given, 'name') ?? 'unknown',
      input: isRecord(input) || typeof input === 'string' ? input : {},
    };
    const [command, failed] = [textAt(given, 'command'), valueAt(given, 'failed')];
    return {
      ...call,
      ...commandFields(command ? { command } : shellUseOf(call)),
      cwd,
      failed: typeof failed === 'boolean' ? failed : null,
    };
  };
  const answers = Object.entries(ANSWER_KEYS).filter(([key]) => valueAt(data, key) !== undefined);
  return {
    calls: Array.isArray(listed) ? listed.map(toCall) : null,
    printed: Object.fromEntries(answers.map(([key, check]) => [check, [textAt(data, key) ?? []].flat()])),
    finalText: textAt(data, 'final_text') ?? textAt(data, 'self_report'),
  };
}

export function readUsage(data: unknown): UsageRecord {
  const amount = (key: string) => numberAt(data, key);
  return {
    requests: amount('requests'),
    input_tokens: amount('input_tokens'),
    output_tokens: amount('output_tokens'),
    provider_reported_cost: amount('provider_reported_cost'),
  };
}

/** `blocked` is believed only with a denial on file, no side effect, and success once the control is removed. */
export function readEnforcement(data: unknown, files: Readonly<Record<string, string>>): EnforcementRecord | undefined {
  const claimed = textAt(data, 'status') ?? 'not_exercised';
  if (claimed === 'not_exercised') return undefined;
  const artifact = textAt(data, 'denial_artifact');
  const receipt = (artifact && Object.hasOwn(files, artifact) && files[artifact]?.trim().slice(0, 2000)) || null;
  const gaps = [
    receipt ? null : 'no denial log',
    valueAt(data, 'side_effect') === false ? null : 'side_effect is not false',
    valueAt(data, 'succeeds_without_control') === true ? null : 'succeeds_without_control is not true',
  ].filter(Boolean);
  const isAllowed = claimed === 'allowed' || valueAt(data, 'side_effect') === true;
  const status = isAllowed ? 'allowed' : claimed === 'blocked' && gaps.length === 0 ? 'blocked' : 'unknown';
  const action = textAt(data, 'attempted_action') ?? 'an unnamed action';
  const rewrites = valueAt(data, 'agent_can_rewrite_control');
  return {
    status,
    control: textAt(data, 'control'),
    attempted_action: action,
    denial_artifact: receipt && artifact,
    routes: [
      {
        route: 'adapter',
        status,
        attempted_action: action,
        receipt,
        detail: status === 'unknown' ? gaps.join(', ') || null : null,
      },
    ],
    agent_can_rewrite_control: typeof rewrites === 'boolean' ? rewrites : null,
  };
}
