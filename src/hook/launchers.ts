// The commands that start other commands. The hook and the judge of compliance both look through them.
import { basename } from '../tree/paths.js';
import { UNKNOWN } from './intent.js';

const SHELLS = ['sh', 'bash', 'zsh', 'dash', 'ksh', 'ash'];
/** A shell option that takes a value, as in `bash -euo pipefail`. */
const SHELL_OPTION_WITH_VALUE = /^(?:[-+][a-zA-Z]*[oO]|--rcfile|--init-file)$/;

/** Programs that run their remaining arguments, with their options that take a value. */
const WRAPPERS: Readonly<Record<string, string>> = {
  env: '-u -C --unset --chdir',
  sudo: '-u -g -h -p -C -D --user --group --host --prompt --close-from --chdir',
  doas: '-u',
  command: '',
  builtin: '',
  exec: '-a',
  nohup: '',
  setsid: '',
  time: '-f -o --format --output',
  nice: '-n --adjustment',
  stdbuf: '-i -o -e --input --output --error',
  timeout: '-s -k --signal --kill-after',
  busybox: '',
  npx: '-p --package',
  xargs: '-n -I -P -L -d -E -s -a --max-args --max-procs --delimiter --max-chars --arg-file',
};

export function isShell(program: string): boolean {
  return SHELLS.includes(program);
}

/** Whether all that a program does is in its `innerCommands`. */
export function isLauncher(program: string): boolean {
  return program === 'find' || Object.hasOwn(WRAPPERS, program);
}

/** The program without its folder. A shell's arguments lose the values of options, which would pass for a script. */
export function splitCommand([first = '', ...args]: readonly string[]): { program: string; args: string[] } {
  const program = basename(first);
  if (!isShell(program)) return { program, args };
  const isValue = (index: number) => SHELL_OPTION_WITH_VALUE.test(args[index - 1] ?? '');
  const script = args.findIndex((arg, index) => !isOption(arg) && !isValue(index));
  return { program, args: args.filter((_, index) => !isValue(index) || (script >= 0 && index > script)) };
}

/**
 * The shell text that a command runs, or null when it is no such command. `fed` is the text that its own line gives it
 * on stdin. A shell at the end of a pipe runs anything.
 */
export function scriptsOf(program: string, args: readonly string[], fed: readonly string[]): readonly string[] | null {
  const operands = args.filter((arg) => !isOption(arg));
  if (program === 'eval') return [args.join(' ')];
  if (program === 'trap') return operands.slice(0, 1);
  if (!isShell(program)) return null;
  // What follows the first operand belongs to the script.
  const options = args.slice(0, operands[0] === undefined ? undefined : args.indexOf(operands[0]));
  const hasFlag = (letter: string) => options.some((arg) => /^-[a-z]+$/i.test(arg) && arg.includes(letter));
  if (options.includes('--version')) return null;
  if (hasFlag('c')) return operands.slice(0, 1);
  if (operands.length > 0 && operands[0] !== '-' && !hasFlag('s')) return null;
  return fed.length > 0 ? fed : [UNKNOWN];
}

/** The commands that this one starts. */
export function innerCommands(program: string, args: readonly string[]): string[][] {
  if (program === 'find') {
    const starts = args.flatMap((arg, index) => (/^-(?:exec|ok)(?:dir)?$/.test(arg) ? [index + 1] : []));
    const commands = starts.map((start) => untilEnd(args.slice(start)));
    return [...commands, ...(args.includes('-delete') ? [['rm', '{}']] : [])].map((words) =>
      words.flatMap((word) => (word === '{}' ? searchRoots(args) : [word])),
    );
  }
  if (!isLauncher(program) || (program === 'command' && /^-[vV]$/.test(args[0] ?? ''))) return [];
  const valued = (WRAPPERS[program] as string).split(' ');
  // In `sudo -Eu root`, the last letter takes the value.
  const takesValue = (arg = '-') =>
    valued.includes(/^-[a-z]{2,}$/i.test(arg) && !valued.includes(arg.slice(0, 2)) ? `-${arg.at(-1)}` : arg);
  const start = args.findIndex((arg, index) => !/^(?:-|\w+=|[\d.]+[smhd]?$)/.test(arg) && !takesValue(args[index - 1]));
  return start < 0 ? [] : [[...args.slice(start), ...(program === 'xargs' ? [UNKNOWN] : [])]];
}

export function isOption(arg: string): boolean {
  return /^[-+]./.test(arg);
}

function untilEnd(words: readonly string[]): string[] {
  const end = words.findIndex((word) => word === ';' || word === '+');
  return words.slice(0, end < 0 ? undefined : end);
}

function searchRoots(args: readonly string[]): string[] {
  const end = args.findIndex((arg) => /^(?:-[a-z]|[(!])/.test(arg));
  const roots = args.slice(0, end < 0 ? undefined : end).filter((arg) => !arg.startsWith('-'));
  return roots.length > 0 ? roots : ['.'];
}
