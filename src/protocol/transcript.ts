import type { FileView } from '../tree/view.js';
import type { Frame } from './driver.js';
import type { RequestPart } from './exchange.js';

/** How to read the record that a client keeps of its own runs. A reader knows nothing of what the client should load. */
export interface TranscriptReader {
  id: string;
  /** The client's folder under the home directory, and the variable that moves it. */
  folder: { usual: string; movedBy: string; within?: string };
  /** The transcripts in that folder, of every repository. Those of sub-agents may be left out. */
  find(view: FileView, folder: string): string[];
  /** Gives the function that reads the records of one transcript, in their order. It passes over what it does not know. */
  open(transcript: {
    view: FileView;
    path: string;
    folder: string;
  }): (record: Record<string, unknown>) => TranscriptEvent[];
  /** True for a record that is no part of a run, such as a title. A transcript may hold nothing else. */
  isAside?(record: Record<string, unknown>): boolean;
  /** The lists that its transcripts hold whole. */
  lists: readonly ('skill' | 'agent')[];
}

/** Paths are as the client wrote them. `at` is the time, where the record has one. */
export type TranscriptEvent = { at?: unknown } & (
  | { kind: 'start'; cwd: unknown; version?: unknown; isSubagent?: boolean }
  /** The commit that is checked out, in full or by its first digits. */
  | { kind: 'commit'; commit: unknown }
  | { kind: 'model'; model: unknown }
  | ({ kind: 'told' } & Told)
  /** A file that was sent after a touch, and whose text is not recorded. */
  | { kind: 'named'; path: unknown }
  | { kind: 'call'; id: unknown; trigger: 'read' | 'write'; paths: readonly unknown[] }
  | { kind: 'result'; id: unknown; hasWorked: boolean }
);

/** Text that the language model was given: as it was sent, for the driver to take apart, or already in frames. */
export interface Told {
  /** `launch` holds all the instruction files of a start, `lists` only skills and their like, and `later` what a touch added. */
  role: 'launch' | 'lists' | 'later';
  parts?: RequestPart[];
  frames?: Frame[];
}
