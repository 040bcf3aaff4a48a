import type { ClientFacts } from '../model/facts.js';

/** The first of these that holds any text stands for its directory. */
export const NAMES = ['AGENTS.md', 'agents.md'] as const;
export const OWN_FILE = '.kimi-code/AGENTS.md';

export const kimiCodeFacts: ClientFacts = {
  id: 'kimi-code',
  aliases: ['kimi'],
  title: 'Kimi Code',
  versions: ['2.1.0'],
  order: 'defined',
  imports: null,
  subagents: { default: true },
  names: ['AGENTS.md', OWN_FILE],
  markers: ['.kimi-code'],
  settingsFiles: [],
  settings: {},
  folders: ['.kimi-code'],
  knownFolder: '.kimi-code',
  contextFolders: { skill: ['.kimi-code/skills', '.agents/skills'], agent: ['.kimi-code/agents', '.agents/agents'] },
};
