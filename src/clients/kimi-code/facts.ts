import type { ClientFacts } from '../model/facts.js';

/** The first of these that holds any text stands for its directory. */
export const NAMES = ['AGENTS.md', 'agents.md'] as const;
export const OWN_FILE = '.kimi-code/AGENTS.md';

/** How the prompt of an agent names a part that the client fills in. */
export const placeholder = (name: string) => `\${${name}}`;
export const BASE_PROMPT = placeholder('base_prompt');

export const kimiCodeFacts: ClientFacts = {
  id: 'kimi-code',
  aliases: ['kimi'],
  title: 'Kimi Code',
  versions: ['2.1.0'],
  order: 'defined',
  imports: null,
  subagents: { default: true },
  names: ['AGENTS.md', OWN_FILE],
  addsToPromptBy: `${BASE_PROMPT} in that file`,
  markers: ['.kimi-code'],
  settingsFiles: [],
  settings: {},
  folders: ['.kimi-code'],
  knownFolder: '.kimi-code',
  contextFolders: { skill: ['.kimi-code/skills', '.agents/skills'], agent: ['.kimi-code/agents', '.agents/agents'] },
};
