// How two candidates differ. `release status`, rollback and `release diff` all start from `compareCandidates`.
import { movedHashes } from '../../briefing/compare.js';
import { changeOf, findChangedPairs, isSame, type Pairing } from '../../briefing/pairing.js';
import { canonicalJson } from '../../text/hash.js';
import type { Candidate, Graph, ReleaseFile, ReleasePin, ReleaseTerms } from '../store/formats.js';

const SECTIONS = [
  'execution_classes',
  'trust_root_markers',
  'declared_references',
  'typed_contracts',
  'included',
  'base_sha256',
] as const;

/** Every list is empty exactly when the two have the same identity, in all that both recorded. */
export interface CandidateChanges {
  files: Pairing<ReleaseFile>[];
  /** By `<path>: <keys>`. */
  settings: Pairing<{ value: unknown }>[];
  clients: Pairing<ReleasePin>[];
  sections: (keyof ReleaseTerms)[];
  graphs: Pairing<Graph>[];
}

/** One way in which a candidate differs from a release. */
export interface Drift {
  kind: 'file' | 'setting' | 'client' | 'manifest' | 'graph';
  /** A path, a client's id, a key of the manifest, or `<client> in <class>`. */
  subject: string;
  change: 'added' | 'removed' | 'changed';
  /** Which keys, fields or hashes moved. */
  detail: string | null;
}

export function graphKey({ class: id, briefing }: Graph): string {
  return `${briefing.client} in ${id}`;
}

/** A candidate without what `other` never recorded. Its id is left as it is. */
export function comparableWith(other: Candidate, candidate: Candidate): Candidate {
  if (other.context_keys) return candidate;
  const graphs = candidate.graphs.map(
    ({
      briefing: {
        context: _,
        hashes: { context: __, ...hashes },
        ...briefing
      },
      ...graph
    }) => ({
      ...graph,
      briefing: { ...briefing, hashes },
    }),
  );
  return { ...candidate, files: candidate.files.filter(({ context }) => !context), context_keys: undefined, graphs };
}

export function compareCandidates(earlier: Candidate, later: Candidate): CandidateChanges {
  const [from, to] = [comparableWith(later, earlier), comparableWith(earlier, later)];
  const settingsOf = ({ loader_keys, context_keys = [] }: Candidate) =>
    [...loader_keys, ...context_keys].flatMap(({ path, values }) =>
      (values ?? [{ keys: ['(cannot be parsed)'], value: null }]).map(({ keys, value }) => ({
        name: `${path}: ${keys.join('.')}`,
        value,
      })),
    );
  const contentOf = ({ kind, sha256 }: ReleaseFile) => [kind, sha256];
  const resultOf = ({ briefing }: Graph) => [briefing.hashes, briefing.project_root];
  return {
    files: findChangedPairs(from.files, to.files, ({ path }) => path, contentOf),
    settings: findChangedPairs(settingsOf(from), settingsOf(to), ({ name }) => name),
    clients: findChangedPairs(from.terms.clients, to.terms.clients, ({ client }) => client),
    sections: SECTIONS.filter((name) => !isSame(from.terms[name], to.terms[name])),
    graphs: findChangedPairs(from.graphs, to.graphs, graphKey, resultOf),
  };
}

export function findDrift(release: Candidate, candidate: Candidate): Drift[] {
  const { files, settings, clients, sections, graphs } = compareCandidates(release, candidate);
  const list = <Item>(kind: Drift['kind'], pairs: Pairing<Item>[], detail: (a: Item, b: Item) => string[]): Drift[] =>
    pairs.map((pair) => ({
      kind,
      subject: pair.key,
      change: changeOf(pair),
      detail: (pair.before && pair.after && detail(pair.before, pair.after).join(', ')) || null,
    }));
  return [
    ...list('file', files, () => []),
    ...list('setting', settings, (a, b) => [`${canonicalJson(a.value)} to ${canonicalJson(b.value)}`]),
    ...list('client', clients, (a, b) =>
      (Object.keys(b) as (keyof ReleasePin)[])
        .filter((field) => !isSame(a[field], b[field]))
        .map((field) => (field === 'version' ? `${a.version} to ${b.version}` : field)),
    ),
    ...sections.map(
      (subject): Drift => ({
        kind: 'manifest',
        subject: subject === 'base_sha256' ? 'base' : subject,
        change: 'changed',
        detail: null,
      }),
    ),
    ...list('graph', graphs, ({ briefing: a }, { briefing: b }) => [
      ...movedHashes(a.hashes, b.hashes),
      ...(a.project_root === b.project_root ? [] : ['project root']),
    ]),
  ];
}
