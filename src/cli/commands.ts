import { type CommandGroups, main } from './main.js';

/** By job, in the order of `--help`. A command's code is loaded only when that command is called. */
export const COMMAND_GROUPS: CommandGroups = {
  'Every day:': {
    explain: () => import('./commands/explain.js'),
    why: () => import('./commands/why.js'),
    check: () => import('./commands/check.js'),
    diff: () => import('./commands/diff.js'),
  },
  'See what a real client does:': {
    probe: () => import('./commands/probe.js'),
    debrief: () => import('./commands/debrief.js'),
    bisect: () => import('./commands/bisect.js'),
    survey: () => import('./commands/survey.js'),
    canary: () => import('./commands/canary.js'),
  },
  'In an editor or an agent:': {
    lsp: () => import('./commands/lsp.js'),
    mcp: () => import('./commands/mcp.js'),
  },
  'Release instructions:': {
    init: () => import('./commands/init.js'),
    affected: () => import('./commands/affected.js'),
    release: () => import('./commands/release.js'),
  },
  'Test compliance and controls:': {
    contract: () => import('./commands/contract.js'),
    gate: () => import('./commands/gate.js'),
    hook: () => import('./commands/hook.js'),
  },
  'Set up this machine:': {
    doctor: () => import('./commands/doctor.js'),
    clients: () => import('./commands/clients.js'),
  },
};

export const start = (args: readonly string[]) => main(args, COMMAND_GROUPS);
