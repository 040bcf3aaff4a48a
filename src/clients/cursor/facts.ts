import type { ClientFacts } from '../model/facts.js';

export const cursorFacts: ClientFacts = {
  id: 'cursor',
  title: 'Cursor',
  versions: [],
  order: 'unspecified',
  imports: null,
  names: ['AGENTS.md'],
  markers: ['.cursor', '.cursorrules'],
  // These folders are from https://cursor.com/docs/skills.
  contextFolders: { skill: ['.agents/skills', '.cursor/skills', '.claude/skills', '.codex/skills'] },
  settingsFiles: [],
  settings: { surface: '`editor` or `cli`. Only the CLI is documented to read a root CLAUDE.md.' },
  namePatterns: ['.cursorrules'],
  folders: ['.cursor'],
  rules: [{ folder: '.cursor/rules', scopeKey: 'globs', ending: '.mdc' }],
};
