import type { DifferenceKind } from '../briefing/compare.js';
import type { ContextItem } from '../briefing/context.js';
import type { Cut } from '../briefing/cut.js';
import type { Basis, Budget, Hashes, Phase, PortableSource } from '../briefing/types.js';
import type { Assumption } from '../predict/assumptions.js';
import type { Gap } from '../tree/gaps.js';

export interface DiffOptions {
  /** Only launches in this directory and below it are compared. By default, the current one. */
  dir?: string;
  /** The revision to compare with. */
  base?: string;
  /** The other revision. By default, the working tree as git would track it. */
  head?: string;
  /** Compare with the commit at which `base` and the other side parted. */
  mergeBase?: boolean;
  /** The client before, as `id@version`. By default, that of `to` at its pinned or newest measured version. */
  from?: string;
  /** The client after, likewise. A bare version is one of the same client. */
  to?: string;
  /** `id`, `id@version` or `all`. By default the manifest's clients, else those in use on either side. */
  client?: string | readonly string[];
}

export interface DiffSide {
  /** The revision as it was asked for. Null for the working tree. */
  revision: string | null;
  commit: string | null;
}

/** A source that differs for one client in one launch directory. */
export interface Change {
  client: string;
  cwd: string;
  /** The file that is read after the launch. */
  target: string | null;
  path: string;
  kind: DifferenceKind;
  /** `lazy` also stands for text that waits until some file is touched. */
  phase: Phase;
  /** The first byte of the file that a limit keeps back, on each side. */
  frontier: { before: number | null; after: number | null };
  /** An estimate. */
  token_change: number;
  /** An index in `effects`. */
  effect: number;
}

/** A source on one side, sent or not. */
export interface SourceState extends PortableSource {
  cut: Cut | null;
}

/** The changes that are alike in all but client and launch directory. */
export interface Effect {
  kind: DifferenceKind;
  path: string;
  phase: Phase;
  /** What happened to the file itself. */
  file: 'created' | 'deleted' | 'edited' | 'same';
  /** Null where the client does not meet the file. These describe the first launch in `where`. */
  before: SourceState | null;
  after: SourceState | null;
  /** Set for a skill, a sub-agent, a setting or a program, as each side has it, told or not. `before` and `after` are then null. */
  context?: { before: ContextItem | null; after: ContextItem | null };
  /** The file that took its text, as this client meets it. For a file that is still there, only if that text no longer arrives. */
  successor: SourceState | null;
  token_change: number;
  /** The headings that a limit now keeps back, and did not before. */
  lost_headings: string[];
  regained_headings: string[];
  /** The text that is sent, before against after, as unified hunks. Null when it is too large, or private. */
  patch: string | null;
  where: { client: string; directories: string[] }[];
}

export interface LaunchState {
  client: string;
  version: string;
  basis: Basis;
  hashes: Hashes;
  /** An estimate, for all the text that is sent. */
  tokens: number;
  budget: Budget | null;
}

/** A launch in which something differs. */
export interface LaunchDifference {
  client: string;
  cwd: string;
  target: string | null;
  /** Which of the hashes differ. None does when only text that waits for a touch has changed. */
  moved: (keyof Hashes)[];
  before: LaunchState;
  after: LaunchState;
  /** The loader's settings that differ. Null stands for a setting that one side lacks. */
  settings: { name: string; before: unknown; after: unknown }[];
}

export interface DiffResult {
  schema: 'briefed/diff/v1';
  /** The absolute path of the repository. */
  root: string;
  before: DiffSide;
  after: DiffSide;
  /** True when `before` has commits that `after` lacks, whose changes then show as undone. */
  diverged: boolean;
  /** Each pair that was compared, as `id@version`. */
  clients: { before: string; after: string }[];
  /** How many launch directories were compared. */
  directories: number;
  changes: Change[];
  /** Losses first. */
  effects: Effect[];
  launches: LaunchDifference[];
  /** False when the clone lacks one of the sides. Then nothing was compared. */
  compared: boolean;
  /** What git or the disk withheld. */
  incomplete: Gap[];
  /** The settings that exist only in the manifest, and on which a launch that differs depends. */
  assumptions: Assumption[];
}
