import type { Profile } from '../profile.js';

export const goose: Profile = {
  names: ['.goosehints', 'AGENTS.md'],
  personal: ['.config/goose/.goosehints', '.agents/AGENTS.md'],
  limits: [131_072],
};
