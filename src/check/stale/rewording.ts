// Whether a new name can take the place of an old one. "Do not import from `old`" must not come to forbid the new one.
import { escapeRegExp } from '../../text/globs.js';
import type { Fence } from '../../text/markdown.js';
import { findExcuse, wordsAround } from './wording.js';

/** Words that forbid a name, set it against another, or speak of its past. A few are in other languages. */
const AGAINST =
  /n['’]t\b|(?<![\p{L}-])(?:no|not|cannot|never|neither|nor|without|avoid\w*|stop\w*|ignor\w+|skip\w*|except|instead|rather|prefer\w*|favou?r|forbid\w*|prohibit\w*|disallow\w*|discourag\w+|ban(?:ned|s)?|unused|dead|outdated|stale|wrong|bad|old(?:er)?|legacy|deprecat\w+|obsolete|former\w*|previous\w*|original\w*|once|was|were|until|anymore|mov(?:e[sd]?|ing)|renam\w+|migrat\w+|replac\w+|supersed\w+|remov\w+|delet\w+|retir\w+|phas\w+ out|away|nicht|nie(?:mals)?|kein\w*|ne|pas|jamais|nunca|não|non|mai|niet|nooit|geen|inte|ikke)(?![\p{L}-])|[❌🚫⛔✗✘]|~~/iu;

const PARAGRAPH_REACH = 2000;

/** False when the words around `index` would say something else with `successor` in place of the name there. */
export function survivesRenaming(
  text: string,
  index: number,
  fence: Fence | null,
  successors: readonly string[],
): boolean {
  if (namesAny(text, index, successors)) return false;
  const excuse = findExcuse(text, index, fence);
  return excuse !== 'gone' && excuse !== 'unread' && !AGAINST.test(wordsAround(text, index, fence));
}

/** Whether the paragraph at `index` holds one of the names. */
export function namesAny(text: string, index: number, names: readonly string[]): boolean {
  const before = text.slice(Math.max(0, index - PARAGRAPH_REACH), index).split(/\n[ \t\r]*\n/);
  const after = text.slice(index, index + PARAGRAPH_REACH).split(/\n[ \t\r]*\n/);
  const any = names.map(escapeRegExp).join('|');
  return new RegExp(`(?<![\\w/.:-])(?:\\./)?(?:${any})(?![\\w/-]|[.:]\\w)`).test(`${before.at(-1)}${after[0]}`);
}
