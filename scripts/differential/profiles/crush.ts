import type { Profile } from '../profile.js';

export const crush: Profile = {
  names: ['CRUSH.md', 'AGENTS.md', 'CLAUDE.md', 'CRUSH.local.md', '.cursorrules'],
  rules: [{ folder: '.cursor/rules', suffix: '.mdc', key: 'globs' }],
};
