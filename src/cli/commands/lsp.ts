import type { Command } from '../options.js';

export function register(program: Command): void {
  program
    .command('lsp')
    .description('serve the findings of check to an editor, over the Language Server Protocol')
    .option('--stdio', 'talk over standard input and output, which is the only way')
    .option('--clientProcessId <id>', 'end when this process does; some editors pass it')
    .examples('briefed lsp --stdio')
    .action(run);
}

async function run(): Promise<void> {
  (await import('../../editor/server.js')).serveEditor(process.stdin, process.stdout);
}
