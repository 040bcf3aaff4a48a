import type { Command } from './options.js';

/** What a file in `commands/` exports. */
export interface CommandModule {
  register(program: Command): void;
}

/** In the order of `--help`. A command's code is loaded only when that command is called. */
export const COMMANDS: Readonly<Record<string, () => Promise<CommandModule>>> = {
  explain: () => import('./commands/explain.js'),
  why: () => import('./commands/why.js'),
  probe: () => import('./commands/probe.js'),
  debrief: () => import('./commands/debrief.js'),
  check: () => import('./commands/check.js'),
  diff: () => import('./commands/diff.js'),
  lsp: () => import('./commands/lsp.js'),
  mcp: () => import('./commands/mcp.js'),
  bisect: () => import('./commands/bisect.js'),
  survey: () => import('./commands/survey.js'),
  canary: () => import('./commands/canary.js'),
  contract: () => import('./commands/contract.js'),
  gate: () => import('./commands/gate.js'),
  hook: () => import('./commands/hook.js'),
  init: () => import('./commands/init.js'),
  affected: () => import('./commands/affected.js'),
  release: () => import('./commands/release.js'),
  clients: () => import('./commands/clients.js'),
  doctor: () => import('./commands/doctor.js'),
};
