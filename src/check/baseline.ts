import { BriefedError } from '../errors.js';
import { lineLocator } from '../text/lines.js';
import { isRecord, parseData, valueAt } from '../text/structured.js';
import { comparePaths } from '../tree/paths.js';
import { compareSeverities, type Finding, type Severity } from './finding.js';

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
  message: string;
}

export interface Baseline {
  schema: 'briefed/baseline/v1';
  findings: BaselineEntry[];
}

/** `name` is the file as the user knows it. */
export function parseBaseline(text: string, name: string): BaselineEntry[] {
  const parsed = parseData(text, 'json');
  const refuse = (place: string, cause: string) =>
    new BriefedError(
      'bad-baseline',
      `${place}: ${cause}; mend it, or delete it and run briefed check --update-baseline`,
    );
  if (!parsed.ok) throw refuse(`${name}:${parsed.line ?? 1}`, `not valid JSON (${parsed.message})`);
  const entries = valueAt(parsed.value, 'findings');
  if (valueAt(parsed.value, 'schema') !== 'briefed/baseline/v1' || !Array.isArray(entries)) {
    throw refuse(name, 'not a baseline of schema briefed/baseline/v1');
  }
  const broken = entries.findIndex((entry) => !isEntry(entry));
  if (broken >= 0) throw refuse(name, `entry ${broken + 1} needs a fingerprint, rule, path, severity and message`);
  return entries;
}

/** Notes never fail a check, so they need no entry. `kept` are the entries that this run could not judge. */
export function createBaseline(findings: readonly Finding[], kept: readonly BaselineEntry[]): Baseline {
  const fresh = findings
    .filter(({ severity }) => severity !== 'note')
    .map(({ fingerprint, rule, path, severity, message }) => ({ fingerprint, rule, path, severity, message }));
  const entries = new Map([...kept, ...fresh].map((entry) => [entry.fingerprint, entry]));
  const order = ({ path, rule, fingerprint }: BaselineEntry) => `${path}\0${rule}\0${fingerprint}`;
  return {
    schema: 'briefed/baseline/v1',
    findings: [...entries.values()].sort((a, b) => comparePaths(order(a), order(b))),
  };
}

/** A test of whether the entries accept a finding. */
export function acceptedBy(entries: readonly BaselineEntry[]): (finding: Finding) => boolean {
  const known = new Map(entries.map(({ fingerprint, severity }) => [fingerprint, severity]));
  return ({ fingerprint, severity }) => {
    const accepted = known.get(fingerprint);
    return accepted !== undefined && compareSeverities(severity, accepted) <= 0;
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

function isEntry(entry: unknown): entry is BaselineEntry {
  return (
    isRecord(entry) &&
    ['fingerprint', 'rule', 'path', 'message'].every((key) => typeof entry[key] === 'string') &&
    ['error', 'warning', 'note'].includes(entry.severity as string)
  );
}
