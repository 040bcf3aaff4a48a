import { type Command, clientOption } from '../options.js';
import { emit, terminal } from '../output.js';

export function register(program: Command): void {
  program
    .command('init')
    .description('write a manifest from what the repository holds; it never overwrites')
    .argument('[dir]', 'a directory of the repository')
    .addOption(clientOption('pin this client, as id or id@version, in place of those found; repeat it or use commas'))
    .option('--ci', 'also write a GitHub Actions workflow that qualifies and promotes')
    .option('--package <spec>', 'what that workflow gives to "npm install" to get briefed, such as a git URL')
    .formats()
    .examples('briefed init', 'briefed init --ci --client codex,claude-code@2.1.226')
    .action(async (dir: string | undefined, { format, ...options }) => {
      const result = await (await import('../../api/init.js')).init({ dir, ...options });
      await emit(format, result, {
        text: async () => (await import('../../report/release/init.js')).renderInit(result, terminal()),
      });
    });
}
