/** `special` is a FIFO, socket or device. `denied` means that the kind could not be learned. */
export type EntryKind = 'file' | 'dir' | 'link' | 'special' | 'missing' | 'denied';

export interface Entry {
  kind: EntryKind;
  /** In bytes. */
  size(): number;
  executable: boolean;
}

export interface DirEntry {
  name: string;
  kind: EntryKind;
}

/**
 * Where a view's files come from. Paths are absolute, hold no link above their last part, and match in
 * exact case. A store never follows a link and never blocks.
 */
export interface Store {
  entry(path: string): Entry;
  /** In any order. Null for a directory that may not be listed. */
  list(dir: string): DirEntry[] | null;
  readLink(path: string): string;
  /** At most `limit` bytes from `offset`, or null when the file cannot be read. */
  read(path: string, limit: number, offset: number): Uint8Array | null;
}

export const MISSING: Entry = { kind: 'missing', size: () => 0, executable: false };
export const DIRECTORY: Entry = { kind: 'dir', size: () => 0, executable: true };

/** The same store without the paths that `hidden` names. */
export function maskStore(store: Store, hidden: (path: string) => boolean): Store {
  return {
    entry: (path) => (hidden(path) ? MISSING : store.entry(path)),
    list: (dir) => store.list(dir)?.filter(({ name }) => !hidden(dir === '/' ? `/${name}` : `${dir}/${name}`)) ?? null,
    readLink: (path) => store.readLink(path),
    read: (path, limit, offset) => (hidden(path) ? null : store.read(path, limit, offset)),
  };
}
