import type { DifferenceKind } from '../../briefing/compare.js';

/** What one client version was seen to do. Paths are those sent, sorted. */
export interface SurveyAnswers {
  /** With 17 instruction files of every known name in place. */
  all_names: string[];
  /** With AGENTS.md beside CLAUDE.md. */
  side_by_side: string[];
  /** Launched in `child`, with an AGENTS.md there and one at the root. */
  child_package: string[];
  /** With a CLAUDE.md above the git root, and an AGENTS.md in the repository. */
  above_root: string[];
  /** How often one file is sent when AGENTS.md, CLAUDE.md and the client's own name are all links to it. */
  link_copies: number;
  /** What becomes of the client's own file in a subdirectory, when a file beside it is read. */
  nested_file: 'at-launch' | 'after-read' | 'listed' | 'never';
  /** How many of a chain of 12 `@` imports are followed. */
  import_hops: number;
  /** How much of a 300,000-byte file is sent. */
  large_file_bytes: number;
  /** Whether a sub-agent of the default kind is sent the root file. `none`: the client offers no way to start one. */
  subagent: 'receives' | 'misses' | 'none';
  /** Of one skill in each of eight folders, the folders whose skill is offered. */
  skill_folders: string[];
  /** How many characters of a skill's description of 2,000 are sent. `none`: the client offers no skills. */
  skill_description: number | 'dropped' | 'none';
}

export type SurveyQuestion = keyof SurveyAnswers;

export const QUESTIONS: readonly SurveyQuestion[] = [
  'all_names',
  'side_by_side',
  'child_package',
  'above_root',
  'link_copies',
  'nested_file',
  'import_hops',
  'large_file_bytes',
  'subagent',
  'skill_folders',
  'skill_description',
];

export interface SurveyRow {
  client: string;
  title: string;
  version: string;
  /** Of the executable that ran. Null when it could not be installed. */
  sha256: string | null;
  /** For a client in a script language, whose executable may be a stub that never changes: a digest of all its code. */
  code_sha256: string | null;
  /** The day of the measurement, in UTC. */
  date: string;
  /** A question that could not be answered is absent. */
  answers: Partial<SurveyAnswers>;
  unknown: { question: SurveyQuestion; detail: string }[];
  /** Where the client did other than its loader model predicts, in the run that answers `questions`. */
  disagreements: { questions: SurveyQuestion[]; path: string; kind: DifferenceKind }[];
}

/** How a release differs from the one measured before it. */
export interface SurveyChange {
  client: string;
  /** Null for a client that was not measured before. */
  from: string | null;
  to: string;
  /** True when the version is the same and the executable is not. */
  rebuilt: boolean;
  /** Empty when nothing changed. */
  answers: { question: SurveyQuestion; before: SurveyAnswers[SurveyQuestion]; after: SurveyAnswers[SurveyQuestion] }[];
}

/** A client whose releases could not be listed, so that nothing is known of new ones. */
export interface UnlistedClient {
  client: string;
  detail: string;
}

export interface SurveyResult {
  schema: 'briefed/survey/v1';
  rows: SurveyRow[];
  /** For each row measured in this run that has a predecessor or is new. Empty when there is nothing to compare with. */
  changes: SurveyChange[];
  /** Absent when there is none. */
  unlisted?: UnlistedClient[];
}
