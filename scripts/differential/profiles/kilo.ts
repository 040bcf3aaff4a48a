import type { Profile } from '../profile.js';

export const kilo: Profile = {
  names: ['AGENTS.md', 'CLAUDE.md', 'CONTEXT.md', '.kilocoderules'],
  rules: [
    { folder: '.kilo/rules', suffix: '.md', key: 'paths' },
    { folder: '.kilocode/rules', suffix: '.md', key: 'paths' },
  ],
};
