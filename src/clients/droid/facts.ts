import type { ClientFacts } from '../model/facts.js';

/** In prompt order. */
export const NAMES = ['CLAUDE.md', 'Claude.md', 'AGENTS.md', 'Agents.md', 'agents.md'] as const;
/** These follow, within a budget of their own, and only at launch. */
export const DESIGN_NAMES = ['DESIGN.md', 'Design.md', 'design.md'] as const;
/** Each is searched like the directory that holds it. */
export const FOLDERS = ['.factory', '.agents', '.agent'] as const;

export const droidFacts: ClientFacts = {
  id: 'droid',
  aliases: ['factory'],
  title: 'Factory Droid',
  versions: ['0.225.2'],
  order: 'defined',
  imports: null,
  names: ['AGENTS.md', 'CLAUDE.md', 'DESIGN.md'],
  borrowedNames: ['DESIGN.md'],
  markers: ['.factory'],
  settingsFiles: [],
  settings: {},
  folders: ['.factory'],
  otherSettings: ['.factory/settings.json', '.factory/settings.local.json', '.factory/mcp.json'],
  contextFolders: { skill: FOLDERS.map((folder) => `${folder}/skills`), agent: ['.factory/droids'] },
};
