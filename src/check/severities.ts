import { BriefedError } from '../errors.js';
import { MANIFEST_FILE } from '../manifest/names.js';
import type { KeyPath, Manifest } from '../manifest/types.js';
import { matchAny } from '../project/patterns.js';
import { didYouMean } from '../text/suggest.js';
import { listOf } from '../text/words.js';
import { compareSeverities, type Severity } from './finding.js';
import { findRule, RULE_IDS } from './rules.js';

/** Gives a fault its severity, from the rule's own judgement and the manifest. `path` is relative to the root. */
export type Grader = (rule: string, path: string, judged: Severity) => Severity | 'off';

export function createGrader(manifest: Manifest | null): Grader {
  if (!manifest) return (_rule, _path, judged) => judged;
  const { rules, overrides } = manifest.check;
  requireKnownRules(manifest, rules, ['check', 'rules']);
  const layers = overrides.map((override, index) => {
    requireKnownRules(manifest, override.rules, ['check', 'overrides', index, 'rules']);
    return { applies: matchAny(override.paths), rules: override.rules };
  });
  return (rule, path, judged) => {
    const chosen = layers.findLast((layer) => layer.rules[rule] && layer.applies(path))?.rules[rule] ?? rules[rule];
    if (chosen === undefined || chosen === 'off') return chosen ?? judged;
    if (rule === 'contradiction') return 'note';
    // What a rule itself doubts is not made certain by asking for errors.
    return judged === 'note' && findRule(rule)?.severity !== 'note' ? 'note' : chosen;
  };
}

/** Each way in which the manifest makes the check milder, as a clause. */
export function listWeakened({ check: { rules, overrides, exclude } }: Manifest): string[] {
  const lowered = [{ rules, paths: [] }, ...overrides].flatMap((layer) =>
    Object.entries(layer.rules).flatMap(([id, chosen]) => {
      const isLower = chosen === 'off' || compareSeverities(chosen, findRule(id)?.severity ?? 'error') < 0;
      const where = layer.paths.length > 0 ? ` in ${listOf(layer.paths, 5)}` : '';
      return isLower ? `${id} is ${chosen === 'off' ? 'off' : `only a ${chosen}`}${where}` : [];
    }),
  );
  return [...lowered, ...(exclude.length > 0 ? [`nothing is checked in ${listOf(exclude, 5)}`] : [])];
}

function requireKnownRules(manifest: Manifest, rules: Record<string, unknown>, keys: KeyPath): void {
  const unknown = Object.keys(rules).find((id) => !findRule(id));
  if (unknown === undefined) return;
  const hint = didYouMean(unknown, RULE_IDS) || '; briefed check --explain lists the rules';
  throw new BriefedError(
    'bad-manifest',
    `${MANIFEST_FILE}:${manifest.lineOf(...keys, unknown)}: unknown rule "${unknown}"${hint}`,
  );
}
