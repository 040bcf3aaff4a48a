import type { ContextEntry } from '../../briefing/context.js';
import type { Ledger, LedgerEntry, Verdict } from '../../briefing/ledger.js';
import type { ContextState, Trigger } from '../../briefing/types.js';
import type { FileView } from '../../tree/view.js';
import type { ContextFile } from '../context-files.js';
import type { ClientFacts } from './facts.js';

/** One client's loader model. It is a pure function of a file view, and all its paths are absolute. */
export interface Loader extends ClientFacts {
  /** Records what is sent at launch. */
  launch(context: LoadContext, ledger: Ledger): Session;
}

export interface LoadContext {
  view: FileView;
  /** The launch directory, as a real path. */
  cwd: string;
  /** The file that will be touched. It is for a client that chooses at launch by the task, and has no `touch`. */
  target: string | null;
  trigger: Trigger;
  /** Every instruction-like file. It is for a client that searches the whole tree. */
  instructionFiles(): readonly string[];
  /** Null when the user's own files and settings do not count. */
  home: string | null;
  env: Readonly<Record<string, string | undefined>>;
  trusted: boolean;
  state: ContextState;
  /** The language model that the manifest pins. */
  model: string | null;
  /** Settings from the manifest, by their names in `Loader.settings`. They act as the user's own settings would. */
  declared: Readonly<Record<string, unknown>>;
  /** For a change whose first release is known: whether the version asked about has it. */
  since(version: string): boolean;
  /** For a change first seen in a measured version, its boundary unknown: whether the nearest measured one has it. */
  seenIn(version: string): boolean;
}

export interface Touch {
  path: string;
  trigger: Trigger;
  kind: 'file' | 'dir' | 'missing';
  /**
   * True for a made-up file, touched to learn what its directory brings. Its name means nothing, so the scoped rules
   * that are accounted for without a touch need not be tried on it.
   */
  isTrial?: boolean;
}

/** A client that has started. */
export interface Session {
  /**
   * Records what one touch adds. It is also run on forks of the ledger, with made-up files, to learn what is
   * conditional. So it must keep all that it changes in the ledger.
   */
  touch?(touch: Touch, ledger: Ledger): void;
  /** The names that a touch loads, where a setting chooses them. Their files count as instruction-like. */
  lazyNames?: readonly string[];
  /** Accounts for an instruction-like file that neither the launch nor any touch recorded. */
  whyNot(path: string): Verdict;
  /** Accounts for a skill or its like that nothing recorded, where its place does not say why. */
  whyNotOffered?(file: ContextFile): Verdict | null;
  /** What becomes of a text in a state other than `fresh`, or null when it stays. Absent where that is not measured. */
  afterwards?(entry: LedgerEntry | ContextEntry): Verdict | null;
}

/** What is asked about. Paths are absolute view paths. */
export interface Situation {
  cwd: string;
  target?: string | null;
  /** By default, `read`. */
  trigger?: Trigger;
  /** By default, true. */
  trusted?: boolean;
  /** By default, `fresh`. The state is reached after the target is touched. */
  state?: ContextState;
}

/** One version of one client, with the settings that the manifest declares for it. */
export interface ClientChoice {
  loader: Loader;
  version: string;
  declared?: Readonly<Record<string, unknown>>;
  /** The language model that the manifest pins. */
  model?: string | null;
}
