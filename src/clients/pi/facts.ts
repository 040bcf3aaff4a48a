import type { ClientFacts } from '../model/facts.js';

/** The first of these that is a readable file stands for its directory, even when it is empty. */
export const NAMES = ['AGENTS.override.md', 'AGENTS.md', 'AGENTS.MD', 'CLAUDE.md', 'CLAUDE.MD'] as const;

export const piFacts: ClientFacts = {
  id: 'pi',
  title: 'pi',
  versions: ['1.5.0', '1.10.0', '1.11.0'],
  order: 'defined',
  imports: null,
  names: ['AGENTS.md', ...NAMES.filter((name) => name !== 'AGENTS.md')],
  markers: ['.pi'],
  settingsFiles: [],
  settings: {
    no_context_files: 'True when pi is started with `--no-context-files`, which drops AGENTS.md and CLAUDE.md.',
  },
  folders: ['.pi'],
  rules: [{ file: '.pi/SYSTEM.md' }, { file: '.pi/APPEND_SYSTEM.md' }],
  otherSettings: ['.pi/settings.json', '.pi/settings.local.json'],
  knownFolder: '.pi',
  contextFolders: { skill: ['.pi/skills', '.agents/skills'] },
};
