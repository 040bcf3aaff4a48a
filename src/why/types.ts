import type { Reason } from '../briefing/reasons.js';
import type { Phase, Status } from '../briefing/types.js';

/** A place that holds the words. Its path has links resolved. */
export interface LineMatch {
  path: string;
  line: number;
  /** The last line, where the words are wrapped. */
  end_line: number;
  /** Those lines, cut short when they are long. Null in a private file. */
  text: string | null;
}

/** What becomes of one line, whatever becomes of the rest of its file. */
export interface LineVerdict {
  /** `truncated` means that a limit cuts the very words. */
  status: Status;
  /** `stripped` is frontmatter or a comment that the client leaves out of a file that it sends. */
  reason: Reason | 'stripped';
  /** When the line arrives. Null when it does not. */
  phase: Phase | null;
  /** When it arrives or why it does not, as a clause. */
  cause: string;
}

export interface LineAnswer extends LineVerdict {
  client: string;
  version: string;
  path: string;
  line: number;
  /** Null when the line arrives, when the same words arrive from another place, or when nothing can be done. */
  remedy: string | null;
  /** The launch directories in which the line has another status. */
  elsewhere: (LineVerdict & { directories: string[] })[];
}
