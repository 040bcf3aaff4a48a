import { existsSync } from 'node:fs';
import { CommanderError } from 'commander';
import { BriefedError, errorCode, errorMessage } from '../errors.js';
import { didYouMean } from '../text/suggest.js';
import { VERSION } from '../version.js';
import { complain } from './complain.js';
import { Command } from './options.js';

/** Under each heading of `--help`, the function that loads each command's file in `commands/`. */
export type CommandGroups = Readonly<
  Record<string, Record<string, () => Promise<{ register(program: Command): void }>>>
>;

/** What other tools call a command. */
const SYNONYMS = new Map([
  ...['lint', 'validate', 'audit', 'scan', 'fix'].map((word) => [word, 'check'] as const),
  ...['qualify', 'promote', 'rollback', 'approve', 'status'].map((word) => [word, `release ${word}`] as const),
  ['install', 'clients install'],
]);

/** The program with the named commands, or with all. */
export async function createProgram(groups: CommandGroups, names?: readonly string[]): Promise<Command> {
  const program = new Command('briefed')
    .description('Know which instructions each coding agent receives, prove it, and release them like code.')
    .version(VERSION, '-V, --version', 'print the version')
    .enablePositionalOptions()
    .exitOverride()
    .configureHelp({ subcommandTerm: (command) => command.name() })
    .configureOutput({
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
      '\nWith no command, briefed explains the current directory.\n\nExamples:\n  briefed packages/web\n  briefed why "never mock the database"\n  briefed check --base origin/main',
    );
  for (const [heading, commands] of Object.entries(groups)) {
    program.commandsGroup(heading);
    for (const [name, load] of Object.entries(commands))
      if (names?.includes(name) ?? true) (await load()).register(program);
  }
  program.commandsGroup('Help:').helpCommand('help [command]', "show a command's options and examples");
  return program;
}

/** Runs one command line as the whole process. */
export async function main(args: readonly string[], groups: CommandGroups): Promise<void> {
  process.stderr.on('error', () => {});
  process.stdout.on('error', (error) => {
    // A reader that has seen enough, such as `head`, is no error. The command still ends with its own exit code.
    if (errorCode(error) === 'EPIPE') return;
    complain(`cannot write the output: ${errorMessage(error)}`);
    process.exit(2);
  });
  process.exitCode = await run(args, groups);
}

async function run(args: readonly string[], groups: CommandGroups): Promise<number> {
  try {
    const [first = ''] = args;
    const isAboutProgram = ['help', '-h', '--help', '-V', '--version'].includes(first);
    const names = Object.values(groups).flatMap(Object.keys);
    const isImplied = !isAboutProgram && !names.includes(first);
    if (isImplied) refuseMistypedCommand(first, names);
    const words = isImplied ? ['explain', ...args] : args;
    const program = await createProgram(groups, /^(?:help|-h|--help)$/.test(first) ? undefined : words.slice(0, 1));
    await program.parseAsync(words, { from: 'user' });
    return Number(process.exitCode ?? 0);
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
    const isExpected = error instanceof BriefedError || /^E[A-Z]+$/.test(errorCode(error) ?? '');
    const hint = isExpected ? '' : ' (this is a fault in briefed; BRIEFED_DEBUG=1 shows where)';
    complain(errorMessage(error) + hint);
    if (process.env.BRIEFED_DEBUG) console.error(error);
    return 2;
  }
}

/** The default command takes a directory, so `briefed chek` would otherwise report a missing directory. */
function refuseMistypedCommand(word: string, names: readonly string[]): void {
  if (!/^[a-z]+$/i.test(word) || existsSync(word)) return;
  const hint = SYNONYMS.has(word) ? `; did you mean "${SYNONYMS.get(word)}"?` : didYouMean(word, names);
  if (hint)
    throw new BriefedError('unknown-command', `"${word}" is not a command, and that directory does not exist${hint}`);
}
