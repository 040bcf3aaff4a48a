import type { ClientFacts } from '../model/facts.js';
import { START_HOOKS } from '../model/facts.js';

export const BUDGET = 'project_doc_max_bytes';
export const FALLBACKS = 'project_doc_fallback_filenames';
export const MARKERS = 'project_root_markers';

export const codexFacts: ClientFacts = {
  id: 'codex',
  aliases: ['codex-cli'],
  title: 'Codex',
  versions: ['0.147.0', '0.177.3', '0.177.4'],
  isAlwaysShown: true,
  order: 'defined',
  imports: null,
  subagents: { default: true },
  names: ['AGENTS.md', 'AGENTS.override.md'],
  addsToPromptBy: 'developer_instructions',
  markers: ['AGENTS.md', 'AGENTS.override.md', '.codex'],
  settingsFiles: [{ path: '.codex/config.toml', format: 'toml', keys: [[BUDGET], [FALLBACKS], [MARKERS]] }],
  addsFilesBy: { setting: FALLBACKS, lists: 'names' },
  sharedKeys: { [BUDGET]: BUDGET, [FALLBACKS]: FALLBACKS },
  settings: {
    [BUDGET]: 'The bytes that all project files share.',
    [FALLBACKS]: 'Names to try in a directory that has no AGENTS.md.',
    [MARKERS]: 'The entries that mark the project root, where the upward search ends.',
  },
  folders: ['.codex'],
  controlFolders: ['.codex/hooks', '.codex/rules'],
  otherSettings: ['.codex/hooks.json'],
  // Codex's guide says that closer guidance overrides earlier guidance because it comes later in the prompt.
  fixture: { nestedWins: true },
  knownFolder: '.codex',
  contextFolders: { skill: ['.agents/skills', '.codex/skills'], agent: ['.codex/agents'] },
  contextKeys: [
    {
      path: '.codex/config.toml',
      format: 'toml',
      keys: [
        ['developer_instructions'],
        ['instructions'],
        ['model_instructions_file'],
        ['skills'],
        ['features', 'omit_skill_descriptions'],
        ['features', 'collab'],
        ['features', 'multi_agent'],
        ['features', 'multi_agent_v2'],
        ['model_context_window'],
        ['agents'],
        ['mcp_servers'],
        ...START_HOOKS.keys,
      ],
      guarding: START_HOOKS.guarding,
    },
    { path: '.codex/hooks.json', format: 'json', ...START_HOOKS },
  ],
};
