// The files as a past run met them. A working tree may have differed from its commit, and has moved on since.
import { listContextFiles } from '../../clients/context-files.js';
import { listInstructionFiles } from '../../clients/inventory.js';
import { readText } from '../../clients/model/parts.js';
import { selectInstructions } from '../../lab/selection.js';
import type { StagedFiles } from '../../lab/stage.js';
import { perObject } from '../../memo.js';
import type { Frame } from '../../protocol/driver.js';
import { decodeText } from '../../text/decode.js';
import { fileNode, type IndexNode } from '../../tree/memory.js';
import { withNodes } from '../../tree/overlay.js';
import { isInside, relative, resolve } from '../../tree/paths.js';
import type { Workspace } from '../../tree/workspace.js';
import { align, skipSpace } from '../align.js';

/** The instruction files and definitions of a tree, by path from its root. */
const namesIn = perObject((tree: Workspace): string[] => {
  const { instructions, definitions } = selectInstructions(tree, []);
  const links = [...listInstructionFiles(tree), ...listContextFiles(tree).map(({ path }) => path)];
  const paths = [...instructions, ...links, ...[...definitions].map((path) => tree.view.realPath(path))];
  return [...new Set(paths)].flatMap((path) => (isInside(tree.root, path) ? relative(tree.root, path) : []));
});

/**
 * Each file is as the commit has it, unless today's text fits the record better. Where neither is what a frame says
 * that its file held, the recorded text stands for the file.
 */
export function restoreFiles(
  disk: Workspace,
  commit: Workspace,
  cwd: string,
  frames: readonly Frame[],
  recorded: string,
): StagedFiles {
  const nodes = new Map<string, IndexNode>();
  for (const name of namesIn(commit)) {
    const [now, then] = [resolve(disk.root, name), resolve(commit.root, name)];
    const target = commit.view.readLink(then);
    if (target !== null && disk.view.entryKind(now) === 'missing')
      nodes.set(now, { kind: 'link', target: () => target });
    if (commit.view.entryKind(then) !== 'file' || commit.view.digest(then) === disk.view.digest(now)) continue;
    const [old, present] = [
      countLines(readText(commit.view, then), recorded),
      countLines(readText(disk.view, now), recorded),
    ];
    const isTodays =
      disk.view.isFile(now) && present.found > 0 && (present.found - old.found || old.missed - present.missed) > 0;
    // Line ends that git converts are no edit.
    const isSame = readText(commit.view, then) === readText(disk.view, now).replaceAll('\r\n', '\n');
    if (!isTodays || isSame) nodes.set(now, fileNode(commit.view.bytes(then)));
  }
  const { view } = withNodes(disk, nodes);
  for (const { path, text, listed } of frames) {
    if (path === undefined || (view.isFile(path) && (listed || holds(view.bytes(path), text)))) continue;
    nodes.set(view.realPath(path), fileNode(Buffer.from(text)));
  }
  const workspace = withNodes(disk, nodes);
  const selection = selectInstructions(workspace, [cwd]);
  return { workspace, original: workspace, selection };
}

/** How many lines of a text are in the record, and how many are not. Of a key in frontmatter only the value is sent. */
function countLines(text: string, recorded: string): { found: number; missed: number } {
  const lines = text.split('\n').flatMap((line) => line.replace(/^[\w-]+: /, '').trim() || []);
  const found = lines.filter((line) => recorded.includes(line)).length;
  return { found, missed: lines.length - found };
}

/** Whether all of a recorded text comes from a file, which may have been cut. */
function holds(bytes: Uint8Array, text: string): boolean {
  const wire = Buffer.from(text);
  return [bytes, Buffer.from(decodeText(bytes))].some(
    (file) => skipSpace(wire, align(file, wire, 0).end) === wire.length,
  );
}
