import { byteOffset, decodeUtf8 } from '../text/decode.js';
import { lineOfByte } from '../text/lines.js';
import { findHeadings } from '../text/markdown.js';
import { resolve } from '../tree/paths.js';
import type { Workspace } from '../tree/workspace.js';
import type { Source } from './types.js';

/** Headings are looked for this far past a cut. */
const HEADING_SEARCH_BYTES = 1024 * 1024;

/** Where a limit ends a file, and what is lost. */
export interface Cut {
  /** The first byte that is not sent. */
  byte: number;
  /** The line that holds it. */
  line: number;
  /** The heading of the section in which the cut falls. */
  section: string | null;
  /** The headings that do not arrive whole. */
  lost_headings: string[];
}

/** Null for a source that no limit touches. A source that is dropped whole is cut at byte 0. */
export function describeCut({ view, root }: Workspace, source: Source): Cut | null {
  const isDropped = source.status === 'skipped' && (source.reason === 'over-budget' || source.reason === 'too-large');
  if (source.status !== 'truncated' && !isDropped) return null;
  const byte = source.excluded.at(-1)?.[0] ?? 0;
  const bytes = view.readPart(resolve(root, source.real_path), byte + HEADING_SEARCH_BYTES) ?? new Uint8Array();
  const line = lineOfByte(bytes, byte);
  const text = decodeUtf8(bytes);
  const headings = findHeadings(text);
  const isLost = ({ line: at, index, text: title }: (typeof headings)[number]) =>
    at > line || (at === line && byteOffset(bytes, text.indexOf(title, index) + title.length) > byte);
  return {
    byte,
    line,
    section: headings.findLast((heading) => !isLost(heading))?.text ?? null,
    lost_headings: headings.filter(isLost).map((heading) => heading.text),
  };
}
