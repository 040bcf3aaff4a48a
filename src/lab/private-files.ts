// What a client's copy holds of the private files, and what a record of its run may repeat.
import { isInstructionLike, isSettingsLike } from '../briefing/names.js';
import { decodeText } from '../text/decode.js';
import { fileNode } from '../tree/memory.js';
import { withNodes } from '../tree/overlay.js';
import { basename, dirname, resolve } from '../tree/paths.js';
import { findPrivate } from '../tree/privacy.js';
import type { Workspace } from '../tree/workspace.js';
import type { Selection } from './selection.js';
import { asGitComments, makeStandIn } from './stand-in.js';

const MASK = '[private]';
/** A shorter piece, such as a brace or a word, would mask ordinary text. */
const MIN_PIECE_LENGTH = 8;

export interface StagedFiles {
  /** The workspace with a stand-in for each private file that a client does not need to read. */
  workspace: Workspace;
  /** Masks the lines of the private files that it does need: personal instructions and settings. */
  scrub(text: string): string;
}

/** `needed` are paths that a run touches, and `kept` those whose text it cannot do without. */
export function stageFiles(
  workspace: Workspace,
  selection: Selection,
  { needed = [], kept = [] }: { needed?: readonly string[]; kept?: readonly string[] },
): StagedFiles {
  const { view } = workspace;
  const paths = [...selection.paths];
  // A worktree's `.git` is a file that only says where the repository is.
  const files = paths.filter((path) => view.entryKind(path) === 'file' && basename(path) !== '.git');
  const hidden = [...findPrivate(workspace, files)];
  const realPaths = (list: readonly string[]) => new Set(list.map((path) => view.realPath(path)));
  const [configuration, touched] = [realPaths([...paths.filter(isSettingsLike), ...kept]), realPaths(needed)];
  const isRead = (path: string) => isInstructionLike(path) || configuration.has(path);

  const standIns = hidden.flatMap((path) => {
    // Nothing leads a client to any other file, so its length does not matter.
    const bytes = selection.instructions.has(path) || touched.has(path) ? view.read(path) : new Uint8Array();
    if (isRead(path) || !bytes) return [];
    const standIn = makeStandIn(bytes, (written) => view.isFile(resolve(dirname(path), written)));
    return [
      [path, fileNode(path.includes('/.git/') ? asGitComments(standIn) : standIn, view.isExecutable(path))] as const,
    ];
  });
  const pieces = hidden.filter(isRead).flatMap((path) => {
    const text = decodeText(view.read(path) ?? new Uint8Array());
    const values = configuration.has(path) ? (text.match(/(?<=[:=[,]\s*["'])[^"'\n]+(?=["'](?!\s*:))/g) ?? []) : [];
    // A client may put an imported text in the place of its `@path`.
    return [...text.split(/[\r\n]|(?<!\S)@\S+/), ...values];
  });
  return {
    workspace: standIns.length === 0 ? workspace : withNodes(workspace, new Map(standIns)),
    scrub: createScrubber(pieces),
  };
}

function createScrubber(pieces: readonly string[]): (text: string) => string {
  const inJson = (text: string) => JSON.stringify(text).slice(1, -1);
  const escapeUnits = (pattern: RegExp) => (text: string) =>
    text.replace(pattern, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
  const spellings = pieces
    .map((piece) => piece.trim())
    .filter((piece) => piece.length >= MIN_PIECE_LENGTH)
    // Go escapes the characters of HTML in JSON, and Python all but ASCII.
    .flatMap((piece) => [
      piece,
      ...[String, escapeUnits(/[<>&]/g), escapeUnits(/[\u0080-\uFFFF]/g)].map((spell) => spell(inJson(piece))),
    ])
    .flatMap((spelling) => [spelling, inJson(spelling)]);
  const longestFirst = [...new Set(spellings)].sort((a, b) => b.length - a.length);
  return (text) => longestFirst.reduce((rest, spelling) => rest.replaceAll(spelling, MASK), text);
}

/** Scrubs the files of a trial, each of which is a raw text or a record. */
export function scrubFiles(
  files: Readonly<Record<string, unknown>>,
  scrub: (text: string) => string,
): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(files).map(([name, value]) => [
      name,
      typeof value === 'string' ? scrub(value) : scrubRecord(value, scrub),
    ]),
  );
}

/** Scrubs a record's prose. An id, a status or a path has no space in it, and must keep its meaning. */
export function scrubRecord<Value>(record: Value, scrub: (text: string) => string): Value {
  return JSON.parse(JSON.stringify(record), (_, value) =>
    typeof value === 'string' && /\s/.test(value) ? scrub(value) : value,
  );
}
