import type { Loader } from '../clients/model/loader.js';
import type { KeyPath, Manifest } from '../manifest/types.js';
import type { Launches } from '../project/launches.js';
import type { Project } from '../project/project.js';
import type { Scope } from '../project/scope.js';
import type { Blame, Fix, Severity } from './finding.js';
import type { FindingData, RuleData } from './finding-data.js';
import type { History } from './history.js';

/** Plain text in whole sentences. A function is given every client that shares the fault, and their names joined. */
export type Wording = string | ((who: string, loaders: readonly Loader[]) => string);

/**
 * What a rule reports. Every path in it, in its fix and in its blame is an absolute view path, but the sentences
 * name paths from the root. The engine turns faults into findings.
 */
export type Fault<Id extends string = string> = FaultFields &
  (Id extends keyof RuleData ? { data: RuleData[Id] } : { data?: FindingData });

interface FaultFields {
  /** By default, the rule's. */
  severity?: Severity;
  /** How grave it might be, were git not withholding something. */
  atWorst?: Severity;
  path: string;
  line: number;
  column?: number;
  endColumn?: number;
  /**
   * What is at fault in that file, such as the reference as it is written. Faults of one rule with the same path,
   * line and subject are one finding. It goes into the fingerprint, so it must hold no line number or size.
   */
  subject: string;
  /** What is wrong, and why. */
  message: Wording;
  remedy: Wording;
  /** Files other than `path` whose text the wording or the fix may hold. */
  alsoQuotes?: readonly string[];
  /** How bad it is, such as the bytes lost. A change that raises it has made the fault worse, and answers for it. */
  extent?: number;
  client?: string;
  /** The launch directory. */
  cwd?: string;
  fix?: Fix;
  blame?: Blame;
}

/** A text that agents are given. */
export interface Document {
  /** The real path. */
  path: string;
  /** The paths by which it is found: itself, or links to it. */
  names: readonly string[];
  /**
   * `import` is a file that is no instruction file by its name, but that a client in use loads. `skill-file` is a
   * page in a skill's folder that the skill names. An output style counts as a `command`.
   */
  kind: 'instructions' | 'import' | 'skill' | 'skill-file' | 'agent' | 'command';
  /** The folder of the skill that it belongs to. */
  skill?: string;
  /** True for a skill that nothing in the repository leads an agent to. It is made for other projects. */
  isShipped?: boolean;
  /** Decoded as its author meant it, without a BOM. Columns refer to this text. */
  text: string;
}

/** A commit or digest in the manifest that does not hold. Its texts are parts of a sentence. */
export interface FalseClaim {
  keys: KeyPath;
  message: string;
  remedy: string;
  /** False when it cannot be checked here, as in a shallow clone. */
  isCertain: boolean;
}

export type ClaimChecker = (root: string, manifest: Manifest | null, revision?: string) => Promise<FalseClaim[]>;

export interface RuleContext extends Project, Scope, Launches {
  falseClaims: readonly FalseClaim[];
  /** Each real file once, without vendored files, test data and what the manifest excludes. */
  documents: readonly Document[];
  /** Null outside git. */
  history: History | null;
}

export interface Rule<Id extends string = string> {
  id: Id;
  /** The gravest that it reports by default. */
  severity: Severity;
  /** A single line. The rest of the rule's page is its section of docs/reference/rules.md. */
  summary: string;
  fixable?: boolean;
  /** True when its wording names files and figures, and never quotes the file at fault. It is kept for a private file. */
  quotesNothing?: boolean;
  /** Absent from the rules about a whole run, which the engine applies after the others. */
  check?(context: RuleContext): Iterable<Fault<Id>>;
}
