import { decodeUtf8 } from '../text/decode.js';
import { hashJson, sha256 } from '../text/hash.js';
import { invertRanges, totalLength } from '../text/ranges.js';
import { comparePaths, relative, resolve } from '../tree/paths.js';
import type { Workspace } from '../tree/workspace.js';
import { isTold } from './context.js';
import type { LedgerEntry } from './ledger.js';
import { type Briefing, type Hashes, isSent, type Source, type Status } from './types.js';

/** How many different verdicts on one file are kept for sharing. */
const MAX_SHARED = 8;

/** Adds the facts about a file to a verdict on it, and makes its paths relative. */
export function describeSource(workspace: Workspace, entry: LedgerEntry): Source {
  const { view, root, isLocal } = workspace;
  const { path, status, phase, reason, importedBy, scope, excluded, cause, ...particulars } = entry;
  const bytes = view.size(path);
  const realPath = view.isFile(path) ? view.realPath(path) : path;
  return {
    path: relative(root, path),
    real_path: relative(root, realPath),
    status,
    phase,
    reason,
    imported_by: importedBy === undefined ? null : relative(root, importedBy),
    scope: scope ?? null,
    bytes,
    included_bytes: isSent(entry) ? bytes - totalLength(excluded) : 0,
    excluded: isSent(entry) ? excluded : bytes > 0 ? [[0, bytes]] : [],
    local: isLocal(path) || isLocal(realPath),
    sha256: view.digest(path),
    ...(cause !== undefined && { cause: relative(root, cause) }),
    ...particulars,
  };
}

/** Describes equal verdicts once. A root rule gets the same one from every launch below it. */
export class SharedSources {
  readonly #known = new Map<string, [LedgerEntry, Source][]>();

  /** A loader may put the very same entry into many ledgers. */
  readonly #described = new WeakMap<LedgerEntry, Source>();

  constructor(private readonly workspace: Workspace) {}

  describe(entry: LedgerEntry): Source {
    let source = entry.status === 'listed' ? this.#described.get(entry) : undefined;
    if (!source) {
      const known = this.#known.get(entry.path) ?? [];
      source = known.findLast(([other]) => isSameVerdict(entry, other))?.[1];
      if (!source) {
        source = describeSource(this.workspace, entry);
        this.#known.set(entry.path, [...known.slice(-MAX_SHARED), [entry, source]]);
      }
      if (entry.status === 'listed') this.#described.set(entry, source);
    }
    // Whoever records this briefing's reads depends on the file. To know a rule's scope, the loader has read it.
    if (entry.reason !== 'awaits-scope') this.workspace.view.size(entry.path);
    return source;
  }
}

function isSameVerdict(a: LedgerEntry, b: LedgerEntry): boolean {
  return (
    a.reason === b.reason &&
    a.status === b.status &&
    a.phase === b.phase &&
    a.scope === b.scope &&
    a.importedBy === b.importedBy &&
    a.cause === b.cause &&
    a.setting === b.setting &&
    a.key === b.key &&
    a.limit === b.limit &&
    a.since === b.since &&
    a.order_group === b.order_group &&
    a.triggers?.join() === b.triggers?.join() &&
    a.excluded.join() === b.excluded.join()
  );
}

/** The bytes of a source that reach the language model. */
export function sentBytes({ view, root }: Workspace, source: Source): Uint8Array {
  const path = resolve(root, source.real_path);
  const parts = invertRanges(source.excluded, source.bytes).flatMap(
    ([start, end]) => view.readPart(path, end - start, start) ?? [],
  );
  return parts.length === 1 ? (parts[0] as Uint8Array) : Buffer.concat(parts);
}

/** The text of a source that reaches the language model, without the client's own framing. */
export function sentText(workspace: Workspace, source: Source): string {
  return decodeUtf8(sentBytes(workspace, source));
}

export function withHashes(workspace: Workspace, briefing: Omit<Briefing, 'hashes'>): Briefing {
  return { ...briefing, hashes: hashBriefing(workspace, briefing) };
}

function hashBriefing(
  workspace: Workspace,
  { sources, context = [], order, settings }: Omit<Briefing, 'hashes'>,
): Hashes {
  const told = sources.filter((source) => isSent(source) || source.status === 'listed');
  if (order === 'unspecified') told.sort((a, b) => comparePaths(a.phase + a.path, b.phase + b.path));
  const sent = told.filter(isSent);
  const offered = context.flatMap((item) => (isTold(item) ? `${item.phase} ${item.sha256}` : []));
  const effective = (source: Source) =>
    source.excluded.length === 0 ? source.sha256 : sha256(sentBytes(workspace, source));
  return {
    sources: hashJson([...new Set(sent.map((source) => source.sha256))].sort()),
    // Arrays of plain values are canonical JSON already.
    graph: sha256(
      JSON.stringify(
        told.map((source) => [
          source.path,
          source.real_path,
          isSent(source),
          source.phase,
          source.imported_by,
          source.scope,
        ]),
      ),
    ),
    settings: hashJson(Object.fromEntries(settings.map(({ name, value }) => [name, value]))),
    effective: hashJson(sent.map(effective)),
    ...(offered.length > 0 && { context: sha256(offered.sort().join()) }),
  };
}

/** The bytes of all the text that is sent. */
export function totalSent({ sources, context = [] }: Pick<Briefing, 'sources' | 'context'>): number {
  return [...sources, ...context].reduce((sum, { included_bytes }) => sum + included_bytes, 0);
}

/** True when more may be sent than the total counts. */
export function hasUnknown({
  sources,
  context = [],
}: {
  sources: readonly { status: Status }[];
  context?: readonly { status: Status }[];
}): boolean {
  return [...sources, ...context].some(({ status }) => status === 'unknown');
}
