import type { ToolCall } from '../../protocol/exchange.js';
import { type ShellUse, shellTools } from '../../protocol/shell-use.js';
import { stringAt } from '../../text/structured.js';

const readCommand = shellTools({
  exec_command: { directory: 'workdir' },
  shell_command: { directory: 'workdir' },
  shell: { directory: 'workdir' },
});

export function codexShellUse(call: ToolCall): ShellUse | null {
  const { name, input } = call;
  if (name === 'exec' && typeof input === 'string') return readProgram(input);
  // With no characters it only waits for output.
  if (name === 'write_stdin') return { command: null, typesInput: Boolean(stringAt(input, 'chars')) };
  return readCommand(call);
}

/** The newer language models get one tool, `exec`, whose input is JavaScript that calls `exec_command({cmd})`. */
function readProgram(source: string): ShellUse {
  const literals = source.matchAll(/\bcmd["']?\s*:\s*(["'`])((?:\\.|(?!\1)[^\\])*)\1/gs);
  const escapes: Record<string, string> = { n: '\n', t: '\t', r: '\r' };
  const commands = [...literals].map(([, , body = '']) => body.replace(/\\(.)/gs, (_, next) => escapes[next] ?? next));
  const plain = /\btools\.exec_command\(\s*\{\s*["']?cmd["']?\s*:\s*(["'`])(?:\\.|(?!\1|\$\{)[^\\])*\1\s*[,}]/gs;
  return {
    command: commands.length > 0 ? commands.join('\n') : null,
    isProgram: true,
    hidesCommands: /exec_command|\btools\b(?!\.)/.test(source.replace(plain, '')),
    typesInput: source.includes('write_stdin'),
  };
}
