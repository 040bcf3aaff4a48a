import type { Profile } from '../profile.js';

export const kimiCode: Profile = {
  names: ['AGENTS.md', 'agents.md', '.kimi-code/AGENTS.md'],
  personal: ['.kimi-code/AGENTS.md', '.agents/AGENTS.md', '.agents/agents.md'],
  configure({ random, home, env, prose }) {
    if (!random.chance(30, 'settings: moved user folder')) return;
    env.KIMI_CODE_HOME = '/briefed/home/moved';
    home['moved/AGENTS.md'] = prose();
  },
};
