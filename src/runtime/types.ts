import type { Reason } from '../briefing/reasons.js';

/** One file whose text may go to the language model. */
export interface InstructionFile {
  /** With `/`. Relative to the root when it was discovered, and as the caller wrote it when it was named. */
  path: string;
  content: string;
  /** The size of the whole file. */
  bytes: number;
  /** How many of those bytes `content` holds. */
  included_bytes: number;
  /** The SHA-256 of the included bytes, in hex. */
  digest: string;
  truncated: boolean;
  /** The files that it is meant for, as globs from the root. Null for all. */
  scope: string | null;
  /** With `emulate`: the file that imports this one. */
  imported_by?: string;
}

export type SkipReason =
  /** No file is there. */
  | 'missing'
  /** The agent can write to the file, or to a link on the way to it. */
  | 'in-workspace'
  /** A link leads out of the root. */
  | 'outside-root'
  /** A link, an import or a setting leads into `.git/`, to a credentials file, or to an ignored file that is no document. */
  | 'private'
  /** The file passes `maxBytes`. */
  | 'too-large'
  /** The file passes what is left of `maxTotalBytes`. */
  | 'over-budget'
  /** `maxFiles` were already taken. */
  | 'too-many'
  /** The file lies more than `maxDepth` directories below the root. */
  | 'too-deep'
  /** The guard refused it. */
  | 'refused'
  /** An earlier one of `fileNames` is in the same directory. */
  | 'shadowed'
  /** The same file was taken under another path. */
  | 'duplicate'
  /** With `emulate`: the file that imports it was skipped. */
  | 'importer-skipped'
  | 'empty'
  /** A directory, FIFO, socket or device. */
  | 'not-a-file'
  | 'link-loop'
  | 'unreadable';

export interface SkippedFile {
  path: string;
  /** With `emulate`, it may also be one of the reasons that `briefed explain` gives. */
  reason: SkipReason | Reason;
  /** The reason as a phrase for people. */
  message: string;
}

export interface Instructions {
  /** In prompt order. */
  files: InstructionFile[];
  skipped: SkippedFile[];
  /** Covers the paths, text, scope and order of `files`. Equal digests render to the same text. */
  digest: string;
}

/** Returns why a text is refused. `null`, `undefined` or `false` lets it pass. If it throws, the text is refused. */
export type Guard = (content: string, file: { path: string }) => GuardAnswer | Promise<GuardAnswer>;
export type GuardAnswer = string | null | undefined | false;

/** What was loaded, with none of its text. */
export interface InstructionsRecord {
  digest: string;
  files: Omit<InstructionFile, 'content'>[];
  skipped: Omit<SkippedFile, 'message'>[];
}

export interface InstructionsLoadedEvent extends InstructionsRecord {
  type: 'instructions.loaded';
}

/** Sizes count the bytes on disk. `Infinity` lifts a limit. */
export interface LoadOptions {
  /** By default 20 for discovery, and 5 for named paths. */
  maxFiles?: number;
  /** For each file. By default 32,768. */
  maxBytes?: number;
  /** For all that one call reads. By default only the two limits above bound it. */
  maxTotalBytes?: number;
  /** How many directories below the root a file may lie. By default 32. A named path has no depth. */
  maxDepth?: number;
  /** What becomes of a file that passes a size limit. By default discovery truncates, and named paths skip. */
  oversize?: 'truncate' | 'skip';
  /** By default, `defaultGuard`. `false` lets every text pass. */
  guard?: Guard | false;
  /** Also take the files that are by default skipped as `private`. */
  followPrivate?: boolean;
  /** Called once for each load. */
  onEvent?: (event: InstructionsLoadedEvent) => void;
}

export interface DiscoverOptions extends LoadOptions {
  /** Where the chain starts. Like `cwd`, it is resolved from the process's working directory. */
  root: string;
  /** Where the agent works. By default, the root. */
  cwd?: string;
  /** A file or directory that the agent works on, resolved from `cwd`. It need not exist. */
  target?: string | null;
  /** In each directory, the first of these that holds text is taken. By default, `['AGENTS.md']`. */
  fileNames?: readonly string[];
  /** A client, as `id` or `id@version`, whose rules replace the search, the names and the default limits. */
  emulate?: string;
  /** With `emulate`: skip what that client would load from outside the root. */
  confine?: boolean;
}

export interface ReadOptions extends LoadOptions {
  /** Files, or directories that hold an AGENTS.md or agents.md, resolved from the process's working directory. */
  paths: readonly string[];
  /** A directory in which the agent can write. Nothing in it is used. */
  workspace?: string;
}
