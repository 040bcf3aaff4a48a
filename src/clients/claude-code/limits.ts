// Nothing is cut at launch but the memory index. What a touch adds is. All lengths are in UTF-16 units.
import type { MemoryFile } from './document.js';

/** Where a file is cut. At byte 0, none of it is sent. */
export interface LimitCut {
  at: number;
  limit: number;
  reason: 'too-large' | 'over-budget';
}

const AGENTS_FILE_LIMIT = 100_000;
const AGENTS_TOUCH_LIMIT = 200_000;
const PREVIEW_LENGTH = 2000;
/** About how long the notice around a preview is. It holds paths in the user's home, so it varies. */
const PREVIEW_NOTICE_LENGTH = 300;
const MEMORY_LIMITS = { lines: 200, length: 25_000 };

/**
 * A twentieth of the language model's context window. The default language models have a million tokens of three
 * characters. Language models up to 4.6 have 200,000 tokens of four, unless `[1m]` is asked for. A language model that
 * the client does not know is taken for a default one here, although 2.1.319 gives it the smaller limit.
 */
export function lazyLimitFor(model: unknown): number {
  if (!isModelUpTo(6, model)) return 150_000;
  return /\[1m\]$/i.test(model) ? 200_000 : 40_000;
}

/** A lazy CLAUDE.md or rule keeps the whole lines that fit. The language model is told how to read the rest. */
export function cutToLines(document: MemoryFile, limit: number, maxLines?: number): LimitCut | null {
  const { content } = document;
  const head = maxLines === undefined ? content : content.split('\n', maxLines).join('\n');
  if (head === content && content.length <= limit) return null;
  const lineEnd = head.length <= limit ? head.length : head.lastIndexOf('\n', limit);
  const at = document.byteAt(document.body.search(/\S/) + (lineEnd > 0 ? lineEnd : wholeCharacters(head, limit)));
  return { at, limit, reason: 'too-large' };
}

export function cutMemoryIndex(document: MemoryFile): LimitCut | null {
  return cutToLines(document, MEMORY_LIMITS.length, MEMORY_LIMITS.lines);
}

/**
 * Lazy AGENTS.md files travel as a hook's context. One that does not fit is saved to disk, and the language model sees
 * its first 2,000 units. Those include the header, so the cut depends on the length of the file's absolute path.
 */
export function cutHookContext(files: readonly { path: string; document: MemoryFile }[]): (LimitCut | null)[] {
  let room = AGENTS_TOUCH_LIMIT;
  let isSpent = false;
  return files.map(({ path, document }) => {
    if (isSpent) return { at: 0, limit: AGENTS_TOUCH_LIMIT, reason: 'over-budget' };
    const header = `Contents of ${path}:\n\n`;
    const entry = header + document.body;
    if (entry.length <= Math.min(room, AGENTS_FILE_LIMIT)) {
      room -= entry.length;
      return null;
    }
    const lineEnd = entry.lastIndexOf('\n', PREVIEW_LENGTH - 1);
    const length = lineEnd > PREVIEW_LENGTH / 2 ? lineEnd : wholeCharacters(entry, PREVIEW_LENGTH);
    isSpent = room < 2 * PREVIEW_LENGTH;
    room -= length + PREVIEW_NOTICE_LENGTH;
    if (entry.length <= PREVIEW_LENGTH) return null;
    const at = document.byteAt(Math.max(0, length - header.length));
    return entry.length > AGENTS_FILE_LIMIT
      ? { at, limit: AGENTS_FILE_LIMIT, reason: 'too-large' }
      : { at, limit: AGENTS_TOUCH_LIMIT, reason: 'over-budget' };
  });
}

function wholeCharacters(text: string, length: number): number {
  return (text.codePointAt(length - 1) ?? 0) > 0xffff ? length - 1 : length;
}

/** True for the language models up to version 4.`minor`. */
export function isModelUpTo(minor: number, model: unknown): model is string {
  const found = typeof model === 'string' ? /claude-(?:3-|(?:opus|sonnet|haiku)-4(?:-(\d)\b)?)/.exec(model) : null;
  return found !== null && Number(found[1] ?? 0) <= minor;
}
