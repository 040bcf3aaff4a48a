import type { ContextItem } from '../briefing/context.js';
import type { Cut } from '../briefing/cut.js';
import type { Basis, Budget, ImportEdge, Source } from '../briefing/types.js';
import type { Loader } from '../clients/model/loader.js';
import type { RunSummary } from '../contract/summary.js';
import type { Assumption } from '../predict/assumptions.js';
import type { Range } from '../text/ranges.js';

export interface MappedClient {
  client: string;
  version: string;
  basis: Basis;
  order: Loader['order'];
  imports: Loader['imports'];
}

/** A verdict on a file. Launches that reach the same verdict share it. */
export interface MappedSource extends Omit<Source, 'sha256'> {
  cut: Cut | null;
  /** What to do about it in this launch. Empty when there is nothing to suggest. */
  remedy: string;
  /** `excluded`, as indexes into the file's text. */
  unsent: Range[];
  /** True when a real client's request shows it. */
  measured: boolean;
  /** True when that request differs from the prediction. */
  disputed: boolean;
  /** True when git would not track its text. */
  private: boolean;
}

export interface MappedLaunch {
  cwd: string;
  /** An index into `clients`. */
  client: number;
  /** True when the real client was run, and its run can be trusted. */
  measured: boolean;
  /** Indexes into `sources`: those sent in prompt order, then the others. */
  sources: number[];
  /** Indexes into `context`. */
  context: number[];
  /** Indexes into `imports`. */
  imports: number[];
  budget: Budget | null;
}

/** Trials of the four contracts. */
export interface MappedEvidence {
  /** The release, or the folder, that they come from. */
  origin: string;
  summary: RunSummary;
}

/** The briefing of each client in each launch directory of a repository, with the texts behind them. */
export interface RepositoryMap {
  /** The absolute path of the repository. */
  root: string;
  /** The launch directory that was asked about. Only there is `target` touched. */
  cwd: string;
  target: string | null;
  trusted: boolean;
  clients: MappedClient[];
  /** How many instruction files the repository has. */
  files: number;
  launches: MappedLaunch[];
  sources: MappedSource[];
  /** Skills, sub-agents, settings and programs. One that is private, or that a probe shows, has no `text`. */
  context: ContextItem[];
  imports: ImportEdge[];
  /** By real path. A text that is not `whole` is the start of a long file. */
  texts: { path: string; text: string; whole: boolean }[];
  assumptions: Assumption[];
  evidence: MappedEvidence | null;
}
