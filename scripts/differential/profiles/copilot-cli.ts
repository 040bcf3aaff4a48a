import { posix } from 'node:path';
import type { Profile } from '../profile.js';

export const copilotCli: Profile = {
  names: ['AGENTS.md', 'CLAUDE.md', 'GEMINI.md', '.claude/CLAUDE.md', '.github/copilot-instructions.md'],
  rules: [
    { folder: '.github/instructions', suffix: '.instructions.md', key: 'applyTo' },
    { folder: '.claude/rules', suffix: '.md', key: 'paths' },
  ],
  personal: ['.copilot/copilot-instructions.md', '.copilot/instructions/own.instructions.md'],
  limits: [512 * 1024],
  configure(draft) {
    const { random, tree } = draft;
    const rule = () =>
      random.pick([
        '',
        '---\napplyTo: "**/*"\n---\n',
        '---\napplyTo: "*.*"\n---\n',
        '---\nexcludeAgent: coding-agent\n---\n',
      ]) + draft.prose();
    if (random.chance(75, 'settings: extra directories')) {
      const dir = random.pick(['../shared', 'shared', draft.cwd, '.']);
      tree[posix.join(dir, 'team.instructions.md')] = rule();
      if (dir.endsWith('shared')) {
        tree[`${dir}/AGENTS.md`] = draft.prose();
        tree[`${dir}/.github/instructions/more.instructions.md`] = rule();
      }
      const fromCwd = posix.relative(posix.resolve('/a/b', draft.cwd), posix.resolve('/a/b', dir)) || '.';
      if (random.chance(50, 'settings: environment'))
        draft.env.COPILOT_CUSTOM_INSTRUCTIONS_DIRS = `missing, ${fromCwd}`;
      else draft.declared.custom_instructions_dir = [fromCwd];
    }
    if (random.chance(40, 'settings: user')) draft.home['.copilot/instructions/team/rule.instructions.md'] = rule();
    if (random.chance(15, 'settings: broken')) draft.addSettings('.github/copilot/settings.json', '{ broken');
    draft.trusted = !random.chance(20, 'settings: untrusted');
  },
};
