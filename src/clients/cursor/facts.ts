import type { ClientFacts } from '../model/facts.js';

export const cursorFacts: ClientFacts = {
  id: 'cursor',
  title: 'Cursor',
  versions: [],
  order: 'unspecified',
  imports: null,
  names: ['AGENTS.md', 'CLAUDE.md'],
  markers: ['.cursor', '.cursorrules'],
  // These folders are from https://cursor.com/docs/skills.
  contextFolders: { skill: ['.agents/skills', '.cursor/skills', '.claude/skills', '.codex/skills'] },
  settingsFiles: [],
  settings: {
    surface: '`editor` or `cli`. Only the editor is documented to read `.cursorrules` and a nested CLAUDE.md.',
  },
  namePatterns: ['.cursorrules'],
  folders: ['.cursor'],
  rules: [{ folder: '.cursor/rules', scopeKey: 'globs', ending: '.mdc' }],
  grounds: [
    {
      source: 'https://cursor.com/docs/rules, through a copy',
      date: '2026-12-31',
      rules: [
        'An AGENTS.md applies within its directory, and adds to those above it.',
        'A rule is an `.mdc` file under `.cursor/rules`. `alwaysApply`, `globs` and `description` decide, in that order, when it is sent.',
      ],
    },
    {
      source: 'https://cursor.com/help/customization/rules, through a copy',
      date: '2026-10-22',
      rules: [
        'CLAUDE.md is read like AGENTS.md, whatever its frontmatter says.',
        'A `.cursorrules` file at the root is always sent.',
      ],
    },
    {
      source: 'https://cursor.com/docs/cli/using, through a copy',
      date: '2026-10-22',
      rules: ['The CLI reads the CLAUDE.md at the root.'],
    },
  ],
};
