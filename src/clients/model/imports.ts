import { type Ledger, type SendDetails, skipped, type Verdict } from '../../briefing/ledger.js';
import type { Reason } from '../../briefing/reasons.js';
import { BriefedError } from '../../errors.js';
import { resolve, toNativePath } from '../../tree/paths.js';
import type { LoadContext } from './loader.js';
import { obstacle } from './parts.js';

/** How many imports one briefing may follow. It stops files that import each other many times over. */
export const MAX_IMPORTS = 20_000;
/** How deep they may nest, for a client that sets no limit of its own. */
export const MAX_IMPORT_DEPTH = 500;

export interface ImportReference {
  /** The path as it is written, without the `@`. */
  written: string;
  line: number;
  /** Where it leads. */
  to: string;
}

/** One client's way of importing. */
export interface ImportRules {
  /** The imports of a file, in the order in which the client takes them. */
  find(path: string): readonly ImportReference[];
  /** Why the target is not sent, or null. `stack` runs from the instruction file to the importing one. */
  refuse(reference: ImportReference, stack: readonly string[]): Verdict | null;
  /** Whether a refusal for this reason puts an error message in place of the written text. */
  mangles?(reason: Reason): boolean;
  /** What is stripped from an imported file, and the like. */
  details?(path: string): SendDetails;
}

/** Sends what `path` imports, depth first, and records an edge for each reference. `path` itself is not sent. */
export function expandImports(path: string, rules: ImportRules, ledger: Ledger, above: readonly string[] = []): void {
  const stack = [...above, path];
  for (const reference of rules.find(path)) {
    if (ledger.imports.length >= MAX_IMPORTS || stack.length > MAX_IMPORT_DEPTH) {
      throw tooManyImports(stack[0] as string);
    }
    const refusal = rules.refuse(reference, stack);
    const outcome = refusal?.reason ?? 'imported';
    ledger.imports.push({
      from: path,
      ...reference,
      outcome,
      mangled: refusal !== null && (rules.mangles?.(outcome) ?? false),
    });
    if (refusal) {
      if (outcome !== 'import-missing') ledger.record(reference.to, { ...refusal, importedBy: path });
      continue;
    }
    ledger.send(reference.to, 'imported', { ...rules.details?.(reference.to), importedBy: path });
    expandImports(reference.to, rules, ledger, stack);
  }
}

/** `path` is the instruction file from which they start. */
export function tooManyImports(path: string): BriefedError {
  return new BriefedError(
    'too-many-imports',
    `${toNativePath(path)} leads to more than ${MAX_IMPORTS} imports or ${MAX_IMPORT_DEPTH} levels of them, which is the most that briefed follows`,
  );
}

/** The refusal of an import whose target cannot be read, or null. */
export function refuseUnusable({ view }: LoadContext, path: string): Verdict | null {
  const found = obstacle(view, path);
  return found && skipped(found === 'missing' ? 'import-missing' : found);
}

/** Resolves a path in which `~/` stands for the home directory. Without a home it leads to nothing. */
export function resolveWithHome({ home }: LoadContext, dir: string, written: string): string {
  return written.startsWith('~/') ? resolve(home ?? '/~', `./${written.slice(2)}`) : resolve(dir, written);
}
