import type { Profile } from '../profile.js';

export const geminiCli: Profile = {
  names: ['GEMINI.md', 'GEMINI.md', 'AGENTS.md'],
  personal: ['.gemini/GEMINI.md'],
  limits: [65_536],
  configure({ random, addSettings }) {
    const context = random.variant('settings', {
      'one name': { fileName: 'AGENTS.md' },
      names: { fileName: ['AGENTS.md', 'CLAUDE.md'] },
      'flat imports': { importFormat: 'flat' },
      boundary: { memoryBoundaryMarkers: random.pick([[], ['other']]) },
    });
    addSettings('.gemini/settings.json', JSON.stringify({ context }));
  },
};
