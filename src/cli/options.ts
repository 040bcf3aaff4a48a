// Options that several commands share.

import { Command as BaseCommand, InvalidArgumentError, Option } from 'commander';
import { STATES, TRIGGERS } from '../briefing/types.js';

export class Command extends BaseCommand {
  override createCommand(name?: string): Command {
    return new Command(name);
  }

  /** Adds `--format`. Every command has `text` and `json`. */
  formats(...others: string[]): this {
    const option = new Option('--format <format>', 'how to write the result');
    return this.addOption(option.choices(['text', 'json', ...others]).default('text'));
  }

  examples(...lines: string[]): this {
    const heading = lines.length > 1 ? 'Examples' : 'Example';
    return this.addHelpText('after', `\n${heading}:\n${lines.map((line) => `  ${line}`).join('\n')}`);
  }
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

/** The launch directory, the clients, and the options that describe a situation. */
export function addSituation(command: Command): Command {
  return addLaunch(command.addOption(clientOption()));
}

/** A situation, for a command that names its clients in another way. */
export function addLaunch(command: Command): Command {
  return command
    .argument('[dir]', 'the directory in which the agent is launched', '.')
    .option('-t, --target <file>', 'a file that the agent goes on to touch')
    .addOption(new Option('--trigger <how>', 'how it touches the target (default: read)').choices(TRIGGERS))
    .addOption(new Option('--state <state>', 'after a compaction, or in a sub-agent (default: fresh)').choices(STATES))
    .option('--untrusted', 'answer for a folder that the client has been told not to trust');
}

/** `--install` and `--jobs`, then the limits, for a command that makes many runs. `jobs` describes the default. */
export function addRunOptions(command: Command, jobs = 'one for each core, from 2 to 8'): Command {
  return addRunLimits(
    command
      .option('--install', 'install the clients that the cache lacks')
      .option('--jobs <n>', `how many runs at a time (default: ${jobs})`, wholeNumber(1)),
  );
}

/** What confines one run of a real client. */
export function addRunLimits(command: Command): Command {
  return command
    .option('--timeout <seconds>', 'the time limit of one run', wholeNumber(1))
    .addOption(
      new Option('--sandbox <kind>', 'what isolates a client (default: the first that works)').choices([
        'bubblewrap',
        'container',
      ]),
    )
    .option('--no-sandbox', "let the client and the repository's hooks reach your files and network");
}

export function showPrivateOption(): Option {
  return new Option('--show-private', 'also show text that git would not track, for your own eyes');
}
