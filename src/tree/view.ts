import { BriefedError } from '../errors.js';
import { once } from '../memo.js';
import { startSha256 } from '../text/hash.js';
import { basename, child, comparePaths, dirname } from './paths.js';
import { ReadSet } from './read-set.js';
import { DIRECTORY, type DirEntry, type Entry, type EntryKind, MISSING, type Store } from './store.js';

/** Linux gives up after as many links. */
export const MAX_LINKS = 40;
/** The largest file that is read whole. */
export const MAX_READ_BYTES: number = 256 * 1024 * 1024;
/** A file up to this size is read whole when any of it is asked for. */
const SMALL_BYTES = 64 * 1024;
const HASH_CHUNK_BYTES = 1024 * 1024;

/** What a path leads to once links are followed. A dangling link leads to `missing`. */
export interface Resolved {
  kind: Exclude<EntryKind, 'link'> | 'loop';
  realPath: string;
}

/** A read-only, cached look at a tree of files. Make a new view to see later changes. */
export class FileView {
  readonly #store: Store;
  readonly #entries = new Map<string, Entry>();
  readonly #resolved = new Map<string, Resolved>([['/', { kind: 'dir', realPath: '/' }]]);
  readonly #listings = new Map<string, readonly DirEntry[]>();
  readonly #contents = new Map<string, Uint8Array | null>();
  readonly #unreadable = new Set<string>();
  readonly #digests = new Map<string, string | null>();
  readonly #remembered = new Map<string, [unknown, ReadSet]>();
  #reads: ReadSet | undefined;

  constructor(store: Store) {
    this.#store = store;
  }

  /** Runs a task, and gives with its result all that it asked of this view. */
  record<Value>(task: () => Value): [Value, ReadSet] {
    const [outer, reads] = [this.#reads, new ReadSet()];
    this.#reads = reads;
    try {
      return [task(), reads];
    } finally {
      this.#reads = outer;
      outer?.parts.add(reads);
    }
  }

  /** Keeps a result that is worked out from this view. Each use of it counts as making its reads again. */
  remember<Value>(key: string, compute: () => Value): Value {
    const held = this.#remembered.get(key) ?? this.record(compute);
    this.#remembered.set(key, held);
    this.#reads?.parts.add(held[1]);
    return held[0] as Value;
  }

  /** Notes that the task at hand uses a list of all the files, which does not come through this view. */
  recordAllFiles(): void {
    if (this.#reads) this.#reads.listsAllFiles = true;
  }

  /** Follows every link in an absolute path. */
  resolve(path: string): Resolved {
    this.#reads?.looked.add(path);
    let found = this.#resolved.get(path);
    if (!found) {
      const dir = dirname(path);
      const from = this.resolve(dir);
      // Where no link leads here, the path itself is kept. A string that is built anew has to be hashed anew.
      found = this.#step(from, basename(path), { links: 0 }, from.realPath === dir && dir !== '/' ? path : undefined);
      this.#resolved.set(path, found);
    }
    return found;
  }

  realPath(path: string): string {
    return this.resolve(path).realPath;
  }

  isFile(path: string): boolean {
    return this.resolve(path).kind === 'file';
  }

  isDir(path: string): boolean {
    return this.resolve(path).kind === 'dir';
  }

  /** True when the path leads to something. False for a dangling link or a loop. */
  exists(path: string): boolean {
    const { kind } = this.resolve(path);
    return kind === 'file' || kind === 'dir' || kind === 'special';
  }

  /** The kind of the entry itself, where a link in the last part is not followed. */
  entryKind(path: string): EntryKind {
    this.#reads?.looked.add(path);
    const known = this.#entries.get(path);
    if (known) return known.kind;
    const dir = dirname(path);
    const parent = this.resolve(dir);
    if (parent.kind !== 'dir') return parent.kind === 'denied' ? 'denied' : 'missing';
    if (path === '/') return 'dir';
    return this.#entry(parent.realPath === dir ? path : child(parent.realPath, basename(path))).kind;
  }

  /** The text of a link, or null for anything else. */
  readLink(path: string): string | null {
    if (this.entryKind(path) !== 'link') return null;
    return this.#store.readLink(child(this.realPath(dirname(path)), basename(path)));
  }

  size(path: string): number {
    const { kind, realPath } = this.#open(path);
    return kind === 'file' ? this.#entry(realPath).size() : 0;
  }

  isExecutable(path: string): boolean {
    const { kind, realPath } = this.#open(path);
    return kind === 'file' && this.#entry(realPath).executable;
  }

  /** Sorted by name. Empty for anything but a directory that can be listed. */
  list(dir: string): readonly DirEntry[] {
    const { kind, realPath } = this.resolve(dir);
    if (kind !== 'dir') return [];
    this.#reads?.listed.add(realPath);
    let listing = this.#listings.get(realPath);
    if (!listing) {
      listing = this.scan(realPath).toSorted((a, b) => comparePaths(a.name, b.name));
      this.#listings.set(realPath, listing);
    }
    return listing;
  }

  /** A directory's entries in any order, not cached. `dir` must be a real path. For walks of the whole tree. */
  scan(dir: string): readonly DirEntry[] {
    this.#reads?.listed.add(dir);
    const entries = this.#store.list(dir);
    if (!entries) this.#unreadable.add(dir);
    return entries ?? [];
  }

  /** The directories that have so far refused to be listed or searched. They look empty, and need not be. */
  unreadableFolders(): string[] {
    return [...this.#unreadable].sort(comparePaths);
  }

  /** A regular file's bytes, or null for anything else and for a file that cannot be read. */
  read(path: string): Uint8Array | null {
    const { kind, realPath } = this.#open(path);
    if (kind !== 'file') return null;
    let bytes = this.#contents.get(realPath);
    if (bytes === undefined) {
      const size = this.size(path);
      if (size > MAX_READ_BYTES) {
        throw new BriefedError(
          'file-too-large',
          `${path} has ${size} bytes; briefed reads at most ${MAX_READ_BYTES} of one file`,
        );
      }
      bytes = this.#store.read(realPath, MAX_READ_BYTES, 0);
      this.#contents.set(realPath, bytes);
    }
    return bytes;
  }

  /** Like `read`, with no bytes in place of null. */
  bytes(path: string): Uint8Array {
    return this.read(path) ?? new Uint8Array();
  }

  /** At most `limit` bytes from `offset`. Of a large file nothing more is read, and nothing is cached. */
  readPart(path: string, limit: number, offset = 0): Uint8Array | null {
    const { kind, realPath } = this.#open(path);
    if (kind !== 'file') return null;
    const whole =
      this.#contents.get(realPath) ?? (this.#entry(realPath).size() <= SMALL_BYTES ? this.read(path) : undefined);
    if (whole === undefined) return this.#store.read(realPath, limit, offset);
    return whole && (offset === 0 && limit >= whole.length ? whole : whole.subarray(offset, offset + limit));
  }

  /** True for a regular file that can be opened. */
  isReadable(path: string): boolean {
    return (this.size(path) <= SMALL_BYTES ? this.read(path) : this.readPart(path, 0)) !== null;
  }

  /** The SHA-256 of a file of any size, in hex. */
  digest(path: string): string | null {
    const { realPath } = this.#open(path);
    let digest = this.#digests.get(realPath);
    if (digest === undefined) {
      digest = this.#hash(realPath);
      this.#digests.set(realPath, digest);
    }
    return digest;
  }

  #open(path: string): Resolved {
    this.#reads?.read.add(path);
    return this.resolve(path);
  }

  #hash(path: string): string | null {
    const hash = startSha256();
    for (let offset = 0; ; offset += HASH_CHUNK_BYTES) {
      const part = this.readPart(path, HASH_CHUNK_BYTES, offset);
      if (!part) return null;
      hash.update(part);
      if (part.length < HASH_CHUNK_BYTES) return hash.digest('hex');
    }
  }

  #entry(path: string): Entry {
    let entry = this.#entries.get(path);
    if (!entry) {
      entry = this.#store.entry(path);
      this.#entries.set(path, entry);
      if (entry.kind === 'denied') this.#unreadable.add(dirname(path));
    }
    return entry;
  }

  #step(from: Resolved, name: string, budget: { links: number }, joined = child(from.realPath, name)): Resolved {
    if (name === '' || name === '.') return from;
    const path = name === '..' ? dirname(from.realPath) : joined;
    if (from.kind !== 'dir') {
      return { kind: from.kind === 'loop' || from.kind === 'denied' ? from.kind : 'missing', realPath: path };
    }
    const { kind } = this.#entry(path);
    if (kind !== 'link') return { kind, realPath: path };
    if (++budget.links > MAX_LINKS) return { kind: 'loop', realPath: path };

    const target = this.#store.readLink(path);
    let reached: Resolved = target.startsWith('/') ? { kind: 'dir', realPath: '/' } : from;
    for (const part of target.split('/')) reached = this.#step(reached, part, budget);
    return reached.kind === 'loop' ? { kind: 'loop', realPath: path } : reached;
  }
}

/** The files of a view as a store, for another view to be laid over. */
export function storeOf(view: FileView): Store {
  return {
    entry(path) {
      const kind = view.entryKind(path);
      if (kind !== 'file') return kind === 'dir' ? DIRECTORY : { ...MISSING, kind };
      // To know the size of a file in git's objects is to read it.
      return { kind, executable: view.isExecutable(path), size: once(() => view.size(path)) };
    },
    list: (dir) => [...view.scan(dir)],
    readLink: (path) => view.readLink(path) ?? '',
    read: (path, limit, offset) => view.readPart(path, limit, offset),
  };
}
