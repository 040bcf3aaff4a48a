import { relative } from 'node:path';
import { Option } from 'commander';
import { addLiveOptions } from '../live-options.js';
import { addRunOptions, type Command, clientOption, collect, wholeNumber } from '../options.js';
import { emit, terminal } from '../output.js';
import { withProgress } from '../progress.js';

const load = () => Promise.all([import('../../api/contract.js'), import('../../report/contract.js')]);

export function register(program: Command): void {
  const contract = program
    .command('contract')
    .description('measure discovery, scope, compliance and enforcement, each apart')
    .examples('briefed contract run --trials 1 --client codex --install --out evidence', 'briefed gate evidence');

  const run = contract
    .command('run')
    .description('run the canary fixture on real clients, and keep the evidence of each trial')
    .requiredOption('--trials <n>', 'how often to run each case; there is no default', wholeNumber(1))
    .option('--out <dir>', 'the folder to write to, or to resume in (default: .evidence/contracts)')
    .addOption(clientOption("id or id@version; repeat it or use commas (default: the manifest's, else all)"))
    .option('--fixture <file>', 'a fixture.json in place of the default')
    .option('--case <glob>', 'run only the cases that match; may be repeated', collect)
    .addOption(
      new Option(
        '--controls <extent>',
        'run the negative controls on one client, on each, or not (default: once)',
      ).choices(['once', 'each', 'none']),
    )
    .option('--no-enforcement', 'leave out the enforcement probes')
    .option('--shard <i/n>', 'run only this part of the trials')
    .option('--adapter <executable>', 'run your own agent through "adapter run"; may be repeated', collect)
    .option('--adapter-env <name>', 'pass this variable on to adapters; may be repeated', collect);
  addLiveOptions(run)
    .option('--cloud-repo <owner/name>', 'the disposable repository for copilot-cloud')
    .option('--cloud-token-env <name>', 'the variable that holds a user token for it (default: GH_TOKEN)')
    .option('--cloud-url <url>', "GitHub's API (default: https://api.github.com)");
  addRunOptions(run, '1, which keeps latencies comparable')
    .formats()
    .examples(
      'briefed contract run --trials 1 --install --out evidence',
      'briefed contract run --trials 40 --client pi --out live --model-url https://api.example.com/v1 --model my-model --key-env MODEL_KEY',
    )
    .action(async ({ format, ...options }) => {
      const [{ contractRun }, { renderRun }] = await load();
      const result = await withProgress((running) => contractRun({ ...options, ...running }));
      await emit(format, result, {
        text: () => renderRun({ ...result, out: options.out ?? relative('.', result.out) }, terminal()),
      });
      process.exitCode = result.status === 'pass' ? 0 : 1;
    });

  contract
    .command('merge')
    .description('join the shards of one run, refusing missing, duplicate or mismatched ones')
    .argument('<dir...>', 'the folder of each shard')
    .requiredOption('--out <dir>', 'a new folder for the whole run')
    .formats()
    .examples('briefed contract merge shard-1 shard-2 --out evidence')
    .action(async (shards: string[], { format, out }) => {
      const [{ contractMerge }, { renderMerge }] = await load();
      const result = await contractMerge({ shards, out });
      await emit(format, result, { text: () => renderMerge({ ...result, out }, terminal()) });
    });

  contract
    .command('compile')
    .description('write fixture.json, and the repository that it gives for each client and case')
    .requiredOption('--out <dir>', 'a new folder, best outside your repository')
    .addOption(clientOption())
    .option('--fixture <file>', 'a fixture.json in place of the default')
    .formats()
    .examples('briefed contract compile --client copilot-cloud --out ../fixture')
    .action(async ({ format, ...options }) => {
      const [{ contractCompile }, { renderCompile }] = await load();
      const result = await contractCompile(options);
      await emit(format, result, { text: () => renderCompile(result) });
    });
}
