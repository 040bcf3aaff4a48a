import type { ClientFacts } from '../model/facts.js';

export const NAMES = ['.github/copilot-instructions.md', 'AGENTS.md', 'CLAUDE.md', 'GEMINI.md'] as const;

export const copilotCloudFacts: ClientFacts = {
  id: 'copilot-cloud',
  title: 'Copilot cloud agent',
  versions: [],
  order: 'unspecified',
  imports: null,
  names: NAMES,
  markers: ['.github/workflows/copilot-setup-steps.yml', '.github/workflows/copilot-setup-steps.yaml'],
  // These folders are from https://docs.github.com/copilot/concepts/agents/about-agent-skills.
  contextFolders: { skill: ['.github/skills', '.claude/skills', '.agents/skills'] },
  settingsFiles: [],
  settings: {},
  folders: ['.github'],
  rules: [{ folder: '.github/instructions', scopeKey: 'applyTo', ending: '.instructions.md' }],
  namePatterns: ['*.instructions.md'],
  // GitHub documents that the nearest AGENTS.md takes precedence for the cloud agent, and no order for the CLI.
  fixture: {
    scopedRule: { path: '.github/instructions/payments.instructions.md', frontmatter: 'applyTo: ' },
    nestedWins: true,
  },
};
