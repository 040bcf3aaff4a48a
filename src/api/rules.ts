import type { Severity } from '../check/finding.js';
import { findRule, RULES } from '../check/rules.js';
import { BriefedError } from '../errors.js';
import { didYouMean } from '../text/suggest.js';

/** A rule's page. */
export interface RulePage {
  id: string;
  /** The gravest that it reports by default. */
  severity: Severity;
  fixable: boolean;
  summary: string;
  /** Markdown. */
  explanation: string;
}

export interface RulesResult {
  schema: 'briefed/rules/v1';
  rules: RulePage[];
}

/** The page of one rule, or of all. */
export function explainRules({ rule }: { rule?: string } = {}): RulesResult {
  const one = rule === undefined ? undefined : findRule(rule);
  if (rule !== undefined && !one) {
    const ids = RULES.map(({ id }) => id);
    throw new BriefedError(
      'unknown-rule',
      `unknown rule "${rule}"${didYouMean(rule, ids) || `; the rules are ${ids.join(', ')}`}`,
    );
  }
  const pages = (one ? [one] : RULES).map(({ id, severity, fixable = false, summary, explanation }) => ({
    id,
    severity,
    fixable,
    summary,
    explanation,
  }));
  return { schema: 'briefed/rules/v1', rules: pages };
}
