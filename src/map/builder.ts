import { conceal } from '../briefing/conceal.js';
import { isProgram, isTold } from '../briefing/context.js';
import { describeCut } from '../briefing/cut.js';
import { type Briefing, type ImportEdge, isSent, type Source } from '../briefing/types.js';
import { isInstructionLike } from '../clients/names.js';
import { perKey, perObject } from '../memo.js';
import type { Probe } from '../probe/verdict.js';
import { asBuffer } from '../text/decode.js';
import type { Range } from '../text/ranges.js';
import { isInside, resolve } from '../tree/paths.js';
import { findPrivate } from '../tree/privacy.js';
import type { Workspace } from '../tree/workspace.js';
import type { MappedLaunch, MappedSource, RepositoryMap } from './types.js';

/** The most bytes that are kept of one file, and of all together. */
export const TEXT_LIMITS = { file: 256 * 1024, total: 16 * 1024 * 1024 } as const;

type Parts = Pick<RepositoryMap, 'launches' | 'sources' | 'context' | 'imports' | 'texts'>;

export type Adviser = (briefing: Briefing, source: Source) => string;

/** Collects launches, and keeps each verdict, import and text once. */
export class MapBuilder {
  readonly #parts: Parts = { launches: [], sources: [], context: [], imports: [], texts: [] };
  readonly #workspace: Workspace;
  readonly #indexes = new Map<string, number>();
  readonly #kept = new Map<string, Buffer>();
  readonly #addPredicted = perObject((source: Source) =>
    perKey((remedy: string) => this.#addSource(source, remedy, false, false)),
  );
  #room: number = TEXT_LIMITS.total;

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
  }

  /** A scoped rule that the briefing leaves out takes its imports with it. */
  addPrediction(client: number, briefing: Briefing, advise: Adviser): void {
    const present = new Set(briefing.sources.map(({ path }) => path));
    const kept = briefing.sources.filter((one) => isSent(one) || present.has(one.imported_by ?? one.path));
    const imports = briefing.imports.filter(({ from }) => present.has(from));
    this.#addLaunch(
      { ...briefing, imports },
      { client, measured: false, sources: kept.map((source) => this.#addPredicted(source)(advise(briefing, source))) },
    );
  }

  /** A request shows what was sent. Why a file was not is still the prediction's to say. */
  addProbe(client: number, { predicted, observed, differences }: Probe, advise: Adviser): void {
    const disputed = new Set(differences.map(({ path }) => path));
    const expected = predicted.sources.filter(isTold);
    const seen = observed.sources.filter(isTold).map((source): Source => {
      const twin =
        expected.find(({ path }) => path === source.path) ??
        expected.find(({ path, real_path }) => real_path === source.real_path || source.candidates?.includes(path));
      if (!twin || disputed.has(twin.path)) return source;
      return { ...twin, excluded: source.excluded, included_bytes: source.included_bytes };
    });
    const paths = new Set(seen.map(({ path }) => path));
    const unseen = predicted.sources
      .filter(({ path }) => !paths.has(path))
      .map(
        (source): Source =>
          isTold(source) || source.status === 'unknown' ? { ...source, status: 'skipped', included_bytes: 0 } : source,
      );
    const sources = [...seen.filter(isSent), ...seen.filter((source) => !isSent(source)), ...unseen].map((source) =>
      this.#addSource(
        source,
        disputed.has(source.path) ? '' : advise(predicted, source),
        source.status !== 'conditional',
        disputed.has(source.path),
      ),
    );
    const unsent = predicted.context?.filter((item) => !isTold(item) && !isProgram(item)) ?? [];
    this.#addLaunch(
      { ...predicted, context: [...(observed.context ?? []), ...unsent] },
      { client, measured: true, sources },
    );
  }

  /** A page is often published, so it keeps the text of a private file only for a user who asks. */
  finish(showPrivate: boolean): Parts {
    const { root } = this.#workspace;
    const { sources, context, texts } = this.#parts;
    const filesOf = ({ real_path, inputs = [] }: { real_path: string; inputs?: string[] }) => [real_path, ...inputs];
    const paths = [...sources, ...context].flatMap(filesOf).map((path) => resolve(root, path));
    const hidden = findPrivate(this.#workspace, paths);
    const isHidden = (path: string) => hidden.has(resolve(root, path));
    for (const source of sources) source.private = isHidden(source.real_path);
    if (showPrivate) return this.#parts;
    conceal(this.#workspace, this.#parts);
    for (const item of context) if (filesOf(item).some(isHidden)) item.text = undefined;
    return { ...this.#parts, texts: texts.filter(({ path }) => !isHidden(path)) };
  }

  #addLaunch(
    { cwd, context = [], imports, budget }: Briefing,
    launch: Pick<MappedLaunch, 'client' | 'measured' | 'sources'>,
  ): void {
    const edges = imports.map((edge) =>
      this.#intern<ImportEdge>(this.#parts.imports, JSON.stringify(edge), () => edge),
    );
    const items = context.map((item) => this.#intern(this.#parts.context, JSON.stringify(item), () => item));
    this.#parts.launches.push({ ...launch, cwd, context: items, imports: edges, budget });
  }

  #addSource(source: Source, remedy: string, measured: boolean, disputed: boolean): number {
    const { sha256: _, ...facts } = source;
    const key = JSON.stringify([facts, remedy, measured, disputed]);
    return this.#intern<MappedSource>(this.#parts.sources, key, () => {
      const bytes = this.#keepText(source);
      const unsent = source.excluded.map(([start, end]): Range => [indexOfByte(bytes, start), indexOfByte(bytes, end)]);
      return {
        ...facts,
        cut: describeCut(this.#workspace, source),
        remedy,
        unsent,
        measured,
        disputed,
        private: false,
      };
    });
  }

  #intern<Item>(items: Item[], key: string, make: () => Item): number {
    const index = this.#indexes.get(key) ?? items.push(make()) - 1;
    this.#indexes.set(key, index);
    return index;
  }

  /** What a client refuses to read, such as an import from outside the repository, must not reach a page either. */
  #keepText(source: Source): Buffer {
    const { view, root } = this.#workspace;
    const path = resolve(root, source.real_path);
    let bytes = this.#kept.get(path);
    if (bytes) return bytes;
    const isOwn = isInside(root, path) && (source.status === 'conditional' || isInstructionLike(path));
    if (!isSent(source) && !isOwn) return Buffer.alloc(0);
    bytes = asBuffer(view.readPart(path, Math.min(TEXT_LIMITS.file, this.#room)) ?? new Uint8Array());
    this.#room -= bytes.length;
    this.#kept.set(path, bytes);
    this.#parts.texts.push({ path: source.real_path, text: bytes.toString(), whole: bytes.length >= source.bytes });
    return bytes;
  }
}

/** An offset inside a character stands for the start of that character. */
function indexOfByte(bytes: Buffer, offset: number): number {
  let start = Math.min(offset, bytes.length);
  while (start > 0 && offset - start < 3 && ((bytes[start] ?? 0) & 0xc0) === 0x80) start--;
  return bytes.toString('utf8', 0, start).length;
}
