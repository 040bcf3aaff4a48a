import { existsSync } from 'node:fs';
import { type WhyOptions, why } from '../../api/why.js';
import { BriefedError } from '../../errors.js';
import { renderWhy } from '../../report/why.js';
import { addSituation, type Command, showPrivateOption } from '../options.js';
import { emit, terminal } from '../output.js';

interface Flags extends WhyOptions {
  format: string;
  untrusted?: boolean;
  all?: boolean;
}

export function register(program: Command): void {
  addSituation(program.command('why').argument('<words>', 'some words of the rule, in quotes'))
    .description('find where a rule is written, and say which clients get that line')
    .option('--home', 'count your own instruction files, settings and environment too')
    .addOption(showPrivateOption())
    .option('--all', 'show up to 50 places, not 5')
    .formats()
    .examples('briefed why "never mock the database"', 'briefed why "use pnpm" packages/web --client codex')
    .showHelpAfterError('Put the words in quotes, as in briefed why "never mock the database".')
    .action(run);
}

async function run(words: string, dir: string, { format, untrusted, all, ...options }: Flags): Promise<void> {
  if (/^\p{L}+ \p{L}+$/u.test(`${words} ${dir}`) && !existsSync(dir)) {
    const message = `the directory ${dir} does not exist; to search for both words, write briefed why "${words} ${dir}"`;
    throw new BriefedError('bad-usage', message);
  }
  const result = await why({ ...options, words, dir, trusted: !untrusted });
  await emit(format, result, { text: () => renderWhy(result, terminal(), all) });
}
