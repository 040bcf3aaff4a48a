import { addRunOptions, type Command, clientOption, wholeNumber } from '../options.js';
import { emit, terminal } from '../output.js';
import { withProgress } from '../progress.js';

export function register(program: Command): void {
  const command = program
    .command('survey')
    .description('measure which files each real client loads, on a fixed set of small layouts')
    .addOption(clientOption('id or id@version; repeat it or separate with commas (default: all that can be run)'))
    .option('--previous <file>', 'an earlier result: print what changed, release by release')
    .option('--new-releases', 'measure the releases published since --previous, or without it the newest')
    .option('--limit <n>', 'the most new releases to measure for one client (default: 5)', wholeNumber(1))
    .option('--out <file>', 'write the result as JSON, keeping the other rows of --previous');
  addRunOptions(command)
    .formats('markdown')
    .examples(
      'briefed survey --install --format markdown --out survey.json',
      'briefed survey --client claude-code@2.1.226,claude-code@2.1.358 --install',
      'briefed survey --previous survey.json --new-releases --out survey.json',
    )
    .action(async ({ format, ...options }) => {
      const [{ survey }, report, { isSettled }] = await Promise.all([
        import('../../api/survey.js'),
        import('../../report/survey/text.js'),
        import('../../probe/survey/store.js'),
      ]);
      const result = await withProgress((running) => survey({ ...options, ...running }));
      await emit(format, result, {
        text: () => report.renderSurvey(result, terminal()),
        markdown: () => report.renderSurveyMarkdown(result),
      });
      process.exitCode = result.rows.every(isSettled) && !result.unlisted ? 0 : 1;
    });
}
