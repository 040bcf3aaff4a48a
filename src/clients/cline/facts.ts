import type { ClientFacts } from '../model/facts.js';

export const NAMES = ['AGENTS.md', '.cursorrules', '.windsurfrules'] as const;

export const clineFacts: ClientFacts = {
  id: 'cline',
  title: 'Cline',
  versions: [],
  order: 'unspecified',
  imports: null,
  names: NAMES,
  markers: ['.clinerules', '.cline'],
  // These folders are from Cline's page on skills.
  contextFolders: { skill: ['.cline/skills', '.clinerules/skills', '.claude/skills'] },
  settingsFiles: [],
  settings: {},
  namePatterns: ['.clinerules'],
  folders: ['.cline', '.clinerules'],
  rules: ['.cline/rules', '.clinerules'].map((folder) => ({ folder, scopeKey: 'paths' })),
};
