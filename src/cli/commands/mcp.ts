import type { Command } from '../options.js';

export function register(program: Command): void {
  program
    .command('mcp')
    .description('offer explain, why, check and diff to an agent, over the Model Context Protocol')
    .argument('[dir]', 'a directory of the repository to which the tools are confined', '.')
    .examples('briefed mcp')
    .action(async (dir: string) => (await import('../../mcp/server.js')).serveTools(dir));
}
