// Maps the text of a request back to files and byte ranges. It sees the files and the request, and no prediction.

import type { ContextEntry } from '../briefing/context.js';
import type { Evidence } from '../briefing/types.js';
import { readText } from '../clients/model/parts.js';
import { governedDirectory, isInstructionLike } from '../clients/names.js';
import type { Selection } from '../lab/selection.js';
import type { StagedFiles } from '../lab/stage.js';
import type { Frame } from '../protocol/driver.js';
import type { ModelRequest } from '../protocol/exchange.js';
import { decodeText } from '../text/decode.js';
import { mergeRanges, type Range } from '../text/ranges.js';
import { dirname, isInside, resolve } from '../tree/paths.js';
import { type Alignment, align, alignLines, skipSpace } from './align.js';
import { Candidates, type Match } from './segments.js';
import { findUnframed } from './unframed.js';

/** One file found in a request. Paths are view paths. */
export interface TextMatch {
  path: string;
  /** Other files that would give the same text. */
  twins: string[];
  status: 'loaded' | 'truncated' | 'listed';
  excluded: Range[];
  importedBy?: string;
  lazy: boolean;
  pathEvidence: Evidence;
  bytesEvidence: Evidence;
}

export interface Attribution {
  /** In prompt order. */
  sightings: TextMatch[];
  /** Text that the client framed as instructions, and that no file accounts for. */
  unexplained: string[];
  /** The other texts of the repository that are in the request and that no driver found. */
  context: ContextEntry[];
}

export interface Whereabouts {
  cwd: string;
  /**
   * The file that the scripted language model touched or the prompt mentioned. Its text in the request is not a load.
   */
  target: string | null;
  /** The text that the scripted language model wrote into the target. A client may go on to load the target with it. */
  written: string | null;
  /** Turns a path that the client saw into a view path. */
  toView(path: string): string;
}

const candidatesOf = new WeakMap<Selection, Candidates>();

/** `added` are the texts in the request that are known to be no instruction files. */
export function attribute(
  stage: StagedFiles,
  where: Whereabouts,
  request: ModelRequest,
  frames: readonly Frame[],
  added: readonly string[],
): Attribution {
  const { workspace, selection } = stage;
  const { view, root } = workspace;
  const found: Attribution = { sightings: [], unexplained: [], context: [] };
  const accounted = [...added, ...(where.target === null ? [] : [readText(view, where.target)])];

  function visit(frame: Frame, parent: TextMatch | undefined): void {
    const wire = Buffer.from(frame.text);
    const lazy = frame.lazy ?? parent?.lazy ?? false;
    const paths = frame.path === undefined ? [] : locate(frame.path, parent);
    if (frame.listed) {
      const [path] = paths;
      if (path)
        found.sightings.push({
          path,
          twins: [],
          status: 'listed',
          excluded: [],
          lazy,
          pathEvidence: 'artifact_extracted',
          bytesEvidence: 'missing',
        });
      return;
    }
    const pending = [...(frame.imports ?? [])];
    const add = (matches: Match[], end: number, pathEvidence: Evidence) => {
      const sighting = { ...choose(matches), importedBy: parent?.path, lazy, pathEvidence };
      found.sightings.push(sighting);
      const isWithin = (inner: Frame) => Buffer.byteLength(frame.text.slice(0, inner.at ?? 0)) <= end;
      while (pending[0] && isWithin(pending[0])) visit(pending.shift() as Frame, sighting);
    };

    if (where.target !== null && frame.text.trim() === where.written?.trim()) {
      const alignment = {
        end: wire.length,
        complete: true,
        matched: true,
        stripped: [],
        cutAt: view.size(where.target),
        exact: false,
      };
      add([{ path: where.target, alignment }], wire.length, 'inferred');
      return;
    }
    const named = paths.flatMap((path) => {
      const alignment = alignNamed(view.bytes(path), wire);
      return alignment ? [{ path, alignment }] : [];
    });
    if (named[0]) {
      accounted.push(wire.toString('utf8', 0, named[0].alignment.end));
      if (named[0].alignment.matched)
        add(named, Number.POSITIVE_INFINITY, named.length > 1 ? 'inferred' : 'artifact_extracted');
    } else if (skipSpace(wire, 0) < wire.length) {
      const candidates = candidatesOf.get(selection) ?? new Candidates(view, selection.paths, selection.instructions);
      candidatesOf.set(selection, candidates);
      const { segments, unexplained } = candidates.findSegments(wire);
      accounted.push(frame.text);
      for (const segment of segments) add(segment.matches, segment.end, 'inferred');
      if (unexplained.length > 0) found.unexplained.push(unexplained.join('\n'));
    }
    for (const inner of pending) visit(inner, parent);
  }

  /** The files that a label can mean. An import's label is relative to its parent, which may itself be in doubt. */
  function locate(label: string, parent: TextMatch | undefined): string[] {
    if (label.startsWith('/')) return [where.toView(resolve('/', label))].filter((path) => view.isFile(path));
    const parents = parent ? [parent.path, ...parent.twins] : [];
    const dirs = parent ? [...parents, ...parents.map((path) => view.realPath(path))].map(dirname) : [where.cwd];
    const paths = dirs.map((dir) => resolve(dir, label)).filter((path) => view.isFile(path));
    return paths.filter(
      (path, index) => paths.findIndex((other) => view.realPath(other) === view.realPath(path)) === index,
    );
  }

  /** Of files that cannot be told apart, names the one that a reader would most expect. */
  function choose(matches: Match[]): Pick<TextMatch, 'path' | 'twins' | 'status' | 'excluded' | 'bytesEvidence'> {
    const rank = ({ path, alignment }: Match) =>
      Number(!alignment.complete) * 32 +
      Number(alignment.stripped.length > 0) * 16 +
      Number(!isInstructionLike(path)) * 8 +
      Number(![where.cwd, where.target ?? where.cwd].some((place) => isInside(governedDirectory(path, root), place))) *
        4 +
      Number(found.sightings.some((earlier) => view.realPath(earlier.path) === view.realPath(path))) * 2 +
      Number(view.realPath(path) !== path);
    const [best, ...others] = matches.toSorted((a, b) => rank(a) - rank(b) || a.path.length - b.path.length);
    const { path, alignment } = best as Match;
    return {
      path,
      twins: others.map((other) => other.path),
      status: alignment.complete ? 'loaded' : 'truncated',
      excluded: mergeRanges([...alignment.stripped, [alignment.cutAt, view.size(path)]]),
      bytesEvidence: alignment.exact ? 'artifact_extracted' : 'inferred',
    };
  }

  for (const frame of frames) visit(frame, undefined);
  const { files, context } = findUnframed(stage, request, accounted);
  for (const matches of files) {
    found.sightings.push({ ...choose(matches), lazy: false, pathEvidence: 'inferred', bytesEvidence: 'inferred' });
  }
  return { ...found, context };
}

/** Text after the whole of a named file is framing that the driver could not tell from it. */
function alignNamed(file: Uint8Array, wire: Buffer): Alignment | null {
  const alignment = align(file, wire, 0);
  const isAllExplained = skipSpace(wire, alignment.end) === wire.length;
  if (isAllExplained || (alignment.complete && alignment.matched)) return alignment;
  const transcoded = align(Buffer.from(decodeText(file)), wire, 0);
  if (transcoded.complete && transcoded.matched)
    return { ...transcoded, stripped: [], cutAt: file.length, exact: false };
  return alignLines(file, wire) ?? (alignment.complete ? alignment : null);
}
