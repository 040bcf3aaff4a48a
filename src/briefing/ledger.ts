import { isBlank } from '../text/decode.js';
import { invertRanges, mergeRanges, type Range } from '../text/ranges.js';
import type { FileView } from '../tree/view.js';
import type { ContextEntry } from './context.js';
import type { Reason } from './reasons.js';
import {
  type Budget,
  type ImportEdge,
  isSent,
  type Particulars,
  type Phase,
  type Setting,
  type SettingsProblem,
  type Status,
} from './types.js';

export interface Details extends Particulars {
  importedBy?: string;
  scope?: string;
}

export interface Verdict extends Details {
  status: Status;
  reason: Reason;
}

export interface SendDetails extends Details {
  /** Byte ranges that the client strips, such as frontmatter. */
  stripped?: readonly Range[];
  /** The first byte that is lost to a limit. */
  cutAt?: number;
}

export interface LedgerEntry extends Verdict {
  path: string;
  phase: Phase;
  excluded: Range[];
}

export type WaitingFilter = (status: Status, path: string) => boolean;

export function skipped(reason: Reason, details: Details = {}): Verdict {
  return { status: 'skipped', reason, ...details };
}

/** Where a loader writes down what it does with each file. All paths in it are absolute. */
export class Ledger {
  readonly entries: LedgerEntry[] = [];
  readonly context: ContextEntry[] = [];
  readonly imports: ImportEdge[] = [];
  readonly settings: Setting[] = [];
  readonly problems: SettingsProblem[] = [];
  budget: Budget | null = null;
  /** The language model that the client would ask for, where what it sends depends on that. */
  model: string | undefined;
  /** The directory that the client takes for the project's root. */
  projectRoot: string | null = null;
  /** Set when the client would send no request at all. Then nothing about any file is known. */
  failure: Verdict | null = null;

  /** False for a scoped rule that would only wait and that nobody asked about. A loader need not record it. */
  readonly wantsWaiting: WaitingFilter;

  readonly #view: FileView;
  readonly #parent: Ledger | undefined;
  readonly #sentAs = new Map<string, string>();

  constructor(view: FileView, wantsWaiting: WaitingFilter = () => true, parent?: Ledger) {
    this.wantsWaiting = wantsWaiting;
    this.#view = view;
    this.#parent = parent;
  }

  get phase(): Phase {
    return this.#parent ? 'lazy' : 'launch';
  }

  /** An empty ledger for a touch. It still knows what this one has sent. */
  fork(): Ledger {
    return new Ledger(this.#view, this.wantsWaiting, this);
  }

  /** The path under which this file, or a link to it, was first sent. */
  sentAs(path: string): string | undefined {
    return this.#parent?.sentAs(path) ?? this.#sentAs.get(this.#view.realPath(path));
  }

  /** Adds a file to the prompt, and returns true. A file with no text left to send is recorded as empty instead. */
  send(path: string, reason: Reason, { stripped = [], cutAt, ...details }: SendDetails = {}): boolean {
    const size = this.#view.size(path);
    const isCut = cutAt !== undefined && cutAt < size;
    const excluded = mergeRanges(isCut ? [...stripped, [cutAt, size]] : stripped);
    if (!invertRanges(excluded, size).some((range) => this.#holdsText(path, range))) {
      this.skip(path, isCut ? reason : 'empty', details);
      return false;
    }
    this.entries.push({
      path,
      status: isCut ? 'truncated' : 'loaded',
      reason,
      phase: this.phase,
      excluded,
      ...details,
    });
    if (this.sentAs(path) === undefined) this.#sentAs.set(this.#view.realPath(path), path);
    return true;
  }

  skip(path: string, reason: Reason, details: Details = {}): void {
    this.record(path, skipped(reason, details));
  }

  /** Records a file whose text is not sent. Of several verdicts on one path, the one nearest to loading is kept. */
  record(path: string, verdict: Verdict): void {
    if (isSent(verdict)) throw new Error('a file is added to the prompt with send()');
    this.entries.push({ path, phase: this.phase, excluded: [], ...verdict });
  }

  /** Records the value in force of a setting, and returns it. */
  setting<Value>(name: string, value: Value, origin: string): Value {
    this.settings.push({ name, value, origin });
    return value;
  }

  /** Records a settings file that the client cannot use, or a key in it that has no effect. */
  problem(path: string, kind: SettingsProblem['kind'], detail: string, line: number | null = null): void {
    this.problems.push({ path, kind, detail, line });
  }

  fail(reason: Reason, details: Details = {}): void {
    this.failure ??= { ...details, status: 'unknown', reason };
  }

  #holdsText(path: string, [start, end]: Range): boolean {
    const glance = 4096;
    const head = this.#view.readPart(path, Math.min(end - start, glance), start);
    if (!head || !isBlank(head)) return head !== null;
    return end - start > glance && !isBlank(this.#view.read(path)?.subarray(start, end) ?? head);
  }
}
