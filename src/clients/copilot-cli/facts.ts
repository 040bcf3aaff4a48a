import type { ClientFacts } from '../model/facts.js';

export const EXTRA_DIRS = 'custom_instructions_dir';

export const copilotCliFacts: ClientFacts = {
  id: 'copilot-cli',
  aliases: ['copilot'],
  title: 'Copilot CLI',
  versions: ['1.0.78', '1.0.102'],
  isAlwaysShown: true,
  order: 'defined',
  imports: 'inline',
  subagents: { default: true, explore: false },
  names: ['.github/copilot-instructions.md', 'AGENTS.md', 'CLAUDE.md', 'GEMINI.md'],
  markers: ['.github/copilot-instructions.md', '.github/instructions', '.github/copilot'],
  settingsFiles: [],
  settings: {
    [EXTRA_DIRS]:
      'More directories to take rules from, as in COPILOT_CUSTOM_INSTRUCTIONS_DIRS. A relative one starts from the launch directory.',
  },
  folders: ['.github', '.copilot'],
  controlFolders: ['.github/hooks'],
  rules: [{ folder: '.github/instructions', scopeKey: 'applyTo', ending: '.instructions.md' }],
  namePatterns: ['*.instructions.md'],
  otherSettings: ['.github/copilot/settings.json', '.github/copilot/settings.local.json', '.github/hooks/*.json'],
  fixture: { scopedRule: { path: '.github/instructions/payments.instructions.md', frontmatter: 'applyTo: ' } },
  contextFolders: {
    skill: ['.github/skills', '.agents/skills', '.claude/skills'],
    agent: ['.github/agents', '.claude/agents'],
    command: ['.claude/commands'],
  },
  contextKeys: [
    {
      path: '.github/hooks/*.json',
      format: 'json',
      keys: [['hooks', 'sessionStart']],
      guarding: [['hooks', 'userPromptSubmitted']],
    },
    { path: '.claude/settings.json', format: 'json', keys: [['hooks', 'SessionStart']] },
    { path: '.mcp.json', format: 'json', keys: [['mcpServers']] },
  ],
};
