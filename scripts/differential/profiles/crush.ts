import type { Profile } from '../profile.js';
import { inventPaths } from './named-paths.js';

export const crush: Profile = {
  names: ['CRUSH.md', 'AGENTS.md', 'CLAUDE.md', 'CRUSH.local.md', '.cursorrules'],
  rules: [{ folder: '.cursor/rules', suffix: '.mdc', key: 'globs' }],
  personal: ['.config/crush/CRUSH.md', '.config/AGENTS.md'],
  configure(draft) {
    const { random, home, env, declared } = draft;
    const text = () => JSON.stringify({ options: { context_paths: inventPaths(draft) } });
    for (let left = random.int(1, 2); left > 0; left--) {
      random.variant<() => unknown>('settings', {
        project: () => draft.addSettings('crush.json', text()),
        'hidden project file': () => draft.addSettings('.crush.json', text()),
        user: () => Object.assign(home, { [`${random.pick(['.config', '.local/share'])}/crush/crush.json`]: text() }),
        'moved user file': () => {
          env[random.pick(['XDG_CONFIG_HOME', 'CRUSH_GLOBAL_CONFIG'])] = '/briefed/home/moved';
          home[random.pick(['moved/crush.json', 'moved/crush/crush.json'])] = text();
        },
        manifest: () => Object.assign(declared, { context_paths: inventPaths(draft) }),
      })();
    }
  },
};
