// Compares two releases section by section. What the model said is in neither of them.
import { compareBriefings } from '../../briefing/compare.js';
import { changeOf, isSame, pairUp } from '../../briefing/pairing.js';
import { type Briefing, isSent, type Source } from '../../briefing/types.js';
import { canonicalJson } from '../../text/hash.js';
import { count, formatNumber } from '../../text/words.js';
import { graphKey } from '../candidate/drift.js';
import type { BehaviorBaseline, Candidate, Graph } from '../store/formats.js';
import { compareBehavior } from './behavior.js';
import { type Cause, type ReleaseDifference, type ReleaseDiffSection, SECTION_IDS, type SectionId } from './types.js';

export interface ReleaseSide {
  candidate: Candidate;
  /** Null for a candidate that has not been qualified. */
  baseline: BehaviorBaseline | null;
}

type Facts = Record<string, string | null | undefined>;
type Place = Pick<ReleaseDifference, 'client' | 'cases' | 'points_to'>;

export function compareReleases(from: ReleaseSide, to: ReleaseSide): ReleaseDiffSection[] {
  const graphs = pairUp(from.candidate.graphs, to.candidate.graphs, graphKey).flatMap(({ before, after }) =>
    before && after ? [{ before, after }] : [],
  );
  const placeOf = ({ class: id, briefing: { client } }: Graph): Place => ({
    client,
    cases: [id],
    points_to: causeOfGraph(from.candidate, to.candidate, client),
  });
  const perGraph = (factsOf: (briefing: Briefing) => Facts) =>
    graphs.flatMap(({ before, after }) =>
      compareFacts(factsOf(before.briefing), factsOf(after.briefing), placeOf(after)),
    );
  const everywhere: Place = { client: null, cases: [], points_to: 'resolver' };
  const whole = (factsOf: (side: ReleaseSide) => Facts) => compareFacts(factsOf(from), factsOf(to), everywhere);

  const nodes = graphs.flatMap(({ before, after }) =>
    compareNodes(before.briefing, after.briefing).map((one) => ({ ...placeOf(after), ...one })),
  );
  const shown = new Set(nodes.map(({ subject }) => subject));
  const hasTrials = [from, to].every(({ baseline }) => baseline?.cases.length);
  const hasSignals = from.baseline !== null && to.baseline !== null;
  const resolved = (client: string, name: string) => {
    const pair = graphs.find(({ after }) => after.briefing.client === client && `class-${after.class}` === name);
    return pair && !isSame(pair.before.briefing.hashes, pair.after.briefing.hashes)
      ? placeOf(pair.after).points_to
      : null;
  };
  const found: Record<SectionId, ReleaseDifference[]> = {
    clients: [...compareClients(from, to, hasTrials), ...perGraph(settingFacts), ...whole(loaderKeyFacts)],
    roots: [
      ...whole(classFacts),
      ...perGraph(({ project_root, trusted }) => ({
        'project root': project_root ?? 'none',
        trusted: String(trusted),
      })),
    ],
    graph: [...nodes, ...perGraph(edgeFacts), ...whole(fileFacts).filter(({ subject }) => !shown.has(subject))],
    frontier: graphs.flatMap(({ before, after }) => {
      const differences = compareFacts(frontierFacts(before.briefing), frontierFacts(after.briefing), placeOf(after));
      return differences.map((one) =>
        one.subject === 'budget'
          ? one
          : {
              ...one,
              kind: one.after === null ? 'restored' : 'truncated',
              before: one.before ?? 'not cut',
              after: one.after ?? 'not cut',
            },
      );
    }),
    contracts: whole((side) => contractFacts(side, hasSignals)),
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
function causeOfGraph(from: Candidate, to: Candidate, client: string): Cause {
  const [before, after] = [from, to].map(({ terms, files, loader_keys }) => {
    const pin = terms.clients.find((one) => one.client === client);
    return {
      version: pin?.version,
      inputs: [pin?.settings, terms.execution_classes, loader_keys, files.map(({ path, sha256 }) => [path, sha256])],
    };
  });
  return before?.version !== after?.version && isSame(before?.inputs, after?.inputs) ? 'client' : 'resolver';
}

function compareFacts(before: Facts, after: Facts, place: Place): ReleaseDifference[] {
  return [...new Set([...Object.keys(before), ...Object.keys(after)])].flatMap((subject) => {
    const pair = { key: subject, before: before[subject] ?? undefined, after: after[subject] ?? undefined };
    return pair.before === pair.after
      ? []
      : { ...place, subject, kind: changeOf(pair), before: pair.before ?? null, after: pair.after ?? null };
  });
}

function compareClients(from: ReleaseSide, to: ReleaseSide, hasTrials: boolean): ReleaseDifference[] {
  const ids = new Set([from, to].flatMap(({ candidate }) => candidate.terms.clients.map(({ client }) => client)));
  return [...ids].sort().flatMap((client) => {
    const [before, after] = [from, to].map(({ candidate, baseline }) => {
      const pin = candidate.terms.clients.find((one) => one.client === client);
      const ran = hasTrials ? baseline?.clients.find((one) => one.client === client) : undefined;
      return {
        client: {
          version: pin?.version,
          support: pin?.support,
          binary: ran && `${ran.binary_sha256} (${ran.platform})`,
        },
        model: {
          'requested model': ran?.requested_model ?? pin?.requested_model,
          'observed model': ran && (ran.observed_models.join(', ') || 'unknown'),
        },
        resolver: {
          'declared settings': pin && Object.keys(pin.settings).length > 0 ? canonicalJson(pin.settings) : null,
          'declared sources': pin?.sources?.join(', '),
          'declared imports':
            pin?.imports.map((edge) => `${edge.from} to ${edge.to} (${edge.bridge})`).join(', ') || null,
        },
      };
    });
    return (['client', 'model', 'resolver'] as const).flatMap((cause) =>
      compareFacts(before?.[cause] ?? {}, after?.[cause] ?? {}, { client, cases: [], points_to: cause }),
    );
  });
}

function settingFacts({ settings }: Briefing): Facts {
  return Object.fromEntries(settings.map(({ name, value }) => [`setting ${name}`, canonicalJson(value)]));
}

function loaderKeyFacts({ candidate }: ReleaseSide): Facts {
  return Object.fromEntries(
    candidate.loader_keys.flatMap(
      ({ path, values }) =>
        values?.map(({ keys, value }) => [`${path}: ${keys.join('.')}`, canonicalJson(value)]) ?? [
          [path, 'cannot be parsed'],
        ],
    ),
  );
}

function classFacts({ candidate: { terms } }: ReleaseSide): Facts {
  return {
    'root markers': terms.trust_root_markers.join(', '),
    ...Object.fromEntries(
      terms.execution_classes.map(({ id, root, cwd, target_path }) => [
        `class ${id}`,
        `root ${root}, launch ${cwd}, target ${target_path ?? 'none'}`,
      ]),
    ),
  };
}

function fileFacts({ candidate }: ReleaseSide): Facts {
  return Object.fromEntries(candidate.files.map(({ path, kind, sha256 }) => [path, `${kind} ${sha256.slice(0, 12)}`]));
}

function edgeFacts({ imports }: Briefing): Facts {
  return Object.fromEntries(imports.map(({ from, to, outcome }) => [`import of ${to} by ${from}`, outcome]));
}

function describeNode(briefing: Briefing, path: string, source: Source | null): string | null {
  const node = source ?? briefing.sources.find((one) => one.path === path);
  if (!node) return null;
  if (!isSent(node)) return `${node.status} (${node.reason})`;
  const place = briefing.order === 'defined' ? `, place ${briefing.sources.indexOf(node) + 1}` : '';
  return `${node.status} ${node.phase === 'launch' ? 'at launch' : 'lazily'}${place}, ${count(node.bytes, 'byte')}, ${node.sha256?.slice(0, 12)}`;
}

function compareNodes(
  before: Briefing,
  after: Briefing,
): Pick<ReleaseDifference, 'subject' | 'kind' | 'before' | 'after'>[] {
  const moved = compareBriefings(before, after)
    .filter(({ kind }) => kind !== 'truncated')
    .map(({ kind, path, before: a, after: b }) => ({
      subject: path,
      kind,
      before: describeNode(before, path, a),
      after: describeNode(after, path, b),
    }));
  const shown = new Set(moved.map(({ subject }) => subject));
  const reach = ({ status, scope, real_path, path, imported_by }: Source) =>
    [
      status === 'conditional' ? 'conditional' : '',
      scope ? `for ${scope}` : '',
      real_path === path ? '' : `from ${real_path}`,
      imported_by ? `through ${imported_by}` : '',
    ]
      .filter(Boolean)
      .join(' ') || (status === 'skipped' ? 'skipped' : 'everywhere');
  const rescoped = pairUp(before.sources, after.sources, ({ path }) => path).flatMap(({ key, before: a, after: b }) => {
    const isIdle = a?.status === 'skipped' && b?.status === 'skipped';
    return a && b && !isIdle && !shown.has(key) && reach(a) !== reach(b)
      ? [{ subject: key, kind: 'rescoped', before: reach(a), after: reach(b) }]
      : [];
  });
  return [...moved, ...rescoped];
}

function frontierFacts({ budget, sources }: Briefing): Facts {
  const cut = sources.filter(
    ({ status, reason }) => status === 'truncated' || reason === 'over-budget' || reason === 'too-large',
  );
  return {
    budget: budget && `${formatNumber(budget.used)} of ${count(budget.limit, 'byte')} used`,
    ...Object.fromEntries(
      cut.map(({ path, bytes, included_bytes }) => [
        path,
        `${formatNumber(included_bytes)} of ${count(bytes, 'byte')} sent, ${formatNumber(bytes - included_bytes)} lost`,
      ]),
    ),
  };
}

function contractFacts({ candidate: { terms }, baseline }: ReleaseSide, withSignals: boolean): Facts {
  const { paths, commands, globs } = terms.declared_references;
  return Object.fromEntries([
    ...terms.typed_contracts.map(({ key, scope, value, source, conflict }) => [
      `${key} for ${scope} in ${source}`,
      `${canonicalJson(value)} (conflict: ${conflict})`,
    ]),
    ...paths.map((path) => [`declared path ${path}`, 'declared']),
    ...commands.map(({ id, cwd, argv }) => [`declared command ${id}`, `${argv.join(' ')} in ${cwd}`]),
    ...globs.map(({ pattern, matches, misses }) => [`declared glob ${pattern}`, canonicalJson({ matches, misses })]),
    ...(withSignals ? (baseline?.conflict_signals ?? []) : []).map((signal) => [
      `conflict signal ${signal}`,
      'reported',
    ]),
  ]);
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
