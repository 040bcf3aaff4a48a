/** Control characters, the marks that turn text around, and whatever else takes no room. */
const HIDDEN =
  /(?![\t\n])[\p{Cc}\u00AD\u061C\u180E\u200B\u200E\u200F\u2028-\u202E\u2060-\u2069\u3164\uFEFF\u{E0000}-\u{E007F}]|\p{Variation_Selector}{2,}|\p{Join_Control}{2,}|(?<![^ -~])\p{Join_Control}/gu;

/** Spells out what a reader could not see. A joiner inside an emoji or a word of another script is left as it is. */
export function spellHidden(text: string): string {
  return text.replace(HIDDEN, (run) => [...run].map((one) => `\\u{${one.codePointAt(0)?.toString(16)}}`).join(''));
}
