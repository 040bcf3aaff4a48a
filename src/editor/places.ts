// Paths and positions, as the protocol has them.
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { Position, Range } from 'vscode-languageserver';
import { lineLocator, lineStarts } from '../text/lines.js';
import { trueCase } from '../tree/disk.js';
import { basename, child, dirname, toNativePath, toViewPath } from '../tree/paths.js';

/** The view path behind a URI, with the links above it resolved. Null for anything but a local file. */
export function pathOf(uri: string): string | null {
  try {
    const path = toViewPath(fileURLToPath(uri));
    return child(trueCase(toNativePath(dirname(path))), basename(path));
  } catch {
    return null;
  }
}

export function uriOf(path: string): string {
  return pathToFileURL(toNativePath(path)).href;
}

function positionAt(text: string, index: number): Position {
  const line = lineLocator(text)(index) - 1;
  return { line, character: index - (index === 0 ? 0 : text.lastIndexOf('\n', index - 1) + 1) };
}

export function rangeOf(text: string, start: number, end: number): Range {
  return { start: positionAt(text, start), end: positionAt(text, end) };
}

/** The indexes between which a line lies, without its line end. `line` counts from 0. */
export function spanOfLine(text: string, line: number): [start: number, end: number] {
  const start = lineStarts(text)[line] ?? text.length;
  const end = text.indexOf('\n', start);
  return [start, end < 0 ? text.length : Math.max(start, end - Number(text[end - 1] === '\r'))];
}
