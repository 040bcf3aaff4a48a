import { appendFileSync } from 'node:fs';
import type { Command } from '../options.js';
import { emit, terminal } from '../output.js';

export function register(program: Command): void {
  program
    .command('affected')
    .description('say whether a change needs qualifying; in GitHub Actions it also sets step outputs')
    .argument('[dir]', 'a directory of the repository')
    .requiredOption('--base <rev>', 'measure the change from the merge base with this revision')
    .option('--head <rev>', 'the end of the change; by default, the working tree')
    .formats()
    .examples('briefed affected --base origin/main')
    .action(async (dir: string | undefined, { format, ...options }) => {
      const [{ affected }, report] = await Promise.all([
        import('../../api/affected.js'),
        import('../../report/release/affected.js'),
      ]);
      const result = await affected({ dir, ...options });
      if (process.env.GITHUB_OUTPUT) appendFileSync(process.env.GITHUB_OUTPUT, report.renderStepOutputs(result));
      await emit(format, result, { text: () => report.renderAffected(result, terminal()) });
    });
}
