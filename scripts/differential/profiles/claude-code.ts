import type { Profile } from '../profile.js';

export const claudeCode: Profile = {
  names: ['CLAUDE.md', 'CLAUDE.local.md', '.claude/CLAUDE.md', 'AGENTS.md', 'AGENTS.md', '.claude/AGENTS.md'],
  rules: [{ folder: '.claude/rules', suffix: '.md', key: 'paths' }],
  personal: ['.claude/CLAUDE.md', '.claude/rules/mine.md'],
  limits: [4_194_304],
  configure({ random, addSettings, declared }) {
    const excludes = [
      random.pick(['**/CLAUDE.md', '**/src/**', '**/.claude/rules/**', 'CLAUDE.md', '**/notes*.md', '**/AGENTS.md']),
    ];
    random.variant('settings', {
      excludes: () =>
        addSettings(
          random.pick(['.claude/settings.json', '.claude/settings.local.json']),
          JSON.stringify({ claudeMdExcludes: excludes }),
        ),
      'declared excludes': () => Object.assign(declared, { claude_md_excludes: excludes }),
      'both families': () => Object.assign(declared, { instruction_files: 'claude-md-and-agents-md' }),
      'approved imports': () => Object.assign(declared, { external_imports_approved: true }),
    })();
  },
};
