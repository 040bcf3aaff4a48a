import type { Draft, Profile } from '../profile.js';
import { inventPaths } from './named-paths.js';

export const opencode: Profile = {
  names: ['AGENTS.md', 'CLAUDE.md', 'CONTEXT.md'],
  personal: ['.config/opencode/AGENTS.md', '.claude/CLAUDE.md'],
  addText({ random, tree, prose }) {
    tree['prompt.md'] = prose();
    tree['.opencode/opencode.jsonc'] ??= JSON.stringify(
      random.variant<object>('text in settings', {
        'a prompt': { agent: { build: { prompt: `${prose()}{file:../prompt.md}` } } },
        'a default agent': {
          default_agent: 'lead',
          agent: { lead: { mode: 'primary', prompt: '{file:../prompt.md}' } },
        },
        'a sub-agent': { agent: { scout: { mode: 'subagent', description: prose() } } },
        'denied skills': { permission: { skill: { 'task-*': 'deny' } } },
      }),
    );
  },
  configure: (draft) =>
    configureFamily(draft, 'opencode', ['opencode.json', 'opencode.jsonc', '.opencode/opencode.json']),
};

/** The settings that opencode and Kilo share. `name` is the client's own, and `files` are its project settings. */
export function configureFamily(draft: Draft, name: string, files: readonly string[]): void {
  const { random, home, env, declared } = draft;
  const prefix = name.toUpperCase();
  const text = () => JSON.stringify({ instructions: inventPaths(draft) }, null, 1);
  const inProject = () => draft.addSettings(random.pick(files), text());
  for (let left = random.int(1, 3); left > 0; left--) {
    random.variant<() => unknown>('settings', {
      project: inProject,
      'project again': inProject,
      'with comments': () => draft.addSettings(random.pick(files), `// ours\n${text().replace(/\n}$/, ',\n}')}`),
      'with a placeholder': () =>
        draft.addSettings(random.pick(files), text().replace('"instructions": [', '$&"{env:UNSET}TEAM.md",')),
      user: () => Object.assign(home, { [`.config/${name}/${name}.json`]: text() }),
      manifest: () => Object.assign(declared, { instructions: inventPaths(draft) }),
      'in a variable': () => Object.assign(env, { [`${prefix}_CONFIG_CONTENT`]: text() }),
      'another settings folder': () => {
        env[`${prefix}_CONFIG_DIR`] = '/briefed/home/extra';
        home[random.pick(['extra/AGENTS.md', `.config/${name}/AGENTS.md`])] = draft.prose();
        home[`extra/${name}.json`] = text();
      },
      'without CLAUDE.md': () =>
        Object.assign(env, { [`${prefix}_DISABLE_CLAUDE_CODE${random.pick(['', '_PROMPT'])}`]: '1' }),
      'without the project': () => Object.assign(declared, { disable_project_config: true }),
    })();
  }
}
