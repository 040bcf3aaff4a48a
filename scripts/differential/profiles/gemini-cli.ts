import type { Profile } from '../profile.js';
import { configureFamily } from './gemini-family.js';

export const geminiCli: Profile = {
  names: ['GEMINI.md', 'GEMINI.md', 'AGENTS.md'],
  personal: ['.gemini/GEMINI.md', '.gemini/AGENTS.md'],
  limits: [65_536],
  configure: (draft) =>
    configureFamily(draft, '.gemini', 'GEMINI.md', {
      boundary: () => ({ memoryBoundaryMarkers: draft.random.pick([[], ['other'], ['AGENTS.md', '.git'], ['../x']]) }),
      'ignore files switched off': () => ({
        fileFiltering: { respectGitIgnore: false, respectGeminiIgnore: draft.random.chance(50) },
      }),
    }),
};
