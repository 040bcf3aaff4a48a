// The hook runs before every tool call. This entry is built into one file, which loads sooner than many chunks do.
import * as hook from './commands/hook.js';
import { main } from './main.js';

export const start = (args: readonly string[]) => main(args, { 'Commands:': { hook: async () => hook } });
