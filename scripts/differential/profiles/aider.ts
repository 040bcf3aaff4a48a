import type { Profile } from '../profile.js';

export const aider: Profile = {
  names: ['CONVENTIONS.md', 'AGENTS.md'],
};
