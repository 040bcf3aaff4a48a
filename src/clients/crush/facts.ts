import type { ClientFacts } from '../model/facts.js';

export const NAMES = [
  'AGENTS.md',
  'CRUSH.md',
  'CRUSH.local.md',
  'CLAUDE.md',
  'CLAUDE.local.md',
  'GEMINI.md',
  '.cursorrules',
  '.github/copilot-instructions.md',
] as const;
/** In the order in which one directory's files are merged. */
export const SETTINGS_NAMES = ['.crush.json', 'crush.json'] as const;

export const crushFacts: ClientFacts = {
  id: 'crush',
  title: 'Crush',
  versions: ['0.46.1'],
  order: 'unspecified',
  imports: null,
  subagents: { default: false },
  names: NAMES,
  markers: ['CRUSH.md', 'CRUSH.local.md', '.crush', ...SETTINGS_NAMES],
  settingsFiles: SETTINGS_NAMES.map((path) => ({ path, format: 'json', keys: [['options', 'context_paths']] })),
  addsFilesBy: { setting: 'context_paths', lists: 'paths' },
  sharedKeys: { context_paths: 'options.context_paths' },
  settings: { context_paths: 'Files and folders to send as well as the built-in ones (`options.context_paths`).' },
  folders: ['.crush'],
  otherSettings: ['.crush.jsonc', 'crush.jsonc', '.crushignore'],
};
