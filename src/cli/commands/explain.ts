import { type ExplainOptions, explain } from '../../api/explain.js';
import { renderExplanation } from '../../report/explain/text.js';
import { addSituation, type Command, showPrivateOption } from '../options.js';
import { emit, terminal } from '../output.js';

interface Flags extends ExplainOptions {
  format: string;
  untrusted?: boolean;
  all?: boolean;
  evidence?: string;
}

export function register(program: Command): void {
  addSituation(program.command('explain'))
    .description('predict what each client is told (the default command)')
    .option('--home', 'count your own instruction files, settings and environment too')
    .option('--print', 'show the text that is sent, private or not')
    .addOption(showPrivateOption())
    .option('--all', 'list every file and every surprise')
    .option('--evidence <dir>', 'with --format html, show the trials of this contract run or release bundle')
    .formats('html')
    .examples(
      'briefed explain',
      'briefed explain packages/web --client codex@0.147.0',
      'briefed explain --target src/app.ts --client claude --print',
    )
    .action(run);
}

async function run(dir: string, { format, untrusted, all, ...options }: Flags): Promise<void> {
  const asked = { ...options, dir, trusted: !untrusted, showPrivate: options.showPrivate ?? options.print };
  // The page maps every launch directory, this one included, so it needs no result.
  if (format === 'html')
    return emit(format, null, { html: async () => (await import('../html.js')).explainHtml(asked) });
  const result = await explain(asked);
  await emit(format, result, {
    text: async () =>
      options.print
        ? (await import('../../report/explain/effective-text.js')).renderEffectiveText(result.briefings, terminal())
        : renderExplanation(result, terminal(), all),
  });
}
