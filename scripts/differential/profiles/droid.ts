import type { Profile } from '../profile.js';

export const droid: Profile = {
  names: [
    'AGENTS.md',
    'CLAUDE.md',
    'agents.md',
    'DESIGN.md',
    '.factory/AGENTS.md',
    '.agents/AGENTS.md',
    '.agent/CLAUDE.md',
  ],
  personal: ['.factory/AGENTS.md', '.agents/CLAUDE.md', '.factory/DESIGN.md'],
  limits: [40_000, 80_000],
  addText({ random, addSettings }) {
    if (random.chance(60, 'text in settings: denied skills'))
      addSettings('.factory/settings.json', JSON.stringify({ disabledSkills: ['ship', 'task-1', 'task-3'] }));
  },
};
