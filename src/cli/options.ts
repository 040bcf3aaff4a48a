// Options that several commands share.
import { type Command, InvalidArgumentError, Option } from 'commander';

/** `--format`. Every command has `text` and `json`. */
export function formatOption(...others: string[]): Option {
  return new Option('--format <format>', 'how to write the result')
    .choices(['text', 'json', ...others])
    .default('text');
}

/** `--client`, which gives a list of strings or undefined. */
export function clientOption(description = 'id or id@version; repeat it, separate with commas, or say "all"'): Option {
  return new Option('-c, --client <client>', description).argParser(collect);
}

/** The parser of an option that may be repeated. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** The parser of an option that takes a whole number of at least `least`. */
export function wholeNumber(least: number): (value: string) => number {
  return (value) => {
    if (!/^\d{1,15}$/.test(value) || Number(value) < least)
      throw new InvalidArgumentError(`Give a whole number of at least ${least}.`);
    return Number(value);
  };
}

/** The text for `addHelpText('after', ...)`. */
export function examples(...lines: string[]): string {
  return `\n${lines.length > 1 ? 'Examples' : 'Example'}:\n${lines.map((line) => `  ${line}`).join('\n')}`;
}

/** The launch directory and the options that describe a situation. */
export function addSituation(command: Command): Command {
  return command
    .argument('[dir]', 'the directory in which the agent is launched', '.')
    .addOption(clientOption())
    .option('-t, --target <file>', 'a file that the agent goes on to touch')
    .addOption(
      new Option('--trigger <how>', 'how it touches the target (default: read)').choices([
        'read',
        'shell',
        'write',
        'mention',
      ]),
    )
    .option('--untrusted', 'answer for a folder that the client has been told not to trust');
}
