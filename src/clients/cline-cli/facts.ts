import type { ClientFacts } from '../model/facts.js';

const RULE_FOLDERS = ['.clinerules', '.cline/rules'];
/** Each may be a file or a folder of files. They are read in this order: in the project, and then in the home directory. */
export const PLACES = {
  project: ['AGENTS.md', ...RULE_FOLDERS],
  home: ['.agents/AGENTS.md', '.cline/rules', 'Cline/Rules', 'Documents/Cline/Rules'],
} as const;

export const clineCliFacts: ClientFacts = {
  id: 'cline-cli',
  title: 'Cline CLI',
  versions: ['3.0.76'],
  order: 'defined',
  imports: null,
  names: ['AGENTS.md'],
  markers: ['.clinerules', '.cline'],
  contextFolders: { skill: ['.cline/skills', '.clinerules/skills', '.claude/skills', '.agents/skills'] },
  settingsFiles: [],
  settings: {},
  namePatterns: ['.clinerules'],
  folders: ['.cline', '.clinerules'],
  rules: RULE_FOLDERS.map((folder) => ({ folder })),
};
