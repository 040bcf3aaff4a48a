import { decodeUtf8 } from '../text/decode.js';
import { hashJson, sha256 } from '../text/hash.js';
import { invertRanges, totalLength } from '../text/ranges.js';
import { comparePaths, relative, resolve } from '../tree/paths.js';
import type { Workspace } from '../tree/workspace.js';
import type { LedgerEntry } from './ledger.js';
import { type Briefing, type Hashes, isSent, type Source } from './types.js';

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

/** The bytes of a source that reach the model. */
export function sentBytes({ view, root }: Workspace, source: Source): Uint8Array {
  const path = resolve(root, source.real_path);
  const parts = invertRanges(source.excluded, source.bytes).flatMap(
    ([start, end]) => view.readPart(path, end - start, start) ?? [],
  );
  return parts.length === 1 ? (parts[0] as Uint8Array) : Buffer.concat(parts);
}

/** The text of a source that reaches the model, without the client's own framing. */
export function sentText(workspace: Workspace, source: Source): string {
  return decodeUtf8(sentBytes(workspace, source));
}

export function withHashes(workspace: Workspace, briefing: Omit<Briefing, 'hashes'>): Briefing {
  return { ...briefing, hashes: hashBriefing(workspace, briefing) };
}

function hashBriefing(workspace: Workspace, { sources, order, settings }: Omit<Briefing, 'hashes'>): Hashes {
  const told = sources.filter((source) => isSent(source) || source.status === 'listed');
  if (order === 'unspecified') told.sort((a, b) => comparePaths(a.phase + a.path, b.phase + b.path));
  const sent = told.filter(isSent);
  const effective = (source: Source) =>
    source.excluded.length === 0 ? source.sha256 : sha256(sentBytes(workspace, source));
  return {
    sources: hashJson([...new Set(sent.map((source) => source.sha256))].sort()),
    graph: hashJson(
      told.map((source) => [
        source.path,
        source.real_path,
        isSent(source),
        source.phase,
        source.imported_by,
        source.scope,
      ]),
    ),
    settings: hashJson(Object.fromEntries(settings.map(({ name, value }) => [name, value]))),
    effective: hashJson(sent.map(effective)),
  };
}
