import type { Profile } from '../profile.js';
import { configureFamily } from './opencode.js';

const FILES = ['kilo.json', 'kilo.jsonc', 'opencode.json', '.kilo/kilo.json', '.kilocode/kilo.jsonc'];
const PLACEHOLDERS = ['{file:./part.md}', '{file:gone.md}', '{file:../../outside/part.md}', '{env:HOME}'];

export const kilo: Profile = {
  names: ['AGENTS.md', 'CLAUDE.md', 'CONTEXT.md', '.kilocoderules'],
  rules: ['.kilo/rules', '.kilocode/rules', '.kilocode/rules-code'].map((folder) => ({
    folder,
    suffix: '.md',
    key: 'paths',
  })),
  personal: ['.config/kilo/AGENTS.md', '.claude/CLAUDE.md', '.kilo/rules/a.md', '.kilocode/rules/a.md'],
  configure(draft) {
    const { random, tree, prose } = draft;
    if (random.chance(40, 'placeholders in instructions')) {
      const dir = random.pick(draft.chain);
      const lead = random.pick(['', 'See ', '// ', '$']);
      const prefix = dir === '.' ? '' : `${dir}/`;
      tree[`${prefix}AGENTS.md`] = `${prose()}${lead}${random.pick(PLACEHOLDERS)}\n${prose()}`;
      tree[`${prefix}part.md`] = prose();
      tree['../outside/part.md'] = prose();
    }
    configureFamily(draft, 'kilo', FILES);
  },
};
