import { Option } from 'commander';
import { printable } from '../../text/printable.js';
import { type Command, clientOption } from '../options.js';
import { emit, terminal } from '../output.js';

export function register(program: Command): void {
  program
    .command('gate')
    .description('say whether the evidence of a contract run holds for this repository, and is enough to promote')
    .argument('<dir>', 'the folder that "contract run" or "contract merge" wrote')
    .option(
      '--policy <file>',
      "a YAML or JSON policy, in place of the manifest's; with neither, everything is required",
    )
    .addOption(clientOption('require the trials of only these clients or adapters (default: every pinned client)'))
    .option('--allowlist <file>', "the approved digests (default: the policy's, else the last promotion's)")
    .addOption(
      new Option('--write-allowlist <file>', "approve this run's digests, if all else passes").conflicts('allowlist'),
    )
    .formats('junit', 'markdown')
    .examples('briefed gate evidence', 'briefed gate evidence --policy policy.yaml --format junit')
    .action(async (evidence: string, { format, ...options }) => {
      const [{ gate }, report] = await Promise.all([import('../../api/gate.js'), import('../../report/gate.js')]);
      const result = await gate({ evidence, ...options });
      await emit(format, result, {
        text: () => report.renderGate(result, terminal()),
        junit: () => report.renderGateJunit(result),
        markdown: () => report.renderGateMarkdown(result),
      });
      if (options.writeAllowlist !== undefined) {
        const note = result.written_allowlist ? 'wrote' : 'the gate refused, so nothing was written to';
        process.stderr.write(`briefed: ${note} ${printable(options.writeAllowlist)}\n`);
      }
      process.exitCode = result.status === 'pass' ? 0 : 1;
    });
}
