import type { Range } from '../text/ranges.js';
import type { ContextItem } from './context.js';
import type { Reason } from './reasons.js';

/** How the agent touches the target: its read tool, `cat` in its shell, its write tool, or `@path` in the prompt. */
export type Trigger = 'read' | 'shell' | 'write' | 'mention';
export const TRIGGERS: readonly Trigger[] = ['read', 'shell', 'write', 'mention'];

/**
 * `conditional` would load after an action that the situation does not include. `listed` means that the language
 * language model is told the file's name but not its text.
 */
export type Status = 'loaded' | 'truncated' | 'conditional' | 'listed' | 'skipped' | 'unknown';

export const NEAREST_FIRST: readonly Status[] = ['loaded', 'truncated', 'conditional', 'listed', 'unknown', 'skipped'];

/** `lazy` text arrives once the target is touched. */
export type Phase = 'launch' | 'lazy';

/** Whose context it is: a new conversation's, one's after it was replaced by a summary, or the default sub-agent's. */
export type ContextState = 'fresh' | 'compacted' | 'subagent';
export const STATES: readonly ContextState[] = ['fresh', 'compacted', 'subagent'];

/** `extrapolated` applies the rules of the nearest measured version. `documented` was never run. */
export type Basis = 'measured' | 'extrapolated' | 'documented';

/** How a fact about an observed source is known. */
export type Evidence = 'tool_emitted' | 'artifact_extracted' | 'inferred' | 'missing';

/** The particulars of a reason. Each reason says which of them it uses. */
export interface Particulars {
  /** The path of the file or directory responsible. */
  cause?: string;
  /** A client setting, under the client's own name for it. */
  setting?: string;
  /** A frontmatter key. */
  key?: string;
  /** The client's limit that applies. */
  limit?: number;
  /** The first client version that behaves otherwise. */
  since?: string;
  /** The actions that would load a conditional source. */
  triggers?: Trigger[];
  /** Sources with the same value come in whatever order the disk lists them. */
  order_group?: string;
}

/** What is said of a source on every machine alike. */
export interface PortableSource extends Particulars {
  path: string;
  /** The path with links resolved. */
  real_path: string;
  status: Status;
  phase: Phase;
  reason: Reason;
  imported_by: string | null;
  /** The files that it applies to, as comma-separated globs. Null for everything. */
  scope: string | null;
  bytes: number;
  included_bytes: number;
  /** Byte ranges that are not sent: a cut tail, stripped frontmatter or comments. Trimmed white space is not listed. */
  excluded: Range[];
  /** Of the whole file. Null when it cannot be read. */
  sha256: string | null;
  /** On observed sources only. */
  path_evidence?: Evidence;
  /** On observed sources only. */
  bytes_evidence?: Evidence;
  /** On an observed source that the request does not name: every file that could have supplied the text. */
  candidates?: string[];
}

/** One file in a briefing. Paths use `/` and are relative to the root; a file above it starts with `../`. */
export interface Source extends PortableSource {
  /** Untracked, or outside the root: a colleague's clone would lack it. */
  local: boolean;
}

/** Something that the client takes for an import, whether or not it loads. */
export interface ImportEdge {
  from: string;
  line: number;
  /** The path as it is written, without the `@`. */
  written: string;
  /** Where it leads. */
  to: string;
  /** `imported`, or the reason why the target is not sent. */
  outcome: Reason;
  /** True when the client replaces the written text with an error message. */
  mangled: boolean;
}

/** A value that steers the loader. */
export interface Setting {
  /** The setting's name in the manifest. */
  name: string;
  value: unknown;
  /** The path of the file that set it, or `default`, `manifest` or `environment`. */
  origin: string;
}

/** A settings file that the client cannot use, or does not read in this situation. */
export interface SettingsProblem {
  path: string;
  /** `not-applied` is a key in a file that does not count for it, and `idle` one that does nothing anywhere. */
  kind: 'invalid' | 'unreadable' | 'not-applied' | 'idle';
  /** What the parser said, or the name of the setting concerned. */
  detail: string;
  line: number | null;
}

/** A cap in bytes that all sources share. */
export interface Budget {
  limit: number;
  used: number;
  setting: string | null;
}

/** No hash depends on where the checkout is. */
export interface Hashes {
  /** The raw bytes of the files that are sent. */
  sources: string;
  /** Which files are sent, in what order and phase, under what scope and through which imports. */
  graph: string;
  settings: string;
  /** The text that is sent. */
  effective: string;
  /** The text of the skills, sub-agents, commands and settings that is sent. Absent when there is none. */
  context?: string;
}

/** What one client version is told in one situation. */
export interface Briefing {
  client: string;
  version: string;
  basis: Basis;
  cwd: string;
  target: string | null;
  /** Null without a target. */
  trigger: Trigger | null;
  trusted: boolean;
  /** Absent for `fresh`. */
  state?: ContextState;
  /** The language model on whose context window the budgets rest. Absent when none does. */
  model?: string;
  /** With `unspecified`, compare the sources as a set. */
  order: 'defined' | 'unspecified';
  /** The directory that this client takes for the project's root. Null when it has none. */
  project_root: string | null;
  /** The sent files come first, in prompt order and once for each sending. The rest follow. */
  sources: Source[];
  /** All else that the repository tells the agent. Only a stored briefing that recorded none lacks it. */
  context?: ContextItem[];
  imports: ImportEdge[];
  settings: Setting[];
  problems: SettingsProblem[];
  budget: Budget | null;
  hashes: Hashes;
}

export function isSent(source: { status: Status }): boolean {
  return source.status === 'loaded' || source.status === 'truncated';
}
