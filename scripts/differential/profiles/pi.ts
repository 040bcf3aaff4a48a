import type { Profile } from '../profile.js';

export const pi: Profile = {
  names: ['AGENTS.md', 'AGENTS.override.md', 'CLAUDE.md', 'AGENTS.MD', '.pi/SYSTEM.md', '.pi/APPEND_SYSTEM.md'],
  personal: ['AGENTS.md', 'CLAUDE.md', 'SYSTEM.md', 'APPEND_SYSTEM.md'].map((name) => `.pi/agent/${name}`),
  configure(draft) {
    const { random, home, env, declared } = draft;
    draft.trusted = !random.chance(50, 'settings: untrusted');
    if (random.chance(15, 'settings: no context files')) declared.no_context_files = true;
    if (!random.chance(40, 'settings: moved user folder')) return;
    env.PI_CODING_AGENT_DIR = random.pick(['~/moved', '/briefed/home/moved']);
    home[`moved/${random.pick(['AGENTS.md', 'APPEND_SYSTEM.md'])}`] = draft.prose();
  },
};
