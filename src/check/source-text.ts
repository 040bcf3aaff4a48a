import { perKey, perObject } from '../memo.js';
import type { Workspace } from '../tree/workspace.js';
import { readDocument } from './documents.js';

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
