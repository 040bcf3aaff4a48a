import { posix } from 'node:path';
import { VIRTUAL_HOME, VIRTUAL_ROOT } from '../../../src/tree/workspace.js';
import type { Draft, Profile } from '../profile.js';

const MODES = ['claude-md', 'claude-md-and-agents-md', 'claude-md-and-agents-md', 'managed-only', 'misspelt'];
const SWITCHES = ['CLAUDE_CODE_DISABLE_CLAUDE_MDS', 'CLAUDE_CODE_DISABLE_ATTACHMENTS', 'CLAUDE_CODE_SIMPLE'];

export const claudeCode: Profile = {
  names: ['CLAUDE.md', 'CLAUDE.local.md', '.claude/CLAUDE.md', 'AGENTS.md', 'AGENTS.md', '.claude/AGENTS.md'],
  rules: [{ folder: '.claude/rules', suffix: '.md', key: 'paths' }],
  personal: ['.claude/CLAUDE.md', '.claude/rules/mine.md', '.claude/projects/-workspace-parent-repo/memory/MEMORY.md'],
  limits: [40_000, 100_000, 150_000, 4_194_304],
  hasStates: true,
  addText,
  configure(draft) {
    if (draft.random.chance(30, 'settings: only AGENTS.md')) renameToAgents(draft);
    for (let left = draft.random.int(1, 2); left > 0; left--) addSetting(draft);
  },
};

/** With a CLAUDE.md in most directories, few layouts would reach the fallback. */
function renameToAgents({ tree }: Draft): void {
  for (const [path, entry] of Object.entries(tree)) {
    const renamed = path.replace(/CLAUDE(?:\.local)?\.md$/, 'AGENTS.md');
    if (renamed === path) continue;
    tree[renamed] ??= entry;
    delete tree[path];
  }
}

function addSetting(draft: Draft): void {
  const { random, tree, home, env, declared, chain, prose } = draft;
  const write = (values: object) => {
    const path = random.pick(['.claude/settings.json', '.claude/settings.local.json', null]);
    if (path === null) home['.claude/settings.json'] = JSON.stringify(values);
    else draft.addSettings(path, JSON.stringify(values));
  };
  const excludes = [
    random.pick(['**/CLAUDE.md', '**/src/**', '**/.claude/rules/**', 'CLAUDE.md', '**/notes*.md', '**/AGENTS.md']),
    posix.join(VIRTUAL_ROOT, random.pick(Object.keys(tree))),
  ];
  const plugin = random.pick(['agents-md@builtin', 'cc-plugin-agents-md@builtin']);
  random.variant('settings', {
    excludes: () => write({ claudeMdExcludes: excludes }),
    'declared excludes': () => Object.assign(declared, { claude_md_excludes: excludes }),
    'instruction files': () =>
      write({ pluginConfigs: { [plugin]: { options: { instructionFiles: random.pick(MODES) } } } }),
    'both families': () => Object.assign(declared, { instruction_files: 'claude-md-and-agents-md' }),
    'plugin off': () => write({ enabledPlugins: { [plugin]: false } }),
    'approved imports': () => Object.assign(declared, { external_imports_approved: true }),
    'approved in the user file': () => {
      const project = posix.join(VIRTUAL_ROOT, random.pick(['.', ...chain]));
      home['.claude.json'] = JSON.stringify({ projects: { [project]: { hasClaudeMdExternalIncludesApproved: true } } });
    },
    'additional directories': () =>
      write({ permissions: { additionalDirectories: [random.pick(['..', VIRTUAL_ROOT])] } }),
    'denied paths': () => {
      const path = random.pick([
        'CLAUDE.md',
        './AGENTS.md',
        '/CLAUDE.md',
        'src/**',
        '**/notes*',
        '.claude/**',
        'f.ts',
        `/${excludes[1]}`,
      ]);
      write({ permissions: { deny: [`${random.pick(['Read', 'Read', 'Edit'])}(${path})`] } });
    },
    'reads blocked outside': () => write({ permissions: { blockReadsOutsideWorkingDirectories: true } }),
    'language model': () => write({ model: random.pick(['sonnet', 'claude-sonnet-4-6']) }),
    'switch in the environment': () => Object.assign(env, { [random.pick(SWITCHES)]: random.pick(['1', 'true', '0']) }),
    'switch in settings': () => write({ env: { [random.pick(SWITCHES)]: '1' } }),
    'config directory': () => {
      env.CLAUDE_CONFIG_DIR = `${VIRTUAL_HOME}/elsewhere`;
      home['elsewhere/CLAUDE.md'] = prose();
    },
    untrusted: () => Object.assign(draft, { trusted: false }),
  })();
}

function addText({ random, tree, cwd, prose }: Draft): void {
  const put = (path: string, text: string) => Object.assign(tree, { [posix.join(cwd, path)]: text });
  const defined = (name: string) => `---\nname: ${name}\ndescription: ${prose()}---\n${prose()}`;
  const values = random.variant<() => object>('text in settings', {
    'an output style': () =>
      put('.claude/output-styles/terse.md', defined(random.pick(['terse', 'Terse']))) && { outputStyle: 'terse' },
    'a main agent': () => put('.claude/agents/lead.md', defined('lead')) && { agent: 'lead' },
    'a memory index': () =>
      put('memory/MEMORY.md', prose() + '- a note\n'.repeat(random.pick([3, 250]))) && {
        autoMemoryDirectory: posix.join(VIRTUAL_ROOT, cwd, 'memory'),
      },
    'a hook': () =>
      put('primer.txt', prose().repeat(random.pick([1, 400]))) && {
        hooks: { SessionStart: [{ hooks: [{ type: 'command', command: 'cat primer.txt' }] }] },
      },
    'a plugin': () => {
      put(
        'market/.claude-plugin/marketplace.json',
        JSON.stringify({ name: 'house', owner: { name: 'Team' }, plugins: [{ name: 'kit', source: './kit' }] }),
      );
      put('market/kit/.claude-plugin/plugin.json', '{"name":"kit"}');
      for (const path of ['skills/notes/SKILL.md', 'agents/scout.md', 'commands/tidy.md'])
        put(`market/kit/${path}`, defined(random.pick(['notes', 'scout'])));
      const source = { source: 'directory', path: random.pick(['./market', posix.join(VIRTUAL_ROOT, cwd, 'market')]) };
      return { extraKnownMarketplaces: { house: { source } }, enabledPlugins: { 'kit@house': true } };
    },
    'a smaller list': () => ({
      skillListingBudgetFraction: random.int(21, 40) / 10_000,
      skillListingMaxDescChars: random.pick([40, 1536]),
    }),
    overrides: () => ({ skillOverrides: { ship: 'off', review: 'name-only', Notes: 'user-invocable-only' } }),
  })();
  if (!(posix.join(cwd, '.claude/settings.json') in tree)) put('.claude/settings.json', JSON.stringify(values));
}
