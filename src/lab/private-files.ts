// What a client's copy holds of the private files, and what a record of its run may repeat.

import { contextFolderOf } from '../clients/context-files.js';
import { isInstructionLike, isSettingsLike } from '../clients/names.js';
import { fileNode } from '../tree/memory.js';
import { withNodes } from '../tree/overlay.js';
import { basename, dirname, resolve } from '../tree/paths.js';
import { findPrivate } from '../tree/privacy.js';
import type { Workspace } from '../tree/workspace.js';
import { createScrubber, listPieces } from './scrub.js';
import type { Selection } from './selection.js';
import { asGitComments, makeStandIn } from './stand-in.js';

export interface FilesToCopy {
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
): FilesToCopy {
  const { view } = workspace;
  const paths = [...selection.paths];
  // A worktree's `.git` is a file that only says where the repository is.
  const files = paths.filter((path) => view.entryKind(path) === 'file' && basename(path) !== '.git');
  const hidden = [...findPrivate(workspace, files)];
  const realPaths = (list: readonly string[]) => new Set(list.map((path) => view.realPath(path)));
  const [configuration, touched] = [realPaths([...paths.filter(isSettingsLike), ...kept]), realPaths(needed)];
  const definitions = realPaths([...selection.definitions].filter(contextFolderOf));
  const isRead = (path: string) => isInstructionLike(path) || configuration.has(path) || definitions.has(path);

  const standIns = hidden.flatMap((path) => {
    // Nothing leads a client to any other file, so its length does not matter.
    const bytes = selection.instructions.has(path) || touched.has(path) ? view.read(path) : new Uint8Array();
    if (isRead(path) || !bytes) return [];
    const standIn = makeStandIn(bytes, (written) => view.isFile(resolve(dirname(path), written)));
    return [
      [path, fileNode(path.includes('/.git/') ? asGitComments(standIn) : standIn, view.isExecutable(path))] as const,
    ];
  });
  const pieces = hidden.filter(isRead).flatMap((path) => listPieces(view, path, configuration.has(path)));
  return {
    workspace: standIns.length === 0 ? workspace : withNodes(workspace, new Map(standIns)),
    scrub: createScrubber(pieces),
  };
}
