// What a manifest takes from its base. Both are as they were written, before the schema has filled in any default.

import { isSame } from '../briefing/pairing.js';
import { findLoader } from '../clients/select.js';
import { fieldsOf } from '../protocol/json.js';
import { isRecord, stringsOf, valueAt } from '../text/structured.js';
import { DEFAULT_POLICY } from './contract-types.js';
import { type KeyMistake, spellKeys } from './mistakes.js';
import type { KeyPath } from './types.js';

type Fields = Record<string, unknown>;

/** A base may be some repository's own manifest. Its other keys describe that repository, and are not taken. */
export const INHERITED_KEYS = ['clients', 'endpoints', 'canaries', 'trials', 'policy', 'enforcement'] as const;

/** Whether a higher figure is the stricter one. */
const LIMITS = { min_trials: true, confidence: true, error_budget: false, max_latency_ms: false, max_cost_usd: false };

export function inherit(base: Fields, own: Fields): { value: Fields; mistakes: KeyMistake[] } {
  const loosened: KeyPath[] = [];
  const value = {
    ...own,
    ...defined({
      clients: byClient(base.clients, own.clients, (theirs, ours, name) =>
        keepAll(theirs, ours, ['clients', name], loosened),
      ),
      endpoints: byClient(base.endpoints, own.endpoints, (_, ours) => ours),
      canaries: joinLists(base.canaries, own.canaries, ['canaries'], loosened),
      trials: own.trials ?? base.trials,
      policy: joinPolicies(base.policy, own.policy, loosened),
      enforcement: keepAll(base.enforcement, own.enforcement, ['enforcement'], loosened),
    }),
  };
  if (Number(own.trials) < Number(base.trials)) loosened.push(['trials']);

  const forbidden = stringsOf(valueAt(base, 'policy', 'forbid_waivers'));
  const waivers = fieldsOf(valueAt(own, 'policy', 'waive'));
  const remedy = forbidden.includes('base')
    ? 'the base allows no waiver for that, so remove it'
    : 'remove it, or give a reason as policy.waive.base';
  const mistakes = [
    ...(waivers.base ? [] : loosened).map((keys) => ({
      keys,
      message: `${spellKeys(keys)} loosens or replaces what the base sets; ${remedy}`,
    })),
    ...forbidden
      .filter((name) => waivers[name] && !isSame([waivers[name]], [valueAt(base, 'policy', 'waive', name)]))
      .map((name) => ({ keys: ['policy', 'waive', name], message: `the base forbids a waiver of ${name}; remove it` })),
  ];
  return { value, mistakes };
}

/** Adds to what the base sets. A value that replaces one of the base's is noted in `loosened`. */
function keepAll(base: unknown, own: unknown, keys: KeyPath, loosened: KeyPath[]): unknown {
  if (base === undefined || own === undefined) return own ?? base;
  if (isRecord(base) && isRecord(own)) {
    // A default that the base relies on is as much its word as a value that it spells out.
    for (const key of Object.keys(own))
      if (!(key in base) && weakensByItself(key, own[key], keys)) loosened.push([...keys, key]);
    const names = [...new Set([...Object.keys(own), ...Object.keys(base)])];
    return Object.fromEntries(names.map((key) => [key, keepAll(base[key], own[key], [...keys, key], loosened)]));
  }
  if (/^(?:actions|controls|outside_controls)$/.test(String(keys.at(-1)))) return joinLists(base, own, keys, loosened);
  if (!isSame(base, own)) loosened.push(keys);
  return own;
}

function weakensByItself(key: string, value: unknown, [section, ...rest]: KeyPath): boolean {
  if (section === 'clients') return rest.length === 1 && key === 'support' && value === 'predicted';
  return section === 'canaries' || rest.length > 2 || (rest.length === 2 && !key.endsWith('controls'));
}

/** The manifest's own items come first, so that a message about one finds its line. */
function joinLists(base: unknown, own: unknown, keys: KeyPath, loosened: KeyPath[]): unknown {
  if (!Array.isArray(base) || !Array.isArray(own)) return own ?? base;
  const idOf = (item: unknown) => valueAt(item, 'id') ?? item;
  const twinOf = (item: unknown) => base.find((one) => idOf(one) === idOf(item));
  return [
    ...own.map((item, index) => keepAll(twinOf(item), item, [...keys, index], loosened)),
    ...base.filter((one) => !own.some((item) => idOf(one) === idOf(item))),
  ];
}

/** The two may spell one client in two ways. */
function byClient(
  base: unknown,
  own: unknown,
  join: (theirs: unknown, ours: unknown, name: string) => unknown,
): unknown {
  if (!isRecord(base) || !isRecord(own)) return own ?? base;
  const idOf = (name: string) => findLoader(name)?.id ?? name;
  const theirs = new Map(Object.entries(base).map(([name, value]) => [idOf(name), value]));
  const ours = Object.entries(own).map(([name, value]) => [name, join(theirs.get(idOf(name)), value, name)]);
  for (const name of Object.keys(own)) theirs.delete(idOf(name));
  return Object.fromEntries([...ours, ...theirs]);
}

function joinPolicies(given: unknown, own: unknown, loosened: KeyPath[]): unknown {
  if (!isRecord(own)) return own ?? given;
  const base: Fields = { ...DEFAULT_POLICY, waive: {}, ...fieldsOf(given) };
  for (const [key, isHigherStricter] of Object.entries(LIMITS)) {
    const [theirs, ours] = [base[key], own[key]];
    if (typeof theirs === 'number' && typeof ours === 'number' && (isHigherStricter ? ours < theirs : ours > theirs))
      loosened.push(['policy', key]);
  }
  const budgets = fieldsOf(base.error_budgets);
  for (const [rule, budget] of Object.entries(fieldsOf(own.error_budgets)))
    if (Number(budget) > Number(budgets[rule] ?? budgets[rule.split('.')[0] ?? ''] ?? base.error_budget))
      loosened.push(['policy', 'error_budgets', rule]);
  if (base.allowlist && own.allowlist && own.allowlist !== base.allowlist) loosened.push(['policy', 'allowlist']);
  const joined = (key: string) =>
    isRecord(own[key] ?? {}) ? { ...fieldsOf(base[key]), ...fieldsOf(own[key]) } : own[key];
  const forbidden = own.forbid_waivers ?? [];
  return {
    ...fieldsOf(given),
    ...own,
    error_budgets: joined('error_budgets'),
    waive: joined('waive'),
    forbid_waivers: Array.isArray(forbidden) ? [...forbidden, ...stringsOf(base.forbid_waivers)] : forbidden,
  };
}

function defined(fields: Fields): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));
}
