import { type ProbeOptions, probe } from '../../api/probe.js';
import { renderProbes } from '../../report/probe.js';
import { printable } from '../../text/printable.js';
import { addRunOptions, addSituation, type Command, showPrivateOption } from '../options.js';
import { emit, terminal } from '../output.js';
import { withProgress } from '../progress.js';

interface Flags extends ProbeOptions {
  format: string;
  untrusted?: boolean;
}

export function register(program: Command): void {
  const command = addSituation(program.command('probe'))
    .description('run the real clients against a local recorder, and compare with the prediction')
    .option('--bin <program>', 'run this program as the one client that is named')
    .option('--out <dir>', 'keep the raw requests, output and reports in this new folder')
    .addOption(showPrivateOption());
  addRunOptions(command)
    .formats('html')
    .examples('briefed probe --install', 'briefed probe packages/web --client claude --target packages/web/src/app.ts')
    .action(run);
}

async function run(dir: string, { format, untrusted, ...options }: Flags): Promise<void> {
  const result = await withProgress((running) => probe({ ...options, ...running, dir, trusted: !untrusted }));
  await emit(format, result, {
    text: () => renderProbes(result, terminal()),
    html: async () => (await import('../html.js')).probeHtml(result, { ...options, dir, trusted: !untrusted }),
  });
  if (options.out !== undefined) process.stderr.write(`briefed: kept the raw requests in ${printable(options.out)}\n`);
  process.exitCode = result.probes.every(({ status }) => status === 'agree') ? 0 : 1;
}
