// Reads git's objects. A partial clone lacks some, and they are never fetched.
import { createHash } from 'node:crypto';
import { BriefedError, orRefusal } from '../errors.js';
import { once } from '../memo.js';
import { type AskGit, EXECUTABLE_MODE, type GitEntry, git, LINK_MODE } from './git.js';
import type { IndexNode } from './memory.js';
import { resolve } from './paths.js';

const MAX_SCANNED_BYTES = 1024 * 1024;

/** Chooses, by relative path, the files to read in one call to git. The files that those import are read in the next. */
export type Prefetch = (path: string) => boolean;

/** The content of each named object, or null for one that is missing. In a partial clone, git may fail instead. */
export function readObjects(root: string, names: readonly string[], ask: AskGit = git): (Buffer | null)[] {
  if (names.length === 0) return [];
  const input = names.map((name) => `${name.replaceAll('\n', ' ')}\n`).join('');
  const output = ask(root, ['cat-file', '--batch'], input);
  let at = 0;
  return names.map(() => {
    const end = output.indexOf(10, at);
    const size = /^[0-9a-f]+ [a-z]+ (\d+)$/.exec(output.toString('latin1', at, end))?.[1];
    at = end + 1 + (size === undefined ? 0 : Number(size) + 1);
    return size === undefined ? null : output.subarray(end + 1, at - 1);
  });
}

/** Gives the files and links among `entries` as nodes. `ifMissing` answers for a blob that the clone lacks. */
export function blobNodes(
  root: string,
  entries: readonly GitEntry[],
  prefetch: Prefetch | undefined,
  ifMissing: (entry: GitEntry) => Buffer,
): (entry: GitEntry) => IndexNode {
  const blobs = new Map<string, Buffer | null>();
  let present: Set<string> | undefined;
  const load = (ids: readonly string[]): void => {
    const asked = [...new Set(ids)].filter((id) => present?.has(id) ?? true);
    const found = present ? readObjects(root, asked) : orRefusal(() => readObjects(root, asked));
    if (found instanceof BriefedError) {
      present = listPresent(root);
      load(ids);
    } else for (const [at, id] of asked.entries()) blobs.set(id, found[at] ?? null);
  };
  const byPath = once(() => new Map(entries.map((entry) => [`/${entry.path}`, entry])));
  let unscanned: readonly GitEntry[] = [];
  const loadEntries = (wanted: readonly GitEntry[]) => {
    unscanned = wanted;
    load(wanted.flatMap(({ id }) => (blobs.has(id) ? [] : id)));
  };
  /** What the last batch names after an `@`. */
  const listMentioned = () =>
    unscanned.flatMap(({ path, id }) =>
      [
        ...(blobs
          .get(id)
          ?.toString('utf8', 0, MAX_SCANNED_BYTES)
          .matchAll(/@([\w./-]*\w)/g) ?? []),
      ].flatMap(([, name]) => byPath().get(resolve(`/${path}`, `../${name}`)) ?? []),
    );
  const loadUsual = once(() => loadEntries(entries.filter(({ mode, path }) => mode === LINK_MODE || prefetch?.(path))));
  return (entry) => {
    const bytes = () => {
      loadUsual();
      if (!blobs.has(entry.id)) loadEntries([entry, ...listMentioned()]);
      return blobs.get(entry.id) ?? ifMissing(entry);
    };
    if (entry.mode === LINK_MODE) return { kind: 'link', target: () => bytes().toString() };
    return {
      kind: 'file',
      executable: entry.mode === EXECUTABLE_MODE,
      size: () => bytes().length,
      read: (_, limit, offset) => bytes().subarray(offset, offset + limit),
    };
  };
}

function listPresent(root: string): Set<string> {
  const args = ['cat-file', '--batch-all-objects', '--unordered', '--batch-check=%(objectname)'];
  return new Set(git(root, args).toString().split('\n'));
}

/** Whether git would give these very bytes that id. */
export function isBlob(bytes: Uint8Array, id: string): boolean {
  const hash = createHash(id.length === 64 ? 'sha256' : 'sha1');
  return hash.update(`blob ${bytes.length}\0`).update(bytes).digest('hex') === id;
}

/** The blob of that id, when it is these bytes as they are or with LF for CRLF. Otherwise null. */
export function asBlob(bytes: Uint8Array, id: string): Uint8Array | null {
  if (isBlob(bytes, id)) return bytes;
  if (!bytes.includes(13)) return null;
  const withLf = Buffer.from(Buffer.from(bytes).toString('latin1').replaceAll('\r\n', '\n'), 'latin1');
  return isBlob(withLf, id) ? withLf : null;
}
