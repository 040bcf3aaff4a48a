import type { ClientFacts } from '../model/facts.js';

export const windsurfFacts: ClientFacts = {
  id: 'windsurf',
  title: 'Windsurf',
  versions: [],
  order: 'unspecified',
  imports: null,
  names: ['AGENTS.md', '.windsurfrules'],
  markers: ['.windsurf', '.devin', '.windsurfrules'],
  // These folders are from Cascade's page on skills.
  contextFolders: { skill: ['.devin/skills', '.windsurf/skills'] },
  settingsFiles: [],
  settings: {},
  folders: ['.windsurf', '.devin'],
  rules: ['.windsurf/rules', '.devin/rules'].map((folder) => ({ folder, scopeKey: 'globs' })),
};
