// Streams the records of a transcript, which may be far larger than the memory that a command should take.
import { createReadStream } from 'node:fs';
import { pipeline, type Readable, type Transform } from 'node:stream';
import zlib from 'node:zlib';
import { stripBom } from '../../text/decode.js';
import { isRecord } from '../../text/structured.js';
import { toNativePath } from '../../tree/paths.js';

/** A longer line is passed over. It holds a picture or a tool's output. */
export const MAX_RECORD_BYTES: number = 8 * 1024 * 1024;

/** One JSON object for each line, or null for a line that is too long or no such object. A torn last line is left out. */
export async function* readRecords(path: string): AsyncGenerator<Record<string, unknown> | null> {
  let [pieces, size]: [Buffer[], number] = [[], 0];
  const take = () => {
    const record = size > MAX_RECORD_BYTES ? null : parseRecord(Buffer.concat(pieces).toString());
    [pieces, size] = [[], 0];
    return record;
  };
  for await (const chunk of openBytes(path) as AsyncIterable<Buffer>) {
    for (let from = 0; from < chunk.length; ) {
      const end = chunk.indexOf(10, from);
      const piece = chunk.subarray(from, end < 0 ? undefined : end);
      size += piece.length;
      if (size <= MAX_RECORD_BYTES) pieces.push(piece);
      if (end < 0) break;
      from = end + 1;
      yield take();
    }
  }
  const last = take();
  if (last) yield last;
}

/** Codex compresses its older transcripts. */
function openBytes(path: string): Readable {
  if (!path.endsWith('.zst')) return createReadStream(toNativePath(path));
  const { createZstdDecompress } = zlib as { createZstdDecompress?(): Transform };
  if (!createZstdDecompress) throw new Error('it is compressed with zstd, which takes Node 22.15 or later');
  return pipeline(createReadStream(toNativePath(path)), createZstdDecompress(), () => {});
}

function parseRecord(line: string): Record<string, unknown> | null {
  try {
    const value: unknown = JSON.parse(stripBom(line).trim() || '{}');
    return isRecord(value) ? value : null;
  } catch {
    return null;
  }
}
