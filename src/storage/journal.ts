import type { Format } from './format.js';
import { findUnsafePath } from './paths.js';

export interface JournalStep {
  path: string;
  /** The kind and digest of what the path held. Null for nothing. */
  before: string | null;
  /** `mode` holds the permissions of a file that is renamed. */
  after: { kind: 'file' | 'link'; base64: string; executable: boolean; mode?: number } | null;
}

/** A change that has been decided but may not be complete. It is kept in git's folder. */
export interface Journal {
  schema: 'briefed/journal/v1';
  action: string;
  branch: string | null;
  steps: JournalStep[];
}

export const JOURNAL_FORMAT: Format<Journal> = {
  id: 'briefed/journal/v1',
  remedy: 'delete it to give up the change that it records',
  findFault: ({ steps }) => findUnsafePath(steps),
};
