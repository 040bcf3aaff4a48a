import { Command, CommanderError } from 'commander';
import { BriefedError, errorCode, errorMessage } from '../errors.js';
import { printable } from '../text/printable.js';
import { VERSION } from '../version.js';

/** Each has a file in `commands/` that exports `register`. Only the one that is called is loaded. */
const COMMANDS = [
  'explain',
  'probe',
  'check',
  'diff',
  'bisect',
  'survey',
  'canary',
  'contract',
  'gate',
  'hook',
  'init',
  'affected',
  'release',
  'clients',
  'doctor',
];
const DEFAULT_COMMAND = 'explain';

/** The program with the named commands, by default all of them. */
export async function createProgram(names: readonly string[] = COMMANDS): Promise<Command> {
  const program = new Command('briefed')
    .description('Know which instructions each coding agent receives, prove it, and release them like code.')
    .version(VERSION, '-V, --version', 'print the version')
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({
      outputError: (text, write) =>
        write(
          `briefed: ${printable(
            text
              .trim()
              .replace(/^error: /, '')
              .replaceAll('\n', ' '),
          )}\n`,
        ),
    })
    .addHelpText(
      'after',
      '\nWith no command, briefed explains the current directory.\n\nExample:\n  briefed packages/web --target packages/web/src/app.ts',
    );
  for (const name of names) {
    const module = (await import(`./commands/${name}.ts`).catch(() => null)) as {
      register(program: Command): void;
    } | null;
    module?.register(program);
  }
  return program;
}

/** Runs one command line and returns its exit code. */
export async function main(args: readonly string[]): Promise<number> {
  leaveQuietlyWhenPipeCloses();
  try {
    const [first = ''] = args;
    const isAboutProgram = ['help', '-h', '--help', '-V', '--version'].includes(first);
    const name = COMMANDS.includes(first) ? first : DEFAULT_COMMAND;
    if (!isAboutProgram && name !== first) await refuseMistypedCommand(first);
    const program = await createProgram(
      first === '-V' || first === '--version' ? [] : isAboutProgram ? COMMANDS : [name],
    );
    await program.parseAsync(isAboutProgram || name === first ? args : [name, ...args], { from: 'user' });
    return Number(process.exitCode ?? 0);
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
    const isExpected = error instanceof BriefedError || /^E[A-Z]+$/.test(errorCode(error) ?? '');
    const hint = isExpected ? '' : ' (this is a fault in briefed; BRIEFED_DEBUG=1 shows where)';
    process.stderr.write(`briefed: ${printable(errorMessage(error))}${hint}\n`);
    if (process.env.BRIEFED_DEBUG) console.error(error);
    return 2;
  }
}

/** The default command takes a directory, so `briefed chek` would otherwise report a missing directory. */
async function refuseMistypedCommand(word: string): Promise<void> {
  if (!/^[a-z]+$/i.test(word) || process.getBuiltinModule('node:fs').existsSync(word)) return;
  const hint = (await import('../text/suggest.js')).didYouMean(word, COMMANDS);
  if (hint)
    throw new BriefedError('unknown-command', `"${word}" is not a command, and that directory does not exist${hint}`);
}

/** A reader that has seen enough, such as `head`, is no error. The command still ends with its own exit code. */
function leaveQuietlyWhenPipeCloses(): void {
  for (const stream of [process.stdout, process.stderr]) {
    stream.on('error', (error) => {
      if (errorCode(error) === 'EPIPE' || stream === process.stderr) return;
      process.stderr.write(`briefed: cannot write the output: ${error.message}\n`);
      process.exit(2);
    });
  }
}
