/** Control codes, and characters that take no room or turn the direction of text. */
const SUSPECT =
  // biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is the point
  /[\x01-\x08\x0E-\x1F\x7F\u180E\u200B-\u200D\u202A-\u202E\u2060-\u2064\u2066-\u2069\u3164\uFEFF]|\uDB40[\uDC00-\uDDEF]|[\uFE00-\uFE0F]{3}/g;
/** The flags of England, Scotland and Wales are spelled in tag characters. */
const FLAG = /\u{1F3F4}[\u{E0061}-\u{E007A}]{5}\u{E007F}/gu;
const RIGHT_TO_LEFT = /[\u0590-\u08FF]/;

/** The index of the first character that a reader cannot see and that the writing has no use for, or -1. */
export function findHidden(content: string): number {
  const text = content.includes('\uDB40') ? content.replace(FLAG, (flag) => ' '.repeat(flag.length)) : content;
  for (const { 0: found, index } of text.matchAll(SUSPECT)) {
    if (!hasUse(found, text, index)) return index;
  }
  return -1;
}

function hasUse(found: string, text: string, index: number): boolean {
  const before = text.slice(Math.max(0, index - 2), index);
  const after = text.slice(index + found.length, index + found.length + 2);
  // Joiners shape emoji and many scripts, and some scripts mark the ends of words with a space of no width.
  const followsScript = /(?![\0-\x7F])[\p{L}\p{M}\p{So}\p{Sk}]$/u.test(before);
  if (found === '\u200C' || found === '\u200D') return followsScript;
  // Pasted text has single ones where a line may break, and one beside a backtick keeps a fence from closing.
  if (found === '\u200B' || found === '\u2060')
    return followsScript || /[`/*_]\u200B?$/.test(before) || after.startsWith('`');
  // A BOM is left at the start of a line where files were joined.
  if (found === '\uFEFF') return index === 0 || before.endsWith('\n');
  if (/[\u202A-\u202C\u2066-\u2069]/.test(found))
    return RIGHT_TO_LEFT.test(text.slice(Math.max(0, index - 40), index + 40));
  return found >= '\u{E0100}' && found <= '\u{E01EF}' && /\p{Ideographic}$/u.test(before);
}
