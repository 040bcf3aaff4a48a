// The commands that start other commands. The hook and the judge of compliance both look through them.
import { programOf, readCommandLine } from './arguments.js';
import { listFindCommands } from './find.js';
import { UNKNOWN } from './intent.js';

const SHELLS = ['sh', 'bash', 'zsh', 'dash', 'ksh', 'ash'];
/** A shell option that takes a value, as in `bash -euo pipefail`. */
const SHELL_OPTION_WITH_VALUE = /^(?:[-+][a-zA-Z]*[oO]|--rcfile|--init-file)$/;

/** The program without its folder. A shell's arguments lose the values of options, which would pass for a script. */
export function splitCommand([first = '', ...args]: readonly string[]): { program: string; args: string[] } {
  const program = programOf(first);
  if (!SHELLS.includes(program)) return { program, args };
  const isValue = (index: number) => SHELL_OPTION_WITH_VALUE.test(args[index - 1] ?? '');
  const script = args.findIndex((arg, index) => !isOption(arg) && !isValue(index));
  return { program, args: args.filter((_, index) => !isValue(index) || (script >= 0 && index > script)) };
}

/** The shell text that a command runs, or null when it is no such command. */
export function scriptsOf(
  program: string,
  args: readonly string[],
  stdin: () => readonly string[],
): readonly string[] | null {
  const operands = args.filter((arg) => !isOption(arg));
  if (program === 'eval') return [args.join(' ')];
  if (program === 'trap') return operands.slice(0, 1);
  if (!SHELLS.includes(program)) return null;
  // What follows the first operand belongs to the script.
  const options = args.slice(0, operands[0] === undefined ? undefined : args.indexOf(operands[0]));
  const hasFlag = (letter: string) => options.some((arg) => /^-[a-z]+$/i.test(arg) && arg.includes(letter));
  if (options.includes('--version')) return null;
  if (hasFlag('c')) return operands.slice(0, 1);
  // The script is another command's output.
  if (operands[0]?.startsWith('/dev/fd/')) return [UNKNOWN];
  if (operands.length > 0 && operands[0] !== '-' && !hasFlag('s')) return null;
  return stdin();
}

/** The commands that this one is known to start. */
export function innerCommands(program: string, args: readonly string[]): string[][] {
  if (program === 'find') return listFindCommands(args);
  const { inner, args: given } = readCommandLine([program, ...args]);
  return given.at(-1)?.role === 'command' ? [inner] : [];
}

export function isOption(arg: string): boolean {
  return /^[-+]./.test(arg);
}
