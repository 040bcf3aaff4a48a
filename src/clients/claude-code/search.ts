import { type Details, type Ledger, skipped, type Verdict } from '../../briefing/ledger.js';
import type { Reason } from '../../briefing/reasons.js';
import type { ImportEdge } from '../../briefing/types.js';
import { isInside } from '../../tree/paths.js';
import { type ImportReference, MAX_IMPORTS, tooManyImports } from '../model/imports.js';
import { obstacle } from '../model/parts.js';
import { documentOf, type MemoryFile } from './document.js';
import { findImports, hasTextName, MAX_HOPS } from './imports.js';
import type { LimitCut } from './limits.js';
import { type ClaudeRun, isInLaunchDir } from './run.js';

/** A larger file is dropped whole. */
export const MAX_FILE_BYTES: number = 4 * 1024 * 1024;
export const APPROVAL_SETTING = 'hasClaudeMdExternalIncludesApproved';

/** A file that the client has read. Whether it is sent is decided afterwards. */
export interface FoundFile {
  /** The path by which the client knows it. For a rule, links are resolved. */
  path: string;
  /** The path by which it was reached. */
  shown: string;
  /** The instruction file whose imports led here, or this file itself. */
  origin: string;
  reason: Reason;
  details: Details;
  document: MemoryFile;
  edges: ImportEdge[];
  /** The imports that exist and are refused. */
  refused: [path: string, Verdict][];
}

/** One pass of the client over instruction files. It reads no file twice. */
export class Search {
  readonly run: ClaudeRun;
  readonly ledger: Ledger;
  /** Whether imports and rule links may leave the launch directory. */
  readonly mayLeave: boolean;
  /** From each path that was met, links resolved or not, to the path under which it was read. */
  readonly seen: Map<string, string>;
  #followed = 0;

  constructor(run: ClaudeRun, ledger: Ledger, mayLeave: boolean, seen: Map<string, string> = new Map()) {
    this.run = run;
    this.ledger = ledger;
    this.mayLeave = mayLeave;
    this.seen = seen;
  }

  /** An instruction file and then its imports, depth first. Why it cannot be used goes in the ledger. */
  file(path: string, reason: Reason, shown: string = path): FoundFile[] {
    if (this.run.view.entryKind(path) === 'missing') return [];
    try {
      return this.#read(path, reason, shown);
    } catch (error) {
      // The lexer refuses Markdown that nests too deeply.
      if (!(error instanceof RangeError)) throw error;
      this.ledger.record(shown, { status: 'unknown', reason: 'beyond-limit' });
      return [];
    }
  }

  /** Marks a file that `readLeaf` has read as met. Returns false if it is refused, or was met before. */
  admitLeaf(path: string, shown: string): boolean {
    const refusal = this.#admit(path, path, shown, []);
    if (refusal && (refusal.reason !== 'duplicate' || refusal.cause !== shown)) this.ledger.record(shown, refusal);
    return !refusal;
  }

  #read(path: string, reason: Reason, shown: string): FoundFile[] {
    const opened = this.#open(path, shown, []);
    if (!('status' in opened)) return this.#follow({ path, shown, origin: path, reason, details: {} }, opened, []);
    if (opened.reason !== 'import-missing' && (opened.reason !== 'duplicate' || opened.cause !== shown))
      this.ledger.record(shown, opened);
    return [];
  }

  /** The verdict on a path that `claudeMdExcludes` matches, or null. An organisation's files cannot be excluded. */
  exclusion(path: string): Verdict | null {
    const { excludedBy, managedDir } = this.run.settings;
    const origin = excludedBy(path);
    if (origin === null || (managedDir !== null && isInside(managedDir, path))) return null;
    return skipped('excluded', { setting: 'claudeMdExcludes', ...(origin.startsWith('/') && { cause: origin }) });
  }

  #follow(
    file: Omit<FoundFile, 'document' | 'edges' | 'refused'>,
    document: MemoryFile,
    above: readonly string[],
  ): FoundFile[] {
    const { path, shown, origin, reason, details } = file;
    const self: FoundFile = { path, shown, origin, reason, details, document, edges: [], refused: [] };
    const stack = [...above, shown];
    const found = [self];
    for (const reference of findImports(this.run, document, this.run.view.realPath(path))) {
      if (++this.#followed > MAX_IMPORTS) throw tooManyImports(stack[0] as string);
      found.push(...this.#import(self, reference, stack));
    }
    return found;
  }

  #import(parent: FoundFile, reference: ImportReference, stack: readonly string[]): FoundFile[] {
    const { to } = reference;
    const details = { importedBy: parent.shown };
    const opened = this.#open(to, to, stack);
    const outcome = 'status' in opened ? opened.reason : 'imported';
    parent.edges.push({ from: parent.shown, ...reference, outcome, mangled: false });
    if (!('status' in opened))
      return this.#follow({ path: to, shown: to, origin: parent.origin, reason: 'imported', details }, opened, stack);
    if (outcome !== 'import-missing') parent.refused.push([to, { ...opened, ...details }]);
    return [];
  }

  /** `stack` runs from the instruction file to the importing one, and is empty for the instruction file itself. */
  #open(path: string, shown: string, stack: readonly string[]): MemoryFile | Verdict {
    const { view } = this.run;
    const problem = obstacle(view, path);
    if (problem === 'missing') return skipped('import-missing');
    const refusal = this.#admit(path, view.exists(path) ? view.realPath(path) : path, shown, stack);
    return refusal ?? (problem ? skipped(problem) : readMemoryFile(this.run, path));
  }

  /** Marks a file as met, unless it is refused or was met before. */
  #admit(path: string, realPath: string, shown: string, stack: readonly string[]): Verdict | null {
    const earlier = this.seen.get(path) ?? this.seen.get(realPath);
    if (earlier !== undefined)
      return skipped(stack.includes(earlier) ? 'import-cycle' : 'duplicate', { cause: earlier });
    const refusal =
      (stack.length > 0 ? this.#refuseImport(path, realPath, stack.length) : null) ??
      this.exclusion(path) ??
      this.#withhold(shown, stack[0] ?? shown);
    if (!refusal) this.seen.set(path, shown).set(realPath, shown);
    return refusal;
  }

  /** The user's and the organisation's files, and what they import, are never held back. */
  #withhold(path: string, origin: string): Verdict | null {
    const { behaviour, settings } = this.run;
    const verdict = behaviour.obeysReadRules ? settings.permissions.withhold(path, origin) : null;
    return verdict && [settings.configDir, settings.managedDir].some((dir) => dir && isInside(dir, origin))
      ? null
      : verdict;
  }

  #refuseImport(path: string, realPath: string, hops: number): Verdict | null {
    const { run } = this;
    const leaves = !isInLaunchDir(run, path) || (run.behaviour.resolvesImportLinks && !isInLaunchDir(run, realPath));
    if (leaves && !this.mayLeave) return skipped('import-outside', { cause: run.cwd, setting: APPROVAL_SETTING });
    return hops > MAX_HOPS ? skipped('import-depth', { limit: MAX_HOPS }) : null;
  }
}

function readMemoryFile({ view, behaviour }: ClaudeRun, path: string): MemoryFile | Verdict {
  if (view.size(path) > MAX_FILE_BYTES) return skipped('too-large', { limit: MAX_FILE_BYTES });
  if (!hasTextName(path)) return skipped('import-unsupported');
  const bytes = view.read(path);
  if (!bytes) return skipped('unreadable');
  const document = documentOf(bytes, behaviour);
  return document.content === '' ? skipped('empty') : document;
}

/** A real file that imports nothing reads the same in every launch. Null for any other. */
export function readLeaf(run: ClaudeRun, path: string): MemoryFile | null {
  try {
    const document = obstacle(run.view, path) ? null : readMemoryFile(run, path);
    return document && !('status' in document) && !run.view.read(path)?.includes(0x40) ? document : null;
  } catch (error) {
    if (error instanceof RangeError) return null;
    throw error;
  }
}

export function send(
  ledger: Ledger,
  { shown, reason, details, document }: FoundFile,
  cut: LimitCut | null = null,
): void {
  const { stripped } = document;
  ledger.send(shown, cut?.reason ?? reason, { ...details, stripped, ...(cut && { cutAt: cut.at, limit: cut.limit }) });
}

/** Records what became of a file's imports. */
export function noteImports(ledger: Ledger, { edges, refused }: FoundFile): void {
  ledger.imports.push(...edges);
  for (const [path, verdict] of refused) ledger.record(path, verdict);
}
