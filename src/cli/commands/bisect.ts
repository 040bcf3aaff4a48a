import { addLaunch, addRunLimits, type Command } from '../options.js';
import { emit, terminal } from '../output.js';
import { withProgress } from '../progress.js';

export function register(program: Command): void {
  const command = program
    .command('bisect')
    .description('find the client release at which the briefing changes, by installing and running releases')

    .requiredOption('--from <client>', 'the older release, as id@version')
    .requiredOption('--to <client>', 'the newer release, as id@version or a bare version');
  addLaunch(command)
    .option('--all', 'find every change, not only the first')
    .option('--keep', 'leave the releases that were installed in the cache');
  addRunLimits(command)
    .formats()
    .examples(
      'briefed bisect --from claude-code@2.1.226 --to claude-code@2.1.358',
      'briefed bisect --from claude-code@2.1.226 --to 2.1.358 --target src/app.ts --trigger write --all',
    )
    .action(async (dir: string, { format, untrusted, ...options }) => {
      const [{ bisect }, { renderBisect }] = await Promise.all([
        import('../../probe/bisect.js'),
        import('../../report/survey/bisect.js'),
      ]);
      const result = await withProgress((running) => bisect({ dir, trusted: !untrusted, ...options, ...running }));
      await emit(format, result, { text: () => renderBisect(result, terminal()) });
      process.exitCode = result.status === 'unknown' ? 1 : 0;
    });
}
