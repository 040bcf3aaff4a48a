import { type DiffOptions, diff } from '../../api/diff.js';
import { renderDiff } from '../../report/diff/text.js';
import { type Command, clientOption } from '../options.js';
import { emit, terminal } from '../output.js';

interface Flags extends DiffOptions {
  format: string;
  all?: boolean;
}

export function register(program: Command): void {
  program
    .command('diff')
    .description('show what agents are told differently after a change or a client upgrade')
    .argument('[dir]', 'compare launches in this directory and those below it', '.')
    .option('--base <rev>', 'the revision to compare with')
    .option('--head <rev>', 'the other revision (default: the working tree, as git would track it)')
    .option('--merge-base', 'compare with the commit at which --base and the other side parted')
    .option('--from <client>', 'the client before, as id@version')
    .option('--to <client>', 'the client after, as id@version')
    .addOption(clientOption())
    .option('--all', 'show every effect and every line of text')
    .formats('markdown', 'html')
    .examples(
      'briefed diff --base HEAD',
      'briefed diff --base origin/main --merge-base --format markdown',
      'briefed diff --from claude-code@2.1.226 --to claude-code@2.1.358',
    )
    .action(run);
}

async function run(dir: string, { format, all, ...options }: Flags): Promise<void> {
  const result = await diff({ ...options, dir });
  await emit(format, result, {
    text: () => renderDiff(result, terminal(), all),
    markdown: async () => (await import('../../report/diff/markdown.js')).renderDiffMarkdown(result),
    html: async () => (await import('../html.js')).diffHtml(result, dir),
  });
  if (!result.compared) process.exitCode = 2;
}
