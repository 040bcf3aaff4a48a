import type { Profile } from '../profile.js';

const NAME_LISTS = [['CLAUDE.md'], ['AGENTS.md', '.goosehints'], ['GEMINI.md', '.claude/CLAUDE.md', 'AGENTS.md'], []];
const IGNORE_LINES = [
  'notes*',
  '/notes*',
  'docs/',
  'docs/*',
  '**/docs/**',
  '!notes1.md',
  '*.md',
  'shared',
  '*[2-5].md',
];

export const goose: Profile = {
  names: ['.goosehints', 'AGENTS.md'],
  personal: ['.config/goose/.goosehints', '.config/goose/AGENTS.md', '.agents/AGENTS.md'],
  limits: [131_072, 1_048_576],
  configure(draft) {
    const { random, home, env, declared } = draft;
    const names = random.pick(NAME_LISTS);
    for (let left = random.int(1, 2); left > 0; left--) {
      random.variant<() => unknown>('settings', {
        'in a variable': () => Object.assign(env, { CONTEXT_FILE_NAMES: JSON.stringify(names) }),
        'not a list': () => Object.assign(env, { CONTEXT_FILE_NAMES: 'CLAUDE.md' }),
        user: () => Object.assign(home, { '.config/goose/config.yaml': `CONTEXT_FILE_NAMES: [${names}]\n` }),
        manifest: () => Object.assign(declared, { context_file_names: names }),
        'moved user folder': () => {
          env[random.pick(['XDG_CONFIG_HOME', 'GOOSE_PATH_ROOT'])] = '/briefed/home/moved';
          home[`moved/${random.pick(['goose', 'config', '.agents'])}/AGENTS.md`] = draft.prose();
        },
        'ignore rules': () => draft.addSettings('.gitignore', [1, 2].map(() => random.pick(IGNORE_LINES)).join('\n')),
      })();
    }
  },
};
