// Streams the records of a transcript, which may be far larger than the memory that a command should take.
import { createReadStream } from 'node:fs';
import { pipeline, type Readable, type Transform } from 'node:stream';
import zlib from 'node:zlib';
import { stripBom } from '../../text/decode.js';
import { isRecord } from '../../text/structured.js';
import { toNativePath } from '../../tree/paths.js';

/** A longer line is passed over. It holds a picture or a tool's output. */
export const MAX_RECORD_BYTES: number = 8 * 1024 * 1024;

/** No language model takes instructions of this size. To decode many such strings would double the memory. */
const MAX_STRING_BYTES = 1024 * 1024;

const [QUOTE, BACKSLASH] = Buffer.from('"\\');

/** One JSON object for each line, or null for a line that is too long or no such object. A torn last line and blank lines are left out. */
export async function* readRecords(path: string): AsyncGenerator<Record<string, unknown> | null> {
  const line = Buffer.allocUnsafe(MAX_RECORD_BYTES);
  let size = 0;
  const take = () => {
    const text = size > MAX_RECORD_BYTES ? null : stripBom(decodeShortened(line.subarray(0, size))).trim();
    size = 0;
    return text === '' ? [] : [text === null ? null : parseRecord(text)];
  };
  for await (const chunk of openBytes(path) as AsyncIterable<Buffer>) {
    for (let from = 0; from < chunk.length; ) {
      const end = chunk.indexOf(10, from);
      const piece = chunk.subarray(from, end < 0 ? undefined : end);
      if (size + piece.length <= MAX_RECORD_BYTES) piece.copy(line, size);
      size += piece.length;
      if (end < 0) break;
      from = end + 1;
      yield* take();
    }
  }
  yield* take().filter(Boolean);
}

/** Codex compresses its older transcripts. */
function openBytes(path: string): Readable {
  if (!path.endsWith('.zst')) return createReadStream(toNativePath(path));
  const { createZstdDecompress } = zlib as { createZstdDecompress?(): Transform };
  if (!createZstdDecompress) throw new Error('it is compressed with zstd, which takes Node 22.15 or later');
  return pipeline(createReadStream(toNativePath(path)), createZstdDecompress(), () => {});
}

/** A line of JSON, in which each string that is too long is empty. */
function decodeShortened(line: Buffer): string {
  if (line.length <= MAX_STRING_BYTES) return line.toString();
  let [text, from, opened] = ['', 0, -1];
  for (let at = 0; at < line.length; at++) {
    if (line[at] === BACKSLASH) at++;
    else if (line[at] === QUOTE) {
      if (opened >= 0 && at - opened > MAX_STRING_BYTES)
        [text, from] = [text + line.toString('utf8', from, opened + 1), at];
      opened = opened < 0 ? at : -1;
    }
  }
  return text + line.toString('utf8', from);
}

function parseRecord(line: string): Record<string, unknown> | null {
  try {
    const value: unknown = JSON.parse(line);
    return isRecord(value) ? value : null;
  } catch {
    return null;
  }
}
