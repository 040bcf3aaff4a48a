// Compares two releases section by section. What the language model said is in neither of them.
import { compareBriefings } from '../../briefing/compare.js';
import { compareContext } from '../../briefing/compare-context.js';
import { isSame, type Pairing, pairUp } from '../../briefing/pairing.js';
import type { Briefing } from '../../briefing/types.js';
import { canonicalJson } from '../../text/hash.js';
import { type CandidateChanges, compareCandidates } from '../candidate/drift.js';
import type { BehaviorBaseline, Candidate, Graph } from '../store/formats.js';
import { compareBehavior } from './behavior.js';
import {
  type ChangedFact,
  classFacts,
  clientFacts,
  compareFacts,
  contractFacts,
  cutFacts,
  describeItem,
  describeNode,
  describePairs,
  type Fact,
  fact,
  reachFact,
} from './facts.js';
import { type Cause, type ReleaseDifference, type ReleaseDiffSection, SECTION_IDS, type SectionId } from './types.js';

export interface ReleaseSide {
  candidate: Candidate;
  /** Null for a candidate that has not been qualified. */
  baseline: BehaviorBaseline | null;
}

type Place = Pick<ReleaseDifference, 'client' | 'cases' | 'points_to'>;

const EVERYWHERE: Place = { client: null, cases: [], points_to: 'resolver' };

export function compareReleases(from: ReleaseSide, to: ReleaseSide): ReleaseDiffSection[] {
  const changes = compareCandidates(from.candidate, to.candidate);
  const graphs = changes.graphs.flatMap(({ before, after }) => (before && after ? [{ before, after }] : []));
  const placeOf = ({ class: id, briefing: { client } }: Graph): Place => ({
    client,
    cases: [id],
    points_to: causeOfGraph(changes, client),
  });
  const inGraphs = (compare: (before: Briefing, after: Briefing) => ChangedFact[]) =>
    graphs.flatMap(({ before, after }) => at(placeOf(after), compare(before.briefing, after.briefing)));
  const perGraph = (factsOf: (briefing: Briefing) => Fact[]) =>
    inGraphs((a, b) => compareFacts(factsOf(a), factsOf(b)));
  const whole = (factsOf: (side: ReleaseSide) => Fact[]) => at(EVERYWHERE, compareFacts(factsOf(from), factsOf(to)));

  const everywhere = <Item>(pairs: Pairing<Item>[], say: (item: Item) => string) =>
    at(EVERYWHERE, describePairs(pairs, say));
  const nodes = inGraphs(compareNodes);
  const shown = new Set(nodes.map(({ subject }) => subject));
  const files = changes.files.filter(({ key }) => !shown.has(key));
  const hasTrials = [from, to].every(({ baseline }) => baseline?.cases.length);
  const hasSignals = from.baseline !== null && to.baseline !== null;
  const resolved = (client: string, name: string) => {
    const pair = graphs.find(({ after }) => after.briefing.client === client && `class-${after.class}` === name);
    return pair ? placeOf(pair.after).points_to : null;
  };
  const found: Record<SectionId, ReleaseDifference[]> = {
    clients: [
      ...compareClients(from, to, hasTrials),
      ...perGraph(({ settings }) =>
        settings.flatMap(({ name, value }) => fact(`setting ${name}`, canonicalJson(value))),
      ),
      ...everywhere(changes.settings, ({ value }) => canonicalJson(value)),
    ],
    roots: [
      ...whole(({ candidate }) => classFacts(candidate.terms)),
      ...perGraph((one) => [...fact('project root', one.project_root ?? 'none'), ...fact('trusted', one.trusted)]),
    ],
    graph: [
      ...nodes,
      ...perGraph(({ imports }) =>
        imports.flatMap((edge) => fact(`import of ${edge.to} by ${edge.from}`, edge.outcome)),
      ),
      ...everywhere(files, ({ kind, sha256 }) => `${kind} ${sha256.slice(0, 12)}`),
    ],
    frontier: perGraph(cutFacts).map((one) => {
      if (one.subject === 'budget') return one;
      const kind = one.after === null ? 'restored' : 'truncated';
      return { ...one, kind, before: one.before ?? 'not cut', after: one.after ?? 'not cut' };
    }),
    contracts: whole(({ candidate, baseline }) => [
      ...contractFacts(candidate.terms),
      ...(hasSignals ? (baseline?.conflict_signals ?? []) : []).flatMap((one) =>
        fact(`conflict signal ${one}`, 'reported'),
      ),
    ]),
    events: from.baseline && to.baseline && hasTrials ? compareBehavior(from.baseline, to.baseline, resolved) : [],
  };
  const isComplete: Partial<Record<SectionId, boolean>> = {
    clients: hasTrials,
    contracts: hasSignals,
    events: hasTrials,
  };
  return SECTION_IDS.map((id) => ({ id, complete: isComplete[id] ?? true, differences: fold(found[id]) }));
}

/** With the same files, settings and classes, a graph that moves with the client's version is the client's doing. */
function causeOfGraph({ clients, files, settings, sections }: CandidateChanges, client: string): Cause {
  const { before, after } = clients.find(({ key }) => key === client) ?? {};
  const hasSameInputs =
    files.length + settings.length === 0 &&
    !sections.includes('execution_classes') &&
    isSame(before?.settings, after?.settings);
  return before?.version !== after?.version && hasSameInputs ? 'client' : 'resolver';
}

function at(place: Place, changes: readonly ChangedFact[]): ReleaseDifference[] {
  return changes.map((change) => ({ ...place, ...change }));
}

function compareClients(from: ReleaseSide, to: ReleaseSide, hasTrials: boolean): ReleaseDifference[] {
  const pins = pairUp(from.candidate.terms.clients, to.candidate.terms.clients, ({ client }) => client);
  return pins.flatMap(({ key: client, before, after }) => {
    const ranIn = ({ baseline }: ReleaseSide) =>
      hasTrials ? baseline?.clients.find((one) => one.client === client) : undefined;
    const [old, fresh] = [clientFacts(before, ranIn(from)), clientFacts(after, ranIn(to))];
    return (['client', 'model', 'resolver'] as const).flatMap((cause) =>
      at({ client, cases: [], points_to: cause }, compareFacts(old[cause], fresh[cause])),
    );
  });
}

function compareNodes(before: Briefing, after: Briefing): ChangedFact[] {
  const moved = compareBriefings(before, after)
    .filter(({ kind }) => kind !== 'truncated')
    .map(({ kind, path, before: a, after: b }) => ({
      subject: path,
      kind,
      before: describeNode(before, path, a),
      after: describeNode(after, path, b),
    }));
  const shown = new Set(moved.map(({ subject }) => subject));
  const rescoped = pairUp(before.sources, after.sources, ({ path }) => path).flatMap(({ key, before: a, after: b }) => {
    const isIdle = a?.status === 'skipped' && b?.status === 'skipped';
    return a && b && !isIdle && !shown.has(key) ? compareFacts([reachFact(a)], [reachFact(b)]) : [];
  });
  const offered = compareContext(before, after).map(({ kind, path, before: a, after: b }) => ({
    subject: [path, (b ?? a)?.key].filter(Boolean).join(': '),
    kind: kind === 'redefined' ? 'changed' : kind,
    before: a && describeItem(a),
    after: b && describeItem(b),
  }));
  return [...moved, ...offered, ...rescoped.map((one) => ({ ...one, kind: 'rescoped' }))];
}

/** Gives a difference once, with all the cases that show it. */
function fold(differences: readonly ReleaseDifference[]): ReleaseDifference[] {
  const folded = new Map<string, ReleaseDifference>();
  for (const { cases, ...rest } of differences) {
    const key = canonicalJson(rest);
    folded.set(key, { ...rest, cases: [...new Set([...(folded.get(key)?.cases ?? []), ...cases])] });
  }
  return [...folded.values()];
}
