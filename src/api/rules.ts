import type { Severity } from '../check/finding.js';
import { findRule, RULE_IDS, RULES } from '../check/rules.js';
import { BriefedError } from '../errors.js';
import { didYouMean } from '../text/suggest.js';

/** The text of docs/reference/rules.md, which the build puts in. */
declare const RULES_MANUAL: string;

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

/** Returns the page of the rule of `check` that `rule` names, or else the pages of all rules. */
export function explainRules({ rule }: { rule?: string } = {}): RulesResult {
  const one = rule === undefined ? undefined : findRule(rule);
  if (rule !== undefined && !one)
    throw new BriefedError(
      'unknown-rule',
      `unknown rule "${rule}"${didYouMean(rule, RULE_IDS) || `; the rules are ${RULE_IDS.join(', ')}`}`,
    );
  const pages = (one ? [one] : RULES).map(({ id, severity, fixable = false, summary }) => ({
    id,
    severity,
    fixable,
    summary,
    explanation: new RegExp(`^## ${id}\\n\\n.*\\n\\n([^]*?)\\n+(?:## |(?![^]))`, 'm').exec(RULES_MANUAL)?.[1] ?? '',
  }));
  return { schema: 'briefed/rules/v1', rules: pages };
}
