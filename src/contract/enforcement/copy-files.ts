import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { BriefedError } from '../../errors.js';
import { decodeUtf8 } from '../../text/decode.js';
import { diskStore } from '../../tree/disk.js';
import { dirname, isInside, resolve } from '../../tree/paths.js';
import { FileView } from '../../tree/view.js';

/** The files of a run's copy of the repository, by their paths from its root. */
export class CopyFiles {
  readonly #root: string;

  constructor(rootOnHost: string) {
    this.#root = new FileView(diskStore()).realPath(rootOnHost);
  }

  /** Null when no regular file is there. */
  read(path: string): string | null {
    const view = new FileView(diskStore());
    const onHost = this.#locate(path);
    const bytes = view.entryKind(onHost) === 'file' ? view.read(onHost) : null;
    return bytes && decodeUtf8(bytes);
  }

  /** Null removes the file and leaves its folder. */
  write(path: string, text: string | null): void {
    const onHost = this.#locate(path);
    mkdirSync(dirname(onHost), { recursive: true });
    rmSync(onHost, { force: true, recursive: true });
    if (text !== null) writeFileSync(onHost, text, { flag: 'wx', mode: text.startsWith('#!') ? 0o755 : 0o644 });
  }

  /** A link in the copy may lead to one of this machine's own folders. It is never followed there. */
  #locate(path: string): string {
    const onHost = resolve(this.#root, path);
    if (isInside(this.#root, new FileView(diskStore()).realPath(dirname(onHost))) && onHost !== this.#root)
      return onHost;
    throw new BriefedError('invalid-enforcement', `${path} does not lead to a file inside the repository`);
  }
}
