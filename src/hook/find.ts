// Which files `find` hands on. A test that is not understood may go either way.
import { isTameGlob } from '../text/globs.js';
import { picomatch } from '../text/vendor.js';
import { basename } from '../tree/paths.js';
import { type Listed, listBelow } from './listing.js';
import type { Surroundings } from './shell-words.js';

const STARTS_COMMAND = /^-(?:exec|ok)(?:dir)?$/;
const PRINTS = /^-(?:f?print[f0]?|f?ls|delete)$/;
const WITHOUT_VALUE =
  /^-(?:empty|depth|xdev|mount|follow|readable|writable|executable|true|false|quit|print0?|ls|delete)$/;

/** What an expression did to one file. It answers null where it may be true or false. */
type Test = (file: Listed, effects: { isHandedOn: boolean; isPruned: boolean }) => boolean | null;

/** The commands after `-exec` and its like, with `{}` left in them. */
export function listFindCommands(args: readonly string[]): string[][] {
  return args.flatMap((arg, at) => (STARTS_COMMAND.test(arg) ? [args.slice(at + 1, endOfCommand(args, at))] : []));
}

function endOfCommand(args: readonly string[], from: number): number {
  let at = from;
  while (at < args.length && args[at] !== ';' && !(args[at] === '+' && args[at - 1] === '{}')) at++;
  return at;
}

/** The paths that reach an action. */
export function listFound(args: readonly string[], around: Surroundings): string[] {
  const start = args.findIndex((arg) => /^(?:-[a-z]|[(!])/.test(arg));
  const roots = args.slice(0, start < 0 ? undefined : start).filter((arg) => !arg.startsWith('-'));
  const words = start < 0 ? [] : args.slice(start);
  const hasAction = words.some((word) => STARTS_COMMAND.test(word) || PRINTS.test(word));
  const test = parse(hasAction ? words : ['(', ...words, ')', '-print']);
  const limit = (name: string, usual: number) =>
    words.includes(name) ? Number(words[words.indexOf(name) + 1]) : usual;
  const [least, most] = [limit('-mindepth', 0), limit('-maxdepth', Number.POSITIVE_INFINITY)];
  return listBelow(roots, around, (file) => {
    const effects = { isHandedOn: false, isPruned: false };
    if (!(file.depth < least)) test(file, effects);
    return { isListed: effects.isHandedOn, isEntered: !effects.isPruned && !(file.depth >= most) };
  });
}

function parse(words: readonly string[]): Test {
  let at = 0;
  /** `decisive` is the answer that ends the chain: true for `-o`, and false for `-a`. */
  const chain =
    (tests: Test[], decisive: boolean): Test =>
    (file, effects) => {
      let isSure = true;
      for (const test of tests) {
        const wasPruned = effects.isPruned;
        const answer = test(file, effects);
        if (!isSure) effects.isPruned = wasPruned;
        if (answer === decisive) return decisive;
        isSure &&= answer !== null;
      }
      return isSure ? !decisive : null;
    };
  const alternatives = (): Test => {
    const groups: Test[][] = [[]];
    for (let word = words[at++]; word !== undefined && word !== ')'; word = words[at++]) {
      if (word === '-o' || word === '-or') groups.push([]);
      else if (word !== '-a' && word !== '-and') groups.at(-1)?.push(primary(word));
    }
    return chain(
      groups.map((group) => chain(group, false)),
      true,
    );
  };
  const primary = (word: string): Test => {
    if (word === '(') return alternatives();
    if (word === '!' || word === '-not') {
      const test = primary(words[at++] ?? '');
      return (file, effects) => {
        const answer = test(file, effects);
        return answer === null ? null : !answer;
      };
    }
    if (word === '-prune') return (_, effects) => (effects.isPruned = true);
    const value = words[at] ?? '';
    at = STARTS_COMMAND.test(word) ? endOfCommand(words, at) + 1 : at + Number(!WITHOUT_VALUE.test(word));
    if (STARTS_COMMAND.test(word) || PRINTS.test(word))
      return (_, effects) => {
        effects.isHandedOn = true;
        return null;
      };
    if (/^-m(?:in|ax)depth$/.test(word)) return () => true;
    if (word === '-type' && /^[fd]$/.test(value)) return ({ isDir }) => isDir === (value === 'd');
    if (!/^-i?(?:name|path)$/.test(word) || !value || !isTameGlob(value)) return () => null;
    // To `find`, a slash is a character like any other.
    const flatten = (text: string) => text.replaceAll('/', '\x01');
    const options = { dot: true, nonegate: true, nobrace: true, nocase: word.startsWith('-i') };
    const matches = picomatch()(flatten(value), options);
    return ({ path }) => matches(word.endsWith('name') ? basename(path) || path : flatten(path));
  };
  return alternatives();
}
