import * as z from 'zod/mini';
import { isSafePath } from './paths.js';
import { type Reader, reader } from './reader.js';

export const JOURNAL_SCHEMA = 'briefed/journal/v1';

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

const content = z.object({
  kind: z.enum(['file', 'link']),
  base64: z.string(),
  executable: z.boolean(),
  mode: z.optional(z.int()),
});

export const parseJournal: Reader<Journal> = reader(
  JOURNAL_SCHEMA,
  z.object({
    action: z.string(),
    branch: z.nullable(z.string()),
    steps: z.array(
      z.object({
        path: z.string().check(z.refine(isSafePath, 'lies outside the working tree')),
        before: z.nullable(z.string()),
        after: z.nullable(content),
      }),
    ),
  }),
);
