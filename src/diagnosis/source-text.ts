import { perKey, perObject } from '../memo.js';
import { decodeText } from '../text/decode.js';
import { dirname, resolve } from '../tree/paths.js';
import type { Workspace } from '../tree/workspace.js';

/** Rules that read the text see this much of one file. */
export const MAX_DOCUMENT_BYTES: number = 1024 * 1024;
/** No bridge is longer. */
export const MAX_BRIDGE_BYTES = 2048;
const linesIn = perObject((workspace: Workspace) =>
  perKey((path: string) => readDocument(workspace, path).split(/\r?\n/)),
);

/** A file's lines, without their ends. */
export function linesOf(workspace: Workspace, path: string): readonly string[] {
  return linesIn(workspace)(path);
}

/** The start of one line. A line can hold thousands of faults, and each would search all of it. */
export function lineOf(workspace: Workspace, path: string, line: number): string {
  return linesOf(workspace, path)[line - 1]?.slice(0, 4000) ?? '';
}

/** The columns of some text on a line, for a fault. Empty when it is not there. */
export function spanOf(
  workspace: Workspace,
  path: string,
  line: number,
  text: string,
): { column?: number; endColumn?: number } {
  const index = lineOf(workspace, path, line).indexOf(text);
  return index < 0 ? {} : { column: index + 1, endColumn: index + 1 + text.length };
}

/** The lines that say something: no frontmatter, comment, heading or blank. */
export function substanceOf(workspace: Workspace, path: string): readonly { text: string; line: number }[] {
  return substanceIn(linesOf(workspace, path));
}

const substanceIn = perObject((lines: readonly string[]) => {
  const body = lines[0] === '---' ? lines.indexOf('---', 1) + 1 : 0;
  const found: { text: string; line: number }[] = [];
  let inComment = false;
  lines.forEach((row, index) => {
    const text = row.trim();
    const isComment = inComment || text.startsWith('<!--');
    inComment = isComment && !text.includes('-->');
    if (index >= body && !isComment && text !== '' && !/^#{1,6}\s/.test(text)) found.push({ text, line: index + 1 });
  });
  return found;
});

/** The name of a file, when that is all that another file holds. */
export function findBareName(workspace: Workspace, path: string): { text: string; line: number } | null {
  const { view } = workspace;
  if (!view.isFile(path) || view.size(path) > MAX_BRIDGE_BYTES) return null;
  const [only, second] = substanceOf(workspace, path);
  if (!only || second || !/^[^\s@`[]+$/.test(only.text)) return null;
  const target = resolve(dirname(view.realPath(path)), only.text);
  return view.isFile(target) && view.realPath(target) !== view.realPath(path) ? only : null;
}

/** A file's text as its author meant it. Empty for what cannot be read. */
export function readDocument({ view }: Workspace, path: string): string {
  if (view.size(path) <= MAX_DOCUMENT_BYTES) return decodeText(view.bytes(path));
  const text = decodeText(view.readPart(path, MAX_DOCUMENT_BYTES) ?? new Uint8Array());
  return text.slice(0, text.lastIndexOf('\n') + 1 || undefined);
}

const MAX_POINTER_LINES = 5;

/** True for a short file that only sends the reader to another instruction file, by import or in words. */
export function isPointer(workspace: Workspace, path: string): boolean {
  const { view, root } = workspace;
  if (view.size(path) > MAX_BRIDGE_BYTES) return false;
  const lines = substanceOf(workspace, path);
  if (lines.length > MAX_POINTER_LINES) return false;
  const names = lines.flatMap(
    ({ text }) => text.match(/[\w./-]{0,200}\b(?:AGENTS?|CLAUDE|GEMINI|instructions)\.md\b/g) ?? [],
  );
  const isAnother = (name: string) => {
    const target = [dirname(path), root].map((base) => resolve(base, name)).find((one) => view.isFile(one));
    return target !== undefined && view.realPath(target) !== view.realPath(path);
  };
  return names.some(isAnother);
}

/** True for a file that holds imports and nothing else. */
export function holdsOnlyImports(workspace: Workspace, path: string): boolean {
  return (
    workspace.view.size(path) <= MAX_BRIDGE_BYTES &&
    substanceOf(workspace, path).every(({ text }) => /^@\S+$/.test(text))
  );
}
