import type { Profile } from '../profile.js';

export const copilotCli: Profile = {
  names: ['AGENTS.md', 'CLAUDE.md', 'GEMINI.md', '.claude/CLAUDE.md', '.github/copilot-instructions.md'],
  rules: [
    { folder: '.github/instructions', suffix: '.instructions.md', key: 'applyTo' },
    { folder: '.claude/rules', suffix: '.md', key: 'paths' },
  ],
  personal: ['.copilot/copilot-instructions.md'],
};
