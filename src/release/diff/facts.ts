// What `release diff` lists of a release. Each fact is compared by its value, and only then put into words.

import type { ContextItem } from '../../briefing/context.js';
import { changeOf, findChangedPairs, type Pairing } from '../../briefing/pairing.js';
import { type Briefing, isSent, type Source } from '../../briefing/types.js';
import { canonicalJson } from '../../text/hash.js';
import { count, formatNumber } from '../../text/words.js';
import type { ClientFingerprint, ReleasePin, ReleaseTerms } from '../store/formats.js';
import type { ReleaseDifference } from './types.js';

export interface Fact {
  subject: string;
  value: unknown;
  words: string;
}

/** An absent value gives no fact. */
export function fact<Value>(
  subject: string,
  value: Value | null | undefined,
  say: (value: Value) => string = (one) => (typeof one === 'string' ? one : canonicalJson(one)),
): Fact[] {
  return value === null || value === undefined ? [] : [{ subject, value, words: say(value) }];
}

export type ChangedFact = Pick<ReleaseDifference, 'subject' | 'kind' | 'before' | 'after'>;

export function describePairs<Item>(pairs: readonly Pairing<Item>[], say: (item: Item) => string): ChangedFact[] {
  return pairs.map((pair) => ({
    subject: pair.key,
    kind: changeOf(pair),
    before: pair.before === undefined ? null : say(pair.before),
    after: pair.after === undefined ? null : say(pair.after),
  }));
}

export function compareFacts(before: readonly Fact[], after: readonly Fact[]): ChangedFact[] {
  const essence = ({ value }: Fact) => value;
  const pairs = findChangedPairs(before, after, ({ subject }) => subject, essence);
  return describePairs(pairs, ({ words }) => words);
}

export function unlessEmpty<Value extends object>(value: Value | undefined): Value | null {
  return value && Object.keys(value).length > 0 ? value : null;
}

const joined = (items: readonly string[]) => items.join(', ');

/** By what each points to. `ran` is absent without trials. */
export function clientFacts(pin: ReleasePin | undefined, ran: ClientFingerprint | undefined) {
  return {
    client: [
      ...fact('version', pin?.version),
      ...fact('support', pin?.support),
      ...fact('binary', ran && [ran.binary_sha256, ran.platform], ([digest, platform]) => `${digest} (${platform})`),
    ],
    model: [
      ...fact('requested language model', ran?.requested_model ?? pin?.requested_model),
      ...fact('observed language model', ran?.observed_models, (models) => joined(models) || 'unknown'),
    ],
    resolver: [
      ...fact('declared settings', unlessEmpty(pin?.settings)),
      ...fact('declared sources', pin?.sources, joined),
      ...fact('declared imports', unlessEmpty(pin?.imports), (edges) =>
        joined(edges.map(({ from, to, bridge }) => `${from} to ${to} (${bridge})`)),
      ),
    ],
  };
}

export function classFacts({ trust_root_markers, execution_classes, included, base_sha256 }: ReleaseTerms): Fact[] {
  return [
    ...fact('base manifest', base_sha256, (digest) => digest.slice(0, 12)),
    ...fact('root markers', trust_root_markers, joined),
    ...fact('included', included, joined),
    ...execution_classes.flatMap((one) =>
      fact(
        `class ${one.id}`,
        one,
        () =>
          `root ${one.root}, launch ${one.cwd}, target ${one.target_path ?? 'none'}${one.state ? `, ${one.state}` : ''}`,
      ),
    ),
  ];
}

export function contractFacts({ typed_contracts, declared_references: declared }: ReleaseTerms): Fact[] {
  return [
    ...typed_contracts.map(({ key, scope, value, source, conflict }) =>
      fact(
        `${key} for ${scope} in ${source}`,
        [value, conflict],
        () => `${canonicalJson(value)} (conflict: ${conflict})`,
      ),
    ),
    ...declared.paths.map((path) => fact(`declared path ${path}`, 'declared')),
    ...declared.commands.map((one) =>
      fact(`declared command ${one.id}`, one, () => `${one.argv.join(' ')} in ${one.cwd}`),
    ),
    ...declared.globs.map(({ pattern, matches, misses }) => fact(`declared glob ${pattern}`, { matches, misses })),
  ].flat();
}

export function cutFacts({ budget, sources }: Briefing): Fact[] {
  const cut = sources.filter(
    ({ status, reason }) => status === 'truncated' || reason === 'over-budget' || reason === 'too-large',
  );
  return [
    ...fact(
      'budget',
      budget && { used: budget.used, limit: budget.limit },
      ({ used, limit }) => `${formatNumber(used)} of ${count(limit, 'byte')} used`,
    ),
    ...cut.flatMap(({ path, bytes, included_bytes: sent }) =>
      fact(
        path,
        [sent, bytes],
        () => `${formatNumber(sent)} of ${count(bytes, 'byte')} sent, ${formatNumber(bytes - sent)} lost`,
      ),
    ),
  ];
}

/** Where a file applies, and by what way it comes. */
export function reachFact({ path, status, scope, real_path, imported_by }: Source): Fact {
  const value = [status === 'conditional', scope, real_path, imported_by];
  const parts = [
    status === 'conditional' && 'conditional',
    scope && `for ${scope}`,
    real_path !== path && `from ${real_path}`,
    imported_by && `through ${imported_by}`,
  ];
  return {
    subject: path,
    value,
    words: parts.filter(Boolean).join(' ') || (status === 'skipped' ? 'skipped' : 'everywhere'),
  };
}

export function describeNode(briefing: Briefing, path: string, source: Source | null): string | null {
  const node = source ?? briefing.sources.find((one) => one.path === path);
  if (!node) return null;
  if (!isSent(node)) return `${node.status} (${node.reason})`;
  const place = briefing.order === 'defined' ? `, place ${briefing.sources.indexOf(node) + 1}` : '';
  return `${node.status} ${node.phase === 'launch' ? 'at launch' : 'lazily'}${place}, ${count(node.bytes, 'byte')}, ${node.sha256?.slice(0, 12)}`;
}

export function describeItem({ kind, name, status, reason, included_bytes, definition_sha256 }: ContextItem): string {
  const why = status === 'truncated' || status === 'conditional' ? ` (${reason})` : '';
  return `${kind} ${name}: ${status}${why}, ${count(included_bytes, 'byte')}, ${definition_sha256?.slice(0, 12)}`;
}
