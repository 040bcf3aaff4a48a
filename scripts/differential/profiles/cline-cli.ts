import type { Profile } from '../profile.js';

export const clineCli: Profile = {
  names: ['AGENTS.md'],
  rules: ['.clinerules', '.cline/rules'].map((folder) => ({ folder, suffix: '.md', key: 'paths' })),
  personal: ['.agents/AGENTS.md', '.cline/rules/a.md', 'Documents/Cline/Rules/own.md', 'Cline/Rules/b.txt'],
  configure({ random, tree, cwd, prose }) {
    const header = random.pick(['disabled: true', 'enabled: false', 'name: a', 'name: 7', 'disabled: "no"']);
    tree[`${cwd}/.cline/rules/${random.pick(['b', 'switched'])}.markdown`] = `---\n${header}\n---\n${prose()}`;
  },
};
