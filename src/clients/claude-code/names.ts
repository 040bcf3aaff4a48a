export const CLAUDE_NAMES = ['CLAUDE.md', '.claude/CLAUDE.md', 'CLAUDE.local.md'] as const;
export const AGENTS_NAMES = ['AGENTS.md', '.claude/AGENTS.md'] as const;
export const RULES_FOLDER = '.claude/rules';
