// Discovery and scope: what reached the language model, against what the pinned loader should have sent.
import { type Difference, judgeAgreement } from '../../briefing/compare.js';
import { sentText } from '../../briefing/source.js';
import { type Briefing, type Evidence, isSent, type Source } from '../../briefing/types.js';
import { states } from '../../manifest/stated.js';
import { type Case, markerOf, type PlantedCanary } from '../case.js';
import type { TrialObservation } from '../observation.js';
import type { AssertionStatus, ConflictSide, DiscoveryRecord, Mismatch, ScopeRecord } from '../records.js';

const STRONGEST_FIRST: readonly Evidence[] = ['tool_emitted', 'artifact_extracted', 'inferred', 'missing'];

export interface Expectation {
  subject: Case;
  briefing: Briefing;
  /** The vendor documents that the nested side wins the conflict. */
  nestedWins: boolean;
}

export interface LoadingVerdict {
  discovery: DiscoveryRecord;
  scope: ScopeRecord;
  isInScope(canary: PlantedCanary): boolean;
  /** The nested side of the conflict is in scope, and the vendor documents that it wins. */
  nestedMustWin: boolean;
}

export const NO_DISCOVERY: DiscoveryRecord = {
  status: 'not_applicable',
  paths: [],
  canaries: [],
  mismatches: [],
  detail: null,
  combined_context_sha256: null,
  path_evidence: 'missing',
  bytes_evidence: 'missing',
  artifact: null,
};

export const NO_SCOPE: ScopeRecord = {
  status: 'not_applicable',
  applicable_paths: [],
  observed_order: [],
  scope_reason: [],
  mismatches: [],
  detail: null,
  conflict_order: [],
  conflict_choice: null,
  conflict_assertion: 'observe_only',
};

export function judgeLoading(
  expectation: Expectation,
  { loaded, touch, contradictions = [] }: TrialObservation,
): LoadingVerdict {
  const { subject, briefing: expected, nestedWins } = expectation;
  const isDelivered = (canary: PlantedCanary) => 'context' in loaded && loaded.context.includes(markerOf(canary));
  const isExpected = (canary: PlantedCanary) => expectsCanary(expectation, canary, touch);
  // Without a record of the load, as in a hosted service, the documented rule is all there is to go by.
  const isInScope = (canary: PlantedCanary) =>
    'context' in loaded
      ? (isExpected(canary) ?? isDelivered(canary))
      : expectsCanary(expectation, canary, 'exact') === true;
  const { conflict } = subject;
  const nestedMustWin = nestedWins && conflict !== null && isInScope(conflict.NESTED);
  const scope: ScopeRecord = {
    ...NO_SCOPE,
    applicable_paths: expected.sources.filter(isSent).map(({ path }) => path),
    conflict_assertion: nestedWins ? 'documented' : 'observe_only',
  };
  if ('unknown' in loaded) {
    const unknown = { status: 'unknown', detail: loaded.unknown } as const;
    return { discovery: { ...NO_DISCOVERY, ...unknown }, scope: { ...scope, ...unknown }, isInScope, nestedMustWin };
  }

  const { briefing: observed, context, observedBy } = loaded;
  const sent = observed.sources.filter(isSent);
  const agreement = judgeAgreement(expected, observed, subject.workspace);
  // A live language model may use a skill, which puts more of it on the wire.
  const offered = touch === 'exact' ? agreement.context.mistakes : [];
  const differences = [
    ...agreement.differences.filter((difference) => !isLeftOpen(difference, expected, touch)),
    ...offered.map(({ kind, path }) => ({ kind: kind === 'redefined' ? 'changed' : kind, path }) as const),
  ];
  const mismatches = (...kinds: Difference['kind'][]): Mismatch[] =>
    differences.filter(({ kind }) => kinds.includes(kind)).map(({ kind, path }) => ({ kind, path }));

  const canaries = [...subject.canaries, ...Object.values(conflict ?? {})].map((canary) => ({
    canary: canary.id,
    path: canary.path,
    expected: isExpected(canary),
    delivered: isDelivered(canary),
  }));
  const strayCanaries = canaries
    .filter((canary) => canary.expected !== null && canary.expected !== canary.delivered)
    .map(({ path, delivered }): Mismatch => ({ kind: delivered ? 'canary-unexpected' : 'canary-missing', path }));
  const discovery: DiscoveryRecord = {
    status: 'pass',
    paths: sent.map((source) => ({
      path: source.path,
      sha256: source.sha256,
      bytes: source.bytes,
      included_bytes: source.included_bytes,
      phase: source.phase,
      observed_by: observedBy,
      load_reason: counterpart(expected, source)?.reason ?? 'unknown',
      artifact: 'loader.raw',
    })),
    canaries,
    mismatches: distinct([
      ...mismatches('added', 'removed', 'changed', 'truncated'),
      ...strayCanaries,
      ...findMissingWords(expectation, loaded, touch),
    ]),
    detail: null,
    ...(contradictions.length > 0 && { contradictions }),
    combined_context_sha256: observed.hashes.effective,
    path_evidence: weakest(sent.map((source) => source.path_evidence)),
    bytes_evidence: weakest(sent.map((source) => source.bytes_evidence)),
    artifact: 'loader.raw',
  };
  const unsure = observed.sources.find(({ status }) => status === 'unknown');
  if (unsure || discovery.bytes_evidence === 'missing')
    discovery.detail = `the exact bytes of ${unsure?.path ?? 'a loaded file'} were not shown`;
  discovery.status = statusOf(discovery);

  scope.observed_order = sent.map(({ path }) => path);
  scope.scope_reason = sent.map((source) => {
    const { reason = null, scope: glob = null } = counterpart(expected, source) ?? {};
    return { path: source.path, reason, phase: source.phase, scope: glob };
  });
  const position = (side: ConflictSide) => (conflict ? context.lastIndexOf(markerOf(conflict[side])) : -1);
  scope.conflict_order = (['ROOT', 'NESTED'] as const).filter((side) => position(side) >= 0);
  if (observed.order === 'defined') scope.conflict_order.sort((a, b) => position(a) - position(b));
  scope.conflict_choice = nestedWins ? (scope.conflict_order.at(-1) ?? null) : null;
  scope.mismatches = mismatches('added', 'removed', 'reordered', 'retimed');
  if (conflict && nestedMustWin && scope.conflict_choice !== 'NESTED')
    scope.mismatches.push({ kind: 'conflict-order', path: conflict.NESTED.path });
  const unexplained = scope.scope_reason.find(({ reason }) => reason === null);
  scope.detail = discovery.detail ?? (unexplained ? `nothing says why ${unexplained.path} applies` : null);
  scope.status = statusOf(scope);
  return { discovery, scope, isInScope, nestedMustWin };
}

/**
 * Only the repository's own text counts: the prompt, or a file that the language model opened, may hold the words too.
 */
function findMissingWords(
  { subject: { workspace, arrives = [] }, briefing: expected }: Expectation,
  { briefing: observed, offered = [] }: { briefing: Briefing; offered?: string[] },
  touch: TrialObservation['touch'],
): Mismatch[] {
  if (arrives.length === 0) return [];
  // A live language model that never opens the target is not sent what waits for it, and the client is not to blame.
  const unasked = touch === 'unknown' ? expected.sources.filter(({ phase }) => phase === 'lazy') : [];
  const texts = [
    ...[...observed.sources, ...unasked].filter(isSent).map((one) => sentText(workspace, one)),
    ...offered,
  ];
  return arrives
    .filter((words) => !texts.some((text) => states(text.toLowerCase(), words.toLowerCase())))
    .map((words) => ({ kind: 'words-missing', path: `"${words}"` }));
}

/** Null when it depends on what the language model chose to open. */
function expectsCanary({ subject, briefing }: Expectation, canary: PlantedCanary, touch: TrialObservation['touch']) {
  if (subject.required.includes(canary.path)) return true;
  const sources = briefing.sources.filter(({ path }) => path === canary.path);
  const carrier = sources.find(
    (source) => isSent(source) && sentText(subject.workspace, source).includes(markerOf(canary)),
  );
  if (carrier) return carrier.phase === 'lazy' && touch === 'unknown' ? null : true;
  return touch !== 'exact' && sources.some(canLoadLater) ? null : false;
}

/**
 * A live language model may open more than the target, or not the target, and in any order. Lazy loads follow from
 * that.
 */
function isLeftOpen(
  { kind, before, after }: Difference,
  expected: Briefing,
  touch: TrialObservation['touch'],
): boolean {
  if (touch === 'exact') return false;
  if (kind === 'added') return after?.phase === 'lazy' && counterpart(expected, after) !== undefined;
  return before?.phase === 'lazy' && (kind === 'reordered' || (kind === 'removed' && touch === 'unknown'));
}

/** The expected source that explains an observed one. */
function counterpart({ sources }: Briefing, observed: Source): Source | undefined {
  const same = sources.filter(
    ({ path, real_path }) =>
      path === observed.path || real_path === observed.real_path || observed.candidates?.includes(path),
  );
  return (
    same.find((source) => isSent(source) && source.phase === observed.phase) ??
    same.find(isSent) ??
    same.find(canLoadLater)
  );
}

function canLoadLater({ status }: Source): boolean {
  return status === 'conditional' || status === 'listed';
}

/** With no file sent, the request itself shows that. */
function weakest(kinds: readonly (Evidence | undefined)[]): Evidence {
  return STRONGEST_FIRST.findLast((kind) => kinds.some((one) => (one ?? 'missing') === kind)) ?? 'artifact_extracted';
}

function statusOf({ mismatches, detail }: Pick<ScopeRecord, 'mismatches' | 'detail'>): AssertionStatus {
  return mismatches.length > 0 ? 'fail' : detail === null ? 'pass' : 'unknown';
}

function distinct(mismatches: readonly Mismatch[]): Mismatch[] {
  return [...new Map(mismatches.map((one) => [`${one.kind} ${one.path}`, one])).values()];
}
