import type { Format } from '../storage/format.js';
import { lineLocator } from '../text/lines.js';
import { comparePaths } from '../tree/paths.js';
import { compareSeverities, type Finding, type Severity } from './finding.js';
import { notCheckedRule } from './rules/not-checked.js';

/** At the root of the repository, unless another is named. */
export const BASELINE_FILE = '.briefed-baseline.json';

/** A finding that is known, and accepted for now. */
export interface BaselineEntry {
  fingerprint: string;
  rule: string;
  path: string;
  /** The finding is reported again if it becomes graver than this. */
  severity: Severity;
  /** For the reader of the file. It is not compared. */
  message?: string;
}

export interface Baseline {
  schema: 'briefed/baseline/v1';
  findings: BaselineEntry[];
}

export const BASELINE_FORMAT: Format<Baseline> = {
  id: 'briefed/baseline/v1',
  // An entry that is deleted by hand often leaves a comma behind.
  syntax: 'json5ish',
  remedy: 'mend it, or delete it and run briefed check --update-baseline',
};

/** Notes never fail a check, so they need no entry. `kept` are the entries that this run could not judge. */
export function createBaseline(findings: readonly Finding[], kept: readonly BaselineEntry[]): Baseline {
  const fresh = findings
    .filter(({ severity, rule }) => severity !== 'note' && rule !== notCheckedRule.id)
    .map(({ fingerprint, rule, path, severity, message }) => ({ fingerprint, rule, path, severity, message }));
  const isKept = acceptedBy(kept);
  const graver = fresh.filter((entry) => !isKept(entry));
  const entries = new Map([...kept, ...graver].map((entry) => [entry.fingerprint, entry]));
  const order = ({ path, rule, fingerprint }: BaselineEntry) => `${path}\0${rule}\0${fingerprint}`;
  return {
    schema: BASELINE_FORMAT.id,
    findings: [...entries.values()].sort((a, b) => comparePaths(order(a), order(b))),
  };
}

/** A test of whether the entries accept a finding. */
export function acceptedBy(
  entries: readonly BaselineEntry[],
): (finding: Pick<Finding, 'fingerprint' | 'rule' | 'severity' | 'at_worst'>) => boolean {
  const known = new Map(entries.map(({ fingerprint, severity }) => [fingerprint, severity]));
  return ({ fingerprint, rule, severity, at_worst = severity }) => {
    const accepted = rule === notCheckedRule.id ? undefined : known.get(fingerprint);
    return accepted !== undefined && compareSeverities(at_worst, accepted) <= 0;
  };
}

/** The entries that match no finding, each with its line in the file. */
export function findDeadEntries(
  entries: readonly BaselineEntry[],
  findings: readonly Finding[],
  text: string,
): (BaselineEntry & { line: number })[] {
  const alive = new Set(findings.map(({ fingerprint }) => fingerprint));
  const lineAt = lineLocator(text);
  return entries
    .filter(({ fingerprint }) => !alive.has(fingerprint))
    .map((entry) => ({ ...entry, line: lineAt(Math.max(0, text.indexOf(entry.fingerprint))) }));
}
