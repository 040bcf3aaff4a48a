import { existsSync } from 'node:fs';
import { Command, CommanderError } from 'commander';
import { BriefedError, errorCode, errorMessage } from '../errors.js';
import { didYouMean } from '../text/suggest.js';
import { VERSION } from '../version.js';
import { complain } from './complain.js';
import { COMMAND_NAMES, chooseCommand } from './dispatch.js';
import { isAllPrinted, print, stderr } from './streams.js';

/** What a file in `commands/` exports. */
export interface CommandModule {
  register(program: Command): void;
  /** True for a command that shows no progress and leaves nothing running, so that the process may end with it. */
  endsAtOnce?: boolean;
}

/** What other tools call a command. */
const SYNONYMS = new Map([
  ...['lint', 'validate', 'audit', 'scan', 'fix'].map((word) => [word, 'check'] as const),
  ...['qualify', 'promote', 'rollback', 'approve', 'status'].map((word) => [word, `release ${word}`] as const),
  ['install', 'clients install'],
]);

export function createProgram(commands: readonly CommandModule[]): Command {
  const program = new Command('briefed')
    .description('Know which instructions each coding agent receives, prove it, and release them like code.')
    .version(VERSION, '-V, --version', 'print the version')
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({
      writeOut: print,
      writeErr: (text) => stderr().write(text),
      outputError: (text) =>
        complain(
          text
            .trim()
            .replace(/^error: /, '')
            .replace(/^unknown option '--(json|html|sarif|markdown)'.*/s, "unknown option '--$1'; use --format $1")
            .replaceAll('\n', ' '),
        ),
    })
    .addHelpText(
      'after',
      '\nWith no command, briefed explains the current directory.\n\nExample:\n  briefed packages/web --target packages/web/src/app.ts',
    );
  for (const { register } of commands) register(program);
  return program;
}

/** Runs one command line as the whole process. `commands` must hold the one that `chooseCommand` names. */
export async function main(args: readonly string[], commands: readonly CommandModule[]): Promise<void> {
  const endsAtOnce = commands.every((command) => command.endsAtOnce);
  // From here on, a closed standard error is no fault, whoever writes to it.
  if (!endsAtOnce) stderr();
  process.exitCode = await run(args, commands);
  // Left to wind down, V8 would first collect all the garbage.
  if (endsAtOnce && isAllPrinted()) process.exit();
}

async function run(args: readonly string[], commands: readonly CommandModule[]): Promise<number> {
  try {
    const [first = ''] = args;
    const name = chooseCommand(args);
    const isImplied = name !== 'help' && name !== first && first !== '-V' && first !== '--version';
    if (isImplied) refuseMistypedCommand(first);
    await createProgram(commands).parseAsync(isImplied ? [name, ...args] : args, { from: 'user' });
    return Number(process.exitCode ?? 0);
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
    // By name, because each bundle has its own copy of the class.
    const isExpected = (error as Error | null)?.name === 'BriefedError' || /^E[A-Z]+$/.test(errorCode(error) ?? '');
    const hint = isExpected ? '' : ' (this is a fault in briefed; BRIEFED_DEBUG=1 shows where)';
    complain(errorMessage(error) + hint);
    if (process.env.BRIEFED_DEBUG) console.error(error);
    return 2;
  }
}

/** The default command takes a directory, so `briefed chek` would otherwise report a missing directory. */
function refuseMistypedCommand(word: string): void {
  if (!/^[a-z]+$/i.test(word) || existsSync(word)) return;
  const hint = SYNONYMS.has(word) ? `; did you mean "${SYNONYMS.get(word)}"?` : didYouMean(word, COMMAND_NAMES);
  if (hint)
    throw new BriefedError('unknown-command', `"${word}" is not a command, and that directory does not exist${hint}`);
}
