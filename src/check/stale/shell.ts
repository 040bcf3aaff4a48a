// Commands as documents show them. They hold prompts, placeholders such as `<name>` and pasted output, which a
// shell parser would misread or reject, so this only splits words.
import { posix } from 'node:path';
import { MAX_PATH_LENGTH } from './spelling.js';

export interface Word {
  text: string;
  /** Where it starts in the document. */
  index: number;
}

export interface ShellCommand {
  /** The program, then its arguments. */
  words: Word[];
  /** Where earlier `cd` commands of the same block lead. Empty without one, and null when it cannot be told. */
  directory: string | null;
  /** True when the `cd` is on the command's own line. */
  isPinned: boolean;
}

const TOKEN = /(?<!\S)#[^\n]*|\\\r?\n|&&|\|\|?|[;\n]|(?:"[^"\n]*"|'[^'\n]*'|\$\([^()\n]*\)|[^\s;&|()])+|[()]/g;
const SEPARATORS = new Set(['&&', '||', '|', ';', '\n', '(', ')']);
const INTERPRETER = /^(?:source|(?:ba|z)?sh|node|tsx|ts-node|python[\d.]*|ruby|perl|php|pwsh)$/;
const PRELUDE = /^(?:[$>%❯!]|[A-Za-z_]\w*=.*|sudo|time|env|exec|nohup|corepack|then|do|if)$/;

/** `start` is where `source` lies in the document. */
export function splitCommands(source: string, start: number): ShellCommand[] {
  const commands: ShellCommand[] = [];
  const outer: (string | null)[] = [];
  let directory: string | null = '';
  let isPinned = false;
  let words: Word[] = [];
  const finish = () => {
    if (words.length === 0) return;
    if (words.every(({ text }) => text.length <= MAX_PATH_LENGTH)) commands.push({ words, directory, isPinned });
    if (words[0]?.text === 'cd' || words[0]?.text === 'pushd') {
      directory = enter(directory, words[1]?.text);
      isPinned = true;
    } else if (words[0]?.text === 'popd' || (words[0]?.text === 'git' && words[1]?.text === 'clone')) directory = null;
    words = [];
  };
  for (const { 0: token, index } of source.matchAll(TOKEN)) {
    if (token[0] === '#' || token === '\\\n' || token === '\\\r\n') continue;
    if (SEPARATORS.has(token)) {
      finish();
      if (token === '\n') isPinned = false;
      if (token === '(') outer.push(directory);
      if (token === ')' && outer.length > 0) directory = outer.pop() as string | null;
    } else if (words.length > 0 || !PRELUDE.test(token)) {
      const isQuoted = /^(?:"[^"']*"|'[^"']*')$/.test(token);
      words.push({ text: isQuoted ? token.slice(1, -1) : token, index: start + index + (isQuoted ? 1 : 0) });
    }
  }
  finish();
  return commands;
}

/** The file that an interpreter is given to run. */
export function scriptOf(program: string, argument: string): string | null {
  return INTERPRETER.test(program) && /^[^-].*\.[a-z]+$/.test(argument) ? argument : null;
}

function enter(from: string | null, to: string | undefined): string | null {
  if (from === null || to === undefined || /^[-/~]|[$<{*[%]/.test(to)) return null;
  return from.length + to.length > MAX_PATH_LENGTH ? null : posix.join(from, to).replace(/\/$/, '');
}
