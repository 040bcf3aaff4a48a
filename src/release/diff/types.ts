/**
 * Where to look for the cause. `resolver`: the files, imports, topology, settings or loader model. `client`: the
 * client itself loads or acts otherwise. `model`: the same text was loaded, and other calls followed.
 */
export type Cause = 'resolver' | 'client' | 'model';

export const SECTION_IDS = ['clients', 'roots', 'graph', 'frontier', 'contracts', 'events'] as const;
export type SectionId = (typeof SECTION_IDS)[number];

export interface ReleaseDifference {
  /** Null when it does not depend on the client. */
  client: string | null;
  /** The execution classes, or in `events` the cases, that show it. Empty when it does not depend on them. */
  cases: string[];
  /** For an effect of an upgrade: the launch directories that show it. */
  directories?: string[];
  /** What differs: a path, or a name such as `version` or `tool calls`. */
  subject: string;
  /** `added`, `removed`, `changed`, `reordered`, `retimed`, `rescoped`, `truncated` or `restored`. */
  kind: string;
  /** A short text for each side. Null where that side has nothing. */
  before: string | null;
  after: string | null;
  points_to: Cause;
  /** True for a difference in the canary fixture, whose files are not the repository's. */
  fixture?: boolean;
}

export interface ReleaseDiffSection {
  id: SectionId;
  /** False when one side has no trials, so that only what is declared or predicted could be compared. */
  complete: boolean;
  differences: ReleaseDifference[];
}
