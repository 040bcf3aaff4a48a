// Whether the words of a command are one that the policy denies.
import { programOf, readCommandLine } from './arguments.js';
import { UNKNOWN } from './intent.js';
import { tooComplex } from './shell-words.js';

/** How often the program of one rule may be named among the arguments of another. */
const MAX_MENTIONS = 64;

/** Whether the command starts at any of the words. */
export function holdsCommand(rule: readonly string[], words: readonly string[]): boolean {
  const starts = words.flatMap((word, at) => (matchesWildcards(programOf(rule[0] ?? ''), programOf(word)) ? at : []));
  if (starts.length > MAX_MENTIONS) throw tooComplex('commands');
  return starts.some((at) => matchesCommand(rule, words.slice(at), false));
}

/**
 * A rule names a program, its first operands, and options and paths that may stand anywhere. A word that follows an
 * option may be that option's value, so `kubectl delete` also takes `kubectl -n prod delete`.
 */
export function matchesCommand(rule: readonly string[], words: readonly string[], unknownFits: boolean): boolean {
  const fits = (pattern: string, word: string) =>
    matchesWildcards(pattern, word) || (unknownFits && word.includes(UNKNOWN));
  const [program = '', ...written] = words;
  const [wanted = '', ...rest] = rule;
  if (!fits(programOf(wanted), programOf(program))) return false;

  const args = expandAliases(written);
  const { entry, verbs, options } = readCommandLine([program, ...args]);
  const spellings = (option: string) => entry.same?.map((one) => one.split(' ')).find((one) => one.includes(option));
  const isGiven = (option: string) =>
    (spellings(option) ?? [option]).some(
      (one) => options.has(one) || args.some((arg) => matchesWildcards(one, arg) || arg.startsWith(`${one}=`)),
    );
  const hasOption = (option: string) =>
    isGiven(option) || (/^-[a-z]+$/i.test(option) && [...option.slice(1)].every((letter) => isGiven(`-${letter}`)));

  const operands = rest.filter((word) => !word.startsWith('-'));
  const lastOperand = args.findLastIndex((arg) => !arg.startsWith('-'));
  let matched = 0;
  for (const [index, arg] of args.entries()) {
    const next = operands[matched];
    if (next === undefined || arg.startsWith('-')) continue;
    const mayBeValue = /^-[^=]+$/.test(args[index - 1] ?? '') && arg !== verbs[0];
    const isPath = /^[/.~]/.test(next);
    if (mayBeValue && !isPath && index < lastOperand && arg.includes(UNKNOWN)) continue;
    if (fits(next, arg) || (isPath && fits(next, arg.replace(/(?<=.)(?:\/\.?)+$/, '')))) matched++;
    else if (!mayBeValue && !isPath) return false;
  }
  return matched === operands.length && rest.filter((word) => word.startsWith('-')).every(hasOption);
}

/** `git -c alias.up=push up` is `git push`. */
function expandAliases(args: readonly string[]): string[] {
  const aliases = new Map(
    args.flatMap((arg) => [...arg.matchAll(/^alias\.([\w-]+)=(.*)/gs)].map(([, name, to]) => [name, to])),
  );
  return args.flatMap((arg) => aliases.get(arg)?.split(' ') ?? arg);
}

/** `*` stands for any text. */
export function matchesWildcards(pattern: string, text: string): boolean {
  const [head = '', ...pieces] = pattern.split('*');
  const tail = pieces.pop();
  if (tail === undefined) return pattern === text;
  let at = text.startsWith(head) ? head.length : -1;
  for (const piece of pieces) {
    const found = at < 0 ? -1 : text.indexOf(piece, at);
    at = found < 0 ? -1 : found + piece.length;
  }
  return at >= 0 && text.length - tail.length >= at && text.endsWith(tail);
}
