import type { Edit } from '../diagnosis/remedy/edits.js';
import type { FindingData } from './finding-data.js';

/** Only an `error` fails the check. A `note` is hidden from people unless they ask for it. */
export type Severity = 'error' | 'warning' | 'note';

export interface Fix {
  /** In the imperative, such as `Rename agents.md to AGENTS.md`. */
  description: string;
  edits: Edit[];
}

/** The move or removal that broke a reference. */
export interface Blame {
  /** Null when the change is not committed yet. */
  commit: string | null;
  from: string;
  /** Null for a removal. */
  to: string | null;
}

/** Paths use `/` and are relative to the root. Lines and columns count from 1, columns in UTF-16 code units. */
export interface Finding {
  rule: string;
  severity: Severity;
  /** Set when the fault could not be judged: with what git withheld, it might be this grave. */
  at_worst?: Severity;
  path: string;
  line: number;
  column: number | null;
  /** The first column past the text at fault. */
  end_column: number | null;
  /** The rule's arguments. Null when it has none, or when they would quote a private file. */
  data: FindingData | null;
  /** What is wrong, and its cause. */
  message: string;
  remedy: string;
  /** The clients affected. Empty when the fault does not depend on the client. */
  clients: string[];
  /** The launch directories affected. Empty when the fault does not depend on the directory. */
  directories: string[];
  /** The text of the line, cut short when it is long. Null in a private file. */
  excerpt: string | null;
  /** What `--fix` would do. */
  fix: Fix | null;
  blame: Blame | null;
  /** A fingerprint stays the same when lines move, and on every machine. */
  fingerprint: string;
}

/** A repair that `fix` made, would make, or holds back. */
export interface Repair {
  status: 'applied' | 'planned' | 'refused';
  rule: string;
  path: string;
  line: number;
  description: string;
  /** Why it was refused. */
  reason: string | null;
}

const RANKS: Record<Severity, number> = { note: 0, warning: 1, error: 2 };

/** Positive when `a` is the graver. */
export function compareSeverities(a: Severity, b: Severity): number {
  return RANKS[a] - RANKS[b];
}
