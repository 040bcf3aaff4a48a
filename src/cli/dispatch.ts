/** In the order of `--help`. Each has a file in `commands/` that exports `register`, and a bundle of its own. */
export const COMMAND_NAMES = [
  'explain',
  'probe',
  'check',
  'diff',
  'bisect',
  'survey',
  'canary',
  'contract',
  'gate',
  'hook',
  'init',
  'affected',
  'release',
  'clients',
  'doctor',
] as const;
export type CommandName = (typeof COMMAND_NAMES)[number];

/** The command that a command line calls. `help` needs them all. */
export function chooseCommand([first = '']: readonly string[]): CommandName | 'help' {
  if (first === 'help' || first === '-h' || first === '--help') return 'help';
  return COMMAND_NAMES.find((name) => name === first) ?? 'explain';
}
