import { movedHashes } from '../../briefing/compare.js';
import { changeOf, isSame, pairUp } from '../../briefing/pairing.js';
import { canonicalJson } from '../../text/hash.js';
import type { Candidate } from '../store/formats.js';

/** One way in which a candidate differs from a release. */
export interface Drift {
  kind: 'file' | 'setting' | 'client' | 'manifest' | 'graph';
  /** A path, a client's id, a key of the manifest, or `<client> in <class>`. */
  subject: string;
  change: 'added' | 'removed' | 'changed';
  /** Which keys, fields or hashes moved. */
  detail: string | null;
}

export function graphKey({ class: id, briefing }: Candidate['graphs'][number]): string {
  return `${briefing.client} in ${id}`;
}

/** Empty exactly when the two have the same identity. */
export function findDrift(release: Candidate, candidate: Candidate): Drift[] {
  const compare = <Item>(
    kind: Drift['kind'],
    itemsOf: (one: Candidate) => readonly Item[],
    keyOf: (item: Item) => string,
    describe: (before: Item, after: Item) => string[] | null,
  ) =>
    pairUp(itemsOf(release), itemsOf(candidate), keyOf).flatMap((pair): Drift[] => {
      const details = pair.before && pair.after ? describe(pair.before, pair.after) : [];
      return details ? [{ kind, subject: pair.key, change: changeOf(pair), detail: details.join(', ') || null }] : [];
    });
  const orNull = (details: string[]) => (details.length > 0 ? details : null);
  const sections = [
    'execution_classes',
    'trust_root_markers',
    'declared_references',
    'typed_contracts',
    'included',
  ] as const;

  return [
    ...compare(
      'file',
      ({ files }) => files,
      ({ path }) => path,
      (a, b) => (a.kind === b.kind && a.sha256 === b.sha256 ? null : []),
    ),
    ...compare(
      'setting',
      ({ loader_keys }) =>
        loader_keys.flatMap(({ path, values }) =>
          (values ?? [{ keys: ['(cannot be parsed)'], value: null }]).map(({ keys, value }) => ({
            name: `${path}: ${keys.join('.')}`,
            value,
          })),
        ),
      ({ name }) => name,
      (a, b) => (isSame(a.value, b.value) ? null : [`${canonicalJson(a.value)} to ${canonicalJson(b.value)}`]),
    ),
    ...compare(
      'client',
      ({ terms }) => terms.clients,
      ({ client }) => client,
      (a, b) =>
        orNull(
          (Object.keys(b) as (keyof typeof b)[])
            .filter((field) => !isSame(a[field], b[field]))
            .map((field) => (field === 'version' ? `${a.version} to ${b.version}` : field)),
        ),
    ),
    ...sections
      .filter((name) => !isSame(release.terms[name], candidate.terms[name]))
      .map((subject): Drift => ({ kind: 'manifest', subject, change: 'changed', detail: null })),
    ...compare(
      'graph',
      ({ graphs }) => graphs,
      graphKey,
      ({ briefing: a }, { briefing: b }) =>
        orNull([...movedHashes(a.hashes, b.hashes), ...(a.project_root === b.project_root ? [] : ['project root'])]),
    ),
  ];
}
