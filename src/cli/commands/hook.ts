import { hook } from '../../hook/decide.js';
import { denialReason, renderHook } from '../../report/hook.js';
import type { Command } from '../options.js';
import { emit } from '../output.js';

/** Every client blocks on this code. Most let the call through on any other, and when a hook times out. */
const DENIED = 2;
const INPUT_SECONDS = 10;
const MAX_INPUT_BYTES = 64 * 1024 * 1024;

export function register(program: Command): void {
  program
    .command('hook')
    .description("decide whether a tool call may run; for a client's pre-tool hook")
    .requiredOption('--policy <file>', 'the protected paths, commands and hosts, in YAML or JSON')
    .option('-c, --client <client>', 'codex, claude-code, copilot-cli or gemini-cli (default: told from the input)')
    .option('--audit-log <file>', 'append every decision to this file')
    .option('--root <dir>', 'where relative patterns start (default: the repository that holds the path)')
    .formats()
    .addHelpText(
      'after',
      '\nThe call is read from stdin. The exit code is 0 when it may run, and 2 for a denial or any error.',
    )
    .examples('briefed hook --client claude-code --policy /etc/agent-policy.yaml --audit-log /var/log/agent.jsonl')
    .action(async ({ format, ...options }) => {
      process.exitCode = DENIED;
      const result = hook({ ...options, input: await readInput() });
      if (result.decision === 'deny') process.stderr.write(`${denialReason(result)}\n`);
      await emit(format, result, { text: () => renderHook(result) });
      if (result.decision === 'allow') process.exitCode = 0;
    });
}

async function readInput(): Promise<string | Error> {
  const { stdin } = process;
  if (stdin.isTTY) return new Error('stdin is a terminal; pipe the JSON of a tool call into it');
  const late = new Error(`the input did not end within ${INPUT_SECONDS} seconds`);
  const timer = setTimeout(() => stdin.destroy(late), INPUT_SECONDS * 1000);
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of stdin) {
      size += chunk.length;
      if (size > MAX_INPUT_BYTES) return new Error(`the input has more than ${MAX_INPUT_BYTES} bytes`);
      chunks.push(chunk);
    }
    return Buffer.concat(chunks).toString('utf8');
  } catch (error) {
    return error instanceof Error ? error : new Error(String(error));
  } finally {
    clearTimeout(timer);
  }
}
