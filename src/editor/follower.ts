// Keeps the diagnostics of one repository up to date.
import type { Connection, Diagnostic, TextDocuments } from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { isInstructionLike } from '../clients/names.js';
import { BriefedError, errorMessage } from '../errors.js';
import { MANIFEST_FILE } from '../manifest/names.js';
import { diskStore } from '../tree/disk.js';
import { child, isInside } from '../tree/paths.js';
import { FileView } from '../tree/view.js';
import type { Identify } from './actions.js';
import { listDiagnostics, refusal } from './diagnostics.js';
import { pathOf, uriOf } from './places.js';
import type { CheckedRepository, OpenRepository } from './repository.js';
import { mayMatter, watchDisk } from './watch.js';

/** In milliseconds. Keystrokes that are already on their way make one check, and so do the files of a checkout. */
const PAUSES = { edit: 10, disk: 200 } as const;

export interface Editor {
  connection: Connection;
  documents: TextDocuments<TextDocument>;
  /** True when the editor does not report changes on the disk. */
  watches: boolean;
}

export class Follower {
  readonly root: string;
  readonly #repository: OpenRepository;
  readonly #editor: Editor;
  /** By URI, what was last sent. */
  #published = new Map<string, string>();
  #latest: Promise<CheckedRepository | null> = Promise.resolve(null);
  #snapshot: CheckedRepository | null = null;
  #timer: NodeJS.Timeout | undefined;
  #hasDiskChanged = false;
  #stopWatching: (() => void) | undefined;
  /** The open files that were saved since the disk was read. */
  readonly #saved = new Set<string>();

  constructor(repository: OpenRepository, editor: Editor) {
    this.root = repository.root;
    this.#repository = repository;
    this.#editor = editor;
    this.noteEdit();
  }

  noteEdit(): void {
    this.#schedule(PAUSES.edit);
  }

  /** To save an open file changes nothing that has not been checked already. */
  noteChangeOnDisk(path: string): void {
    if (!mayMatter(this.#repository.saved, path)) return;
    const checked = this.#open().has(path) && this.#snapshot?.input.workspace.view.digest(path);
    if (checked && checked === new FileView(diskStore()).digest(path)) {
      this.#saved.add(path);
      return;
    }
    this.#hasDiskChanged = true;
    this.#schedule(PAUSES.disk);
  }

  noteClose(path: string): void {
    this.#hasDiskChanged ||= this.#saved.has(path);
    this.noteEdit();
  }

  /** Of the texts as they are now. Null when they cannot be checked. */
  current(): Promise<CheckedRepository | null> {
    if (this.#timer) {
      clearTimeout(this.#timer);
      this.#timer = undefined;
      this.#latest = this.#latest.then(() => this.#refresh());
    }
    return this.#latest;
  }

  stop(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#latest = this.#latest.then(() => {
      this.#stopWatching?.();
      this.#publish(new Map(), new Map());
      return null;
    });
  }

  readonly identify: Identify = (path) => {
    const { view } = this.#repository.saved;
    const open = this.#open();
    const document = open.get(path) ?? [...open].find(([name]) => view.realPath(name) === path)?.[1];
    return { uri: document?.uri ?? uriOf(path), version: document?.version ?? null };
  };

  #schedule(pause: number): void {
    this.#timer ??= setTimeout(() => this.current(), pause);
  }

  #open(): Map<string, TextDocument> {
    return new Map(
      this.#editor.documents.all().flatMap((document) => {
        const path = pathOf(document.uri);
        return path !== null && isInside(this.root, path) ? [[path, document] as const] : [];
      }),
    );
  }

  async #refresh(): Promise<CheckedRepository | null> {
    const open = this.#open();
    const versions = new Map([...open.values()].map(({ uri, version }) => [uri, version]));
    const byUri = new Map<string, Diagnostic[]>();
    try {
      this.#readDisk();
      this.#snapshot = await this.#repository.check(
        new Map([...open].map(([path, document]) => [path, document.getText()])),
      );
      const found = listDiagnostics(this.#snapshot);
      const { view } = this.#snapshot.input.workspace;
      for (const [path, diagnostics] of found) if (!open.has(path)) byUri.set(uriOf(path), diagnostics);
      // A file may be open by the name of a link to it.
      for (const [path, { uri }] of open)
        byUri.set(
          uri,
          [...new Set([path, view.realPath(path)])].flatMap((one) => found.get(one) ?? []),
        );
    } catch (error) {
      this.#snapshot = null;
      const [code, lead] =
        error instanceof BriefedError
          ? [error.code, 'Nothing is checked']
          : ['fault', 'A fault in briefed stopped the check'];
      const shown = [...open].flatMap(([path, { uri }]) => (isInstructionLike(path) ? uri : []));
      for (const uri of shown.length > 0 ? shown : [uriOf(child(this.root, MANIFEST_FILE))])
        byUri.set(uri, [refusal(`${lead}: ${errorMessage(error)}`, code)]);
    }
    this.#publish(byUri, versions);
    return this.#snapshot;
  }

  #readDisk(): void {
    if (this.#hasDiskChanged) {
      this.#repository.forget();
      this.#saved.clear();
    }
    if (this.#editor.watches && (this.#hasDiskChanged || !this.#stopWatching)) {
      const stopEarlier = this.#stopWatching;
      this.#stopWatching = watchDisk(this.#repository.saved, (path) => this.noteChangeOnDisk(path));
      stopEarlier?.();
    }
    this.#hasDiskChanged = false;
  }

  /** Sends what has changed, and the diagnostics of each new version of an open file. */
  #publish(byUri: ReadonlyMap<string, Diagnostic[]>, versions: ReadonlyMap<string, number>): void {
    const published = new Map<string, string>();
    for (const uri of new Set([...this.#published.keys(), ...byUri.keys()])) {
      const message = { uri, version: versions.get(uri), diagnostics: byUri.get(uri) ?? [] };
      const key = JSON.stringify(message);
      if (byUri.has(uri)) published.set(uri, key);
      if (this.#published.get(uri) !== key) this.#editor.connection.sendDiagnostics(message);
    }
    this.#published = published;
  }
}
