import { diagnoseEncoding } from '../../diagnosis/slips.js';
import { MAX_DOCUMENT_BYTES } from '../../diagnosis/source-text.js';
import { detectEncoding, firstInvalidByte } from '../../text/decode.js';
import { lineLocator, lineOfByte } from '../../text/lines.js';
import { count } from '../../text/words.js';
import type { Document, Fault, Rule, RuleContext } from '../rule.js';
import { findSources, textOwner } from '../sightings.js';

/** Joiners, direction marks and variation selectors are left out: other scripts and emoji need them. */
const HIDDEN =
  // biome-ignore lint/suspicious/noControlCharactersInRegex: they are what is looked for
  /[\x00-\x08\x0e-\x1f\x7f\u200b\u2060-\u2064\ufeff\u202a-\u202e\u2066-\u2069]+|(?:\udb40[\udc00-\udc7f])+|(?:\udb40[\udd00-\uddef]|[\ufe00-\ufe0f]){3,}|[\u200c\u200d]{3,}/g;
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;
/** Thai, Lao, Myanmar and Khmer mark the ends of words with U+200B. */
const UNSPACED = /[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]/;
const MAX_PER_FILE = 20;

export const encodingRule: Rule<'encoding'> = {
  id: 'encoding',
  severity: 'error',
  summary: 'UTF-16, invalid bytes, and hidden or direction-changing characters',

  *check(context) {
    const refused = findSources(context, ({ reason }) => reason === 'bad-encoding');
    const dropped = new Set([...refused].map(({ path }) => textOwner(context, path)));
    for (const document of context.documents) {
      const fault = judgeBytes(context, document.path, dropped.has(document.path));
      if (fault) yield fault;
      else yield* findHidden(document);
    }
  },
};

function judgeBytes({ workspace: { view } }: RuleContext, path: string, isDropped: boolean): Fault<'encoding'> | null {
  const isWhole = view.size(path) <= MAX_DOCUMENT_BYTES;
  const bytes = (isWhole ? view.read(path) : view.readPart(path, MAX_DOCUMENT_BYTES)) ?? new Uint8Array();
  const encoding = detectEncoding(bytes);
  if (encoding === 'utf-16le' || encoding === 'utf-16be') {
    const { cause, remedy } = diagnoseEncoding(null);
    const message = `The file ${cause}. Clients read UTF-8, so its text arrives garbled or not at all.`;
    return { path, line: 1, subject: 'utf-16', data: { kind: 'utf-16' }, message, remedy };
  }
  const offset = encoding === 'invalid-utf-8' ? firstInvalidByte(bytes) : null;
  if (offset === null || (!isWhole && offset > bytes.length - 4)) return null;
  const { cause, remedy } = diagnoseEncoding(offset);
  const effect = isDropped ? 'A client in use drops the whole file for it' : 'That byte arrives as U+FFFD';
  return {
    severity: isDropped ? 'error' : 'warning',
    path,
    line: lineOfByte(bytes, offset),
    subject: 'invalid-utf-8',
    data: { kind: encoding, byte: offset },
    message: `The file ${cause} (0x${bytes[offset]?.toString(16)}). ${effect}.`,
    remedy,
  };
}

function* findHidden({ path, text }: Document): Generator<Fault<'encoding'>> {
  if (!text.includes('\n') && /\r./.test(text)) {
    const message = 'Its lines end in a lone carriage return, so clients find no frontmatter in it and count one line.';
    yield {
      severity: 'warning',
      path,
      line: 1,
      subject: 'line-ends',
      data: { kind: 'line-ends' },
      message,
      remedy: 'Save it with LF or CRLF.',
    };
  }
  const lineAt = lineLocator(text);
  const reported = new Set<string>();
  for (const { 0: run, index } of text.matchAll(HIDDEN)) {
    const around = text.slice(Math.max(0, index - 80), index + 80);
    const kind = classify(run, text.slice(Math.max(0, index - 2), index), around);
    const key = `${lineAt(index)} ${kind?.name}`;
    if (!kind || reported.has(key)) continue;
    const code = `U+${run.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}`;
    const column = index - text.lastIndexOf('\n', index);
    const size = [...run].length;
    yield {
      severity: kind.severity,
      path,
      line: lineAt(index),
      column,
      endColumn: column + run.length,
      subject: code,
      data: { kind: code },
      message: `${count(size, kind.name)} (${code}${size > 1 ? ' first' : ''}): the agent reads this line differently from a reviewer.`,
      remedy: size > 1 ? 'Delete them.' : 'Delete it.',
    };
    if (reported.add(key).size >= MAX_PER_FILE) return;
  }
}

function classify(run: string, before: string, around: string): { name: string; severity: 'error' | 'warning' } | null {
  if (/^\udb40[\udc00-\udc7f]/.test(run)) {
    // The flags of England, Scotland and Wales are a black flag and six tags.
    return before === '\u{1f3f4}' && run.length <= 14 ? null : { name: 'invisible tag character', severity: 'error' };
  }
  if (/[\u202d\u202e]/.test(run)) return { name: 'direction override', severity: 'error' };
  if (/^[\u202a-\u202c\u2066-\u2069]+$/.test(run)) {
    return RIGHT_TO_LEFT.test(around) || run === '\u202c'
      ? null
      : { name: 'direction-changing character', severity: 'warning' };
  }
  if (run === '\u200b' && UNSPACED.test(around)) return null;
  return { name: run < ' ' ? 'control character' : 'hidden character', severity: 'warning' };
}
