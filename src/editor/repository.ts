// One repository as an editor has it: the disk, with the unsaved texts laid over it.
import { checkClaims } from '../api/check.js';
import { type Inspected, inspectInput, openForCheck } from '../check/inspect.js';
import type { FalseClaim } from '../check/rule.js';
import { rewriteBytes } from '../diagnosis/remedy/edit-bytes.js';
import { readManifest, tryReadManifest } from '../manifest/read.js';
import type { Manifest, ManifestMistake } from '../manifest/types.js';
import { decodeText, stripBom } from '../text/decode.js';
import { type Content, withChanges } from '../tree/overlay.js';
import { isInside, relative, toNativePath } from '../tree/paths.js';
import type { Workspace } from '../tree/workspace.js';

export interface CheckedRepository extends Inspected {
  /** While the manifest has any, the last one without mistakes stays in force. */
  mistakes: readonly ManifestMistake[];
}

export class OpenRepository {
  readonly root: string;
  #disk: ReturnType<typeof openForCheck> | null;
  #last: CheckedRepository | null = null;
  #manifest: Manifest | null = null;
  #claims: FalseClaim[] | null = null;

  constructor(nativeDir: string) {
    this.#disk = openForCheck(nativeDir);
    this.root = this.#disk.workspace.root;
  }

  /** The files without the unsaved texts. */
  get saved(): Workspace {
    return this.#open().workspace;
  }

  /** To be called when the disk has changed. */
  forget(): void {
    this.#disk = this.#last = this.#claims = null;
  }

  /** `texts` are by view path. Only the launches that read a text which has changed are predicted again. */
  async check(texts: ReadonlyMap<string, string>): Promise<CheckedRepository> {
    const { workspace: saved, history } = this.#open();
    const workspace = withTexts(saved, texts);
    const parsed = await tryReadManifest(workspace);
    const mistakes = parsed?.manifest === null ? parsed.mistakes : [];
    if (mistakes.length === 0) this.#manifest = parsed?.manifest ?? (await readManifest(workspace));
    const manifest = this.#manifest;
    // The claims are about what is on the disk.
    this.#claims ??= await checkClaims(this.root, manifest);
    const earlier = this.#last?.launches;
    const input = { workspace, manifest, falseClaims: this.#claims, dir: this.root, history };
    const inspected = await inspectInput({ ...input, earlier }, {}, checkClaims);
    // Each snapshot would otherwise keep the one before it alive.
    const snapshot = { ...inspected, input: { ...input, earlier: inspected.launches }, mistakes };
    if (this.#disk?.workspace === saved) this.#last = snapshot;
    return snapshot;
  }

  #open(): ReturnType<typeof openForCheck> {
    this.#disk ??= openForCheck(toNativePath(this.root));
    return this.#disk;
  }
}

/** A text that equals its file is left out, so that the file's own bytes count. */
function withTexts(workspace: Workspace, texts: ReadonlyMap<string, string>): Workspace {
  const { view, root } = workspace;
  const changes = [...texts].flatMap(([name, typed]): [string, Content][] => {
    const [path, text] = [view.realPath(name), stripBom(typed)];
    if (!isInside(root, path) || view.isDir(path)) return [];
    if (view.isFile(path) && decodeText(view.bytes(path)) === text) return [];
    const bytes = rewriteBytes(view.bytes(path), text);
    return [[relative(root, path), { kind: 'file', bytes, executable: view.isExecutable(path) }]];
  });
  return changes.length === 0 ? workspace : withChanges(workspace, new Map(changes));
}
