import type { Profile } from '../profile.js';

export const opencode: Profile = {
  names: ['AGENTS.md', 'CLAUDE.md', 'CONTEXT.md'],
  personal: ['.config/opencode/AGENTS.md', '.claude/CLAUDE.md'],
};
