import type { Profile } from '../profile.js';

export const codex: Profile = {
  names: ['AGENTS.md', 'AGENTS.override.md', 'TEAM.md'],
  personal: ['.codex/AGENTS.md', '.codex/AGENTS.override.md'],
  limits: [32_768],
  hasStates: true,
  addText({ random, tree, cwd, prose }) {
    const path = `${random.pick(['.', cwd])}/.codex/config.toml`.replace(/^\.\//, '');
    const line = random.variant('text in settings', {
      'developer instructions': () => `developer_instructions = ${JSON.stringify(prose())}`,
      'a prompt file': () => {
        tree[path.replace('config.toml', 'house.md')] = prose();
        return 'model_instructions_file = "house.md"';
      },
      'descriptions of skills': () => 'features.omit_skill_descriptions = false',
      'descriptions of skills again': () => 'features.omit_skill_descriptions = false',
      'a smaller window': () =>
        `model_context_window = ${random.int(200, 260)}000\nfeatures.omit_skill_descriptions = false`,
      'no skills': () => 'skills.include_instructions = false',
    })();
    tree[path] = `${line}\n${typeof tree[path] === 'string' ? tree[path] : ''}`;
  },
  configure(draft) {
    const { random } = draft;
    for (let left = random.int(1, 2); left > 0; left--) {
      const [key, value] = random.variant<[string, unknown]>('settings', {
        budget: ['project_doc_max_bytes', random.pick([0, random.int(1, 200), 40_000])],
        'fallback names': [
          'project_doc_fallback_filenames',
          random.pick([['TEAM.md'], ['CLAUDE.md', 'TEAM.md'], ['.claude/CLAUDE.md', 'GEMINI.md']]),
        ],
        'root markers': ['project_root_markers', random.pick([[], ['.hg'], ['.hg', '.git']])],
      });
      const line = `${key} = ${JSON.stringify(value)}\n`;
      if (random.chance(60)) draft.addSettings('.codex/config.toml', line);
      else if (random.chance(50, 'settings: user')) draft.home['.codex/config.toml'] = line;
      else draft.declared[key] = value;
      if (key === 'project_root_markers') draft.tree[`${random.pick(['..', ...draft.chain])}/.hg`] = { dir: true };
    }
    draft.trusted = !random.chance(12, 'settings: untrusted');
  },
};
