import type { Profile } from '../profile.js';
import { configureFamily } from './gemini-family.js';

export const qwenCode: Profile = {
  names: ['QWEN.md', 'AGENTS.md', '.qwen/QWEN.local.md'],
  rules: [{ folder: '.qwen/rules', suffix: '.md', key: 'paths' }],
  personal: ['.qwen/QWEN.md', '.qwen/AGENTS.md', '.qwen/rules/own.md'],
  limits: [50_000],
  configure: (draft) =>
    configureFamily(draft, '.qwen', 'QWEN.md', {
      'language file': () => {
        draft.tree[`${draft.random.pick(draft.chain)}/.qwen/output-language.md`] = draft.prose();
        return {};
      },
      'old names': () => {
        draft.home['.qwen/settings.json'] = JSON.stringify({
          contextFileName: 'CLAUDE.md',
          memoryImportFormat: 'flat',
        });
        return {};
      },
    }),
};
