import type { ClientFacts } from '../model/facts.js';
import { type ContextKeys, START_HOOKS } from '../model/facts.js';

export const CLAUDE_NAMES = ['CLAUDE.md', '.claude/CLAUDE.md', 'CLAUDE.local.md'] as const;
export const AGENTS_NAMES = ['AGENTS.md', '.claude/AGENTS.md'] as const;
const STEERING_KEYS = [
  ['claudeMdExcludes'],
  ['model'],
  ['env', 'ANTHROPIC_MODEL'],
  ['enabledPlugins', 'agents-md@builtin'],
  ['enabledPlugins', 'cc-plugin-agents-md@builtin'],
  ['env', 'CLAUDE_CODE_DISABLE_CLAUDE_MDS'],
  ['env', 'CLAUDE_CODE_DISABLE_ATTACHMENTS'],
  ['env', 'CLAUDE_CODE_SIMPLE'],
];
export const RULES_FOLDER = '.claude/rules';

export const claudeCodeFacts: ClientFacts = {
  id: 'claude-code',
  aliases: ['claude'],
  title: 'Claude Code',
  versions: ['2.1.226', '2.1.319', '2.1.358'],
  isAlwaysShown: true,
  order: 'defined',
  imports: 'appended',
  subagents: { default: true, Explore: false },
  names: [...CLAUDE_NAMES, ...AGENTS_NAMES],
  markers: ['CLAUDE.md', 'CLAUDE.local.md', '.claude'],
  settingsFiles: [
    { path: '.claude/settings.json', format: 'json', keys: STEERING_KEYS },
    { path: '.claude/settings.local.json', format: 'json', keys: STEERING_KEYS },
  ],
  sharedKeys: { claude_md_excludes: 'claudeMdExcludes' },
  settings: {
    claude_md_excludes: 'Globs of instruction files to leave out, matched against absolute paths (`claudeMdExcludes`).',
    instruction_files:
      'Which names are read: `claude-md-or-agents-md` (the default), `claude-md-and-agents-md`, `claude-md` or `managed-only`.',
    external_imports_approved: 'Whether the user has approved imports and rule links that leave the launch directory.',
  },
  folders: ['.claude'],
  controlFolders: ['.claude/hooks'],
  rules: [{ folder: RULES_FOLDER, scopeKey: 'paths' }],
  fixture: { scopedRule: { path: '.claude/rules/payments.md', frontmatter: 'paths:\n  - ' }, bridge: true },
  knownFolder: '.claude',
  contextFolders: {
    skill: ['.claude/skills'],
    agent: ['.claude/agents'],
    command: ['.claude/commands'],
    style: ['.claude/output-styles'],
  },
  contextKeys: [
    ...['.claude/settings.json', '.claude/settings.local.json'].map(
      (path): ContextKeys => ({
        path,
        format: 'json',
        keys: [
          ['outputStyle'],
          ['autoMemoryDirectory'],
          ['skillOverrides'],
          ['skillListingBudgetFraction'],
          ['skillListingMaxDescChars'],
          ['env', 'SLASH_COMMAND_TOOL_CHAR_BUDGET'],
          ...START_HOOKS.keys,
        ],
        guarding: [['agent'], ['enabledPlugins'], ['extraKnownMarketplaces'], ...START_HOOKS.guarding],
      }),
    ),
    { path: '.mcp.json', format: 'json', keys: [['mcpServers']] },
    { path: 'hooks/hooks.json', format: 'json', ...START_HOOKS },
    { path: '.claude-plugin/plugin.json', format: 'json', keys: [['skills'], ['commands'], ['agents']] },
  ],
};
