import type { Frame, FrameContext } from '../../protocol/driver.js';
import { dirname, resolve } from '../../tree/paths.js';

const HEADER = /^--- (Context|Rule) from: (.+) ---$/gm;
const FLAT_HEADER = /^--- File: (.+) ---$/gm;
const COMMENT =
  /<!-- (?:Imported from: (\S+) -->\n|End of import from: (\S+) -->|Import failed: (\S+) - .*? -->|File already processed: (\S+) -->)/g;

/**
 * The files in a stretch of a request. `locate` turns the path in a header into an absolute one. A file without an
 * end marker was cut, and runs to the end of the text.
 */
export function findFrames(
  text: string,
  context: FrameContext,
  locate: (shown: string, kind: string) => string | undefined,
): Frame[] {
  const frames: Frame[] = [];
  let done = 0;
  for (const { 0: header, 1: kind = '', 2: shown = '', index } of text.matchAll(HEADER)) {
    const path = index < done ? undefined : locate(shown, kind);
    if (path === undefined) continue;
    const start = index + header.length + 1;
    done = endOf(text, `\n--- End of ${kind} from: ${shown} ---`, start);
    const body = text.slice(start, done);
    if (kind === 'Rule') frames.push({ path, text: body });
    else frames.push(...(unflatten(body, path) ?? [uninline(body, path, context)]));
  }
  return frames;
}

function endOf(text: string, marker: string, from: number): number {
  const at = text.indexOf(marker, from - 1);
  return at < 0 ? text.length : at;
}

/** The flat format. Gemini CLI labels the first file with its directory. */
function unflatten(body: string, path: string): Frame[] | null {
  if (![path, dirname(path)].some((label) => body.startsWith(`--- File: ${label} ---\n`))) return null;
  const frames: Frame[] = [];
  let done = 0;
  for (const { 0: header, 1: label = '', index } of body.matchAll(FLAT_HEADER)) {
    if (index < done) continue;
    const start = index + header.length + 1;
    done = endOf(body, `\n--- End of File: ${label} ---`, start);
    frames.push({ path: index === 0 ? path : label, text: body.slice(start, done) });
  }
  return frames.filter(({ text }) => text !== '');
}

/** The tree format, in which comments surround an import's text or take the place of a refused one. */
function uninline(body: string, path: string, { isFile }: FrameContext): Frame {
  const top: Frame = { path, text: '' };
  let current = { frame: top, path, written: '' };
  const above: (typeof current)[] = [];
  let done = 0;
  for (const { 0: comment, 1: opened, 2: closed, 3: failed, 4: repeated, index } of body.matchAll(COMMENT)) {
    const { frame } = current;
    frame.text += body.slice(done, index);
    done = index + comment.length;
    const target = opened === undefined ? null : resolve(dirname(current.path), opened);
    if (opened !== undefined && target !== null && isFile(target)) {
      const inlined: Frame = { path: target, text: '', at: frame.text.length };
      frame.imports = [...(frame.imports ?? []), inlined];
      frame.text += `@${opened}`;
      above.push(current);
      current = { frame: inlined, path: target, written: opened };
    } else if (closed === current.written) {
      frame.text = frame.text.slice(0, -1);
      current = above.pop() ?? current;
    } else {
      const refused = failed ?? repeated;
      frame.text += refused === undefined ? comment : `@${refused}`;
    }
  }
  current.frame.text += body.slice(done);
  return top;
}
