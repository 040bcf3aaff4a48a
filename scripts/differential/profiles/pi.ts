import type { Profile } from '../profile.js';

export const pi: Profile = {
  names: ['AGENTS.md', 'AGENTS.override.md', 'CLAUDE.md'],
  personal: ['.pi/agent/AGENTS.md'],
};
