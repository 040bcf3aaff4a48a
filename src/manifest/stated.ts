// Whether instructions state what a manifest declares.
import { escapeRegExp } from '../text/globs.js';
import type { TypedContract } from './types.js';

export function wordsOf(value: TypedContract['value']): string {
  return [value].flat().join(' ').replace(/\s+/g, ' ').trim();
}

/** As whole words, so that `pnpm` does not pass for `npm`, nor `test:unit` for `test`. Quoting and wrapping are free. */
export function states(text: string, words: string): boolean {
  const flatten = (some: string) => some.replace(/\\\r?\n|["'`]/g, '').replace(/[\s,]+/g, ' ');
  const wanted = escapeRegExp(flatten(words).trim());
  const end = /\w$/.test(wanted) ? '(?!\\w|[-:.]\\w)' : '';
  return new RegExp(`${/^\w/.test(wanted) ? '(?<!\\w|\\w-)' : ''}${wanted}${end}`).test(flatten(text));
}
