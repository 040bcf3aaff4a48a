import type { Profile } from '../profile.js';
import { inventPaths } from './named-paths.js';

export const aider: Profile = {
  names: ['CONVENTIONS.md', 'AGENTS.md'],
  configure(draft) {
    const { random, home, env, declared } = draft;
    const list = () => JSON.stringify([...inventPaths(draft), 'CONVENTIONS.md', 'AGENTS.md']);
    const inProject = (text: string) => draft.addSettings('.aider.conf.yml', text);
    for (let left = random.int(1, 3); left > 0; left--) {
      random.variant<() => unknown>('settings', {
        project: () => inProject(`read: ${list()}\n`),
        'project again': () => inProject(`read: ${list()}\n`),
        'one path': () => inProject(`read: ${JSON.stringify(inventPaths(draft)[0])}\n`),
        'files to edit': () => inProject(`file: [CONVENTIONS.md]\nread: ${list()}\n`),
        'unknown option': () => inProject(`read: ${list()}\n${random.pick(['yes', 'rules'])}-always: true\n`),
        user: () => Object.assign(home, { '.aider.conf.yml': `read: ${list()}\n` }),
        'in a variable': () => Object.assign(env, { AIDER_READ: list() }),
        manifest: () => Object.assign(declared, { read: inventPaths(draft) }),
      })();
    }
  },
};
