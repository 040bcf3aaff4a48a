import { eastAsianWidth } from './vendor.js';

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are our own colour codes
const COLOR_CODE = /\x1b\[\d+m/g;
const ONE_COLUMN_EACH = /^[ -\u02FF]*$/;

/** How many columns a text takes. */
export function widthOf(text: string): number {
  if (ONE_COLUMN_EACH.test(text)) return text.length;
  let width = 0;
  for (const character of text.replace(COLOR_CODE, '')) {
    const point = character.codePointAt(0) ?? 0;
    if (point < 0x300 || (point >= 0x2010 && point < 0x2300) || (point >= 0x2500 && point < 0x25fd)) width += 1;
    else if (!/[\p{Mn}\p{Me}\p{Cf}]/u.test(character)) width += eastAsianWidth().eastAsianWidth(point);
  }
  return width;
}
