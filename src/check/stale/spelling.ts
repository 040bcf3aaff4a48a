// From a word as an author wrote it to the paths that it could name.
import { expandBraces } from '../../text/globs.js';

export const MAX_PATH_LENGTH = 300;
const MAX_ALTERNATIVES = 12;
/** A URL, an option, a package, a home or absolute path, or a variable: nothing that the tree could answer for. */
const NOT_OURS = /^(?:[a-z][a-z0-9+.-]*:|[-@~#$%&!^/\\]|www\.)/i;
/** What a pattern or a placeholder is written with. Some frameworks also put `[id]` and `$id` in real names. */
const OPEN_PART = /[*?<>{}[\]$%…]|\.\.\./;
/** Letters of any script, but no arrows, dashes or box characters. Unicode classes would take milliseconds to compile. */
const NAME = /^[\w.@+()' \u00C0-\u1FFF\u3040-\uD7FF-]+$/;
/** A line, an anchor, a symbol or a test's name after the path. */
const LOCATOR = /(?:#|::?)[^/]*$/;
const EXTENSION = /[^/.]\.([a-z][a-z0-9]{0,9})$/i;
/** Variables that clients set to the repository's root. */
const ROOT_VARIABLE = /^\$(?:\{CLAUDE_PROJECT_DIR\}|CLAUDE_PROJECT_DIR|\(git rev-parse --show-toplevel\))\//;

export interface Spelling {
  /** Relative, with `/`, and without `./` or a final slash. It may start with `../`. */
  path: string;
  /** The part of the word that spells the path, and where it starts. Null when the path is not there letter for letter. */
  literal: { text: string; offset: number } | null;
  isDirectory: boolean;
  /** The word goes on with a pattern or a placeholder, and `path` is the directory before that. */
  isPrefix: boolean;
}

const PLAIN_PATH = /^\w[\w-]*(?:[./][\w-]+|\/\.[\w-]+)*$/;

export function spellPaths(word: string): Spelling[] {
  if (word.length > MAX_PATH_LENGTH) return [];
  if (PLAIN_PATH.test(word) && !word.startsWith('www.'))
    return [{ path: word, literal: { text: word, offset: 0 }, isDirectory: false, isPrefix: false }];
  const offset = ROOT_VARIABLE.exec(word)?.[0].length ?? 0;
  const text = word.slice(offset).replace(LOCATOR, '');
  if (NOT_OURS.test(text)) return [];
  if (!/\{[^{}]*,/.test(text)) return spellOne(text, offset);
  // `{ts,tsx}` offers endings of which only one need exist.
  const alternatives = expandBraces(text.replace(/\.\{[^{}]*\}$/, '.*')) ?? [];
  if (alternatives.length > MAX_ALTERNATIVES) return [];
  return alternatives.flatMap((one) => spellOne(one, 0)).map((spelling) => ({ ...spelling, literal: null }));
}

function spellOne(text: string, offset: number): Spelling[] {
  const lead = /^(?:\.[/\\])*/.exec(text)?.[0].length ?? 0;
  const parts = text.slice(lead).split(/[/\\]/);
  const endsInSlash = parts.length > 1 && parts.at(-1) === '';
  if (endsInSlash) parts.pop();
  const open = parts.findIndex((part) => OPEN_PART.test(part));
  const names = open < 0 ? parts : parts.slice(0, open);
  if (!names.every((name) => NAME.test(name)) || names.every((name) => name === '..' || name === '.')) return [];
  const path = names.join('/');
  const literal = text.startsWith(path, lead) ? { text: path, offset: offset + lead } : null;
  return [{ path, literal, isDirectory: endsInSlash || open >= 0, isPrefix: open >= 0 }];
}

/** In lower case, without the dot. Empty for a name that has none. */
export function extensionOf(path: string): string {
  return EXTENSION.exec(path)?.[1]?.toLowerCase() ?? '';
}

/** Drops the quotes, brackets and punctuation that a sentence or a program puts around a word. */
export function trimWord(word: string): { text: string; offset: number } {
  if (word.length > MAX_PATH_LENGTH) return { text: '', offset: 0 };
  const offset = /^(?:--?[\w-]+=|[A-Z_]+=)?["'(]*/.exec(word)?.[0].length ?? 0;
  let text = word.slice(offset).replace(/(?:["',;:!?]|(?<![./])\.)+$/, '');
  if (text.endsWith(')') && !text.includes('(')) text = text.replace(/["')]+$/, '');
  return { text, offset };
}
