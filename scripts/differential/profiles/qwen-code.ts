import type { Profile } from '../profile.js';

export const qwenCode: Profile = {
  names: ['QWEN.md', 'AGENTS.md', '.qwen/QWEN.local.md'],
  rules: [{ folder: '.qwen/rules', suffix: '.md', key: 'paths' }],
  personal: ['.qwen/QWEN.md'],
  configure({ random, addSettings }) {
    const context = random.variant('settings', {
      'one name': { fileName: 'AGENTS.md' },
      names: { fileName: ['AGENTS.md', 'CLAUDE.md'] },
      'flat imports': { importFormat: 'flat' },
    });
    addSettings('.qwen/settings.json', JSON.stringify({ context }));
  },
};
