import { type DebriefOptions, debrief } from '../../api/debrief.js';
import { renderDebrief } from '../../report/debrief.js';
import { type Command, clientOption } from '../options.js';
import { emit, terminal } from '../output.js';

interface Flags extends DebriefOptions {
  format: string;
  all?: boolean;
}

export function register(program: Command): void {
  program
    .command('debrief')
    .description("show what past runs on this machine really loaded, from the clients' transcripts")
    .argument('[dir]', 'show the runs that were launched in this directory or below it', '.')
    .option('--since <when>', 'leave out earlier runs: 12h, 3d, 2w, today, yesterday or a date')
    .addOption(clientOption())
    .option('--check', "fail when a run's version or briefing differs from the release")
    .option('--all', 'show every run, not the last 10')
    .formats()
    .examples('briefed debrief --since yesterday', 'briefed debrief --since 1w --check')
    .action(run);
}

async function run(dir: string, { format, all, ...options }: Flags): Promise<void> {
  const result = await debrief({ ...options, dir });
  await emit(format, result, { text: () => renderDebrief(result, terminal(), all) });
  if (result.check?.passed === false) process.exitCode = 1;
}
