import type { ClientFacts } from '../model/facts.js';

export const DEFAULT_NAME = 'GEMINI.md';
export const SETTINGS_FILE = '.gemini/settings.json';
export const PROMPT_VARIABLE = 'GEMINI_SYSTEM_MD';
export const CONTEXT_KEYS = [
  'fileName',
  'memoryBoundaryMarkers',
  'importFormat',
  'includeDirectories',
  'fileFiltering',
];

export const geminiCliFacts: ClientFacts = {
  id: 'gemini-cli',
  aliases: ['gemini'],
  title: 'Gemini CLI',
  versions: ['0.54.4', '0.72.0'],
  isAlwaysShown: true,
  order: 'defined',
  imports: 'inline',
  subagents: { default: true },
  names: [DEFAULT_NAME],
  reachesParentBy: `in the submodule's ${SETTINGS_FILE} set context.includeDirectories to [".."] and context.loadMemoryFromIncludeDirectories to true`,
  markers: [DEFAULT_NAME, '.gemini'],
  // These files steer Gemini Code Assist's reviews of pull requests.
  sharesFolderWith: ['config.yaml', 'config.yml', 'styleguide.md'],
  settingsFiles: [{ path: SETTINGS_FILE, format: 'jsonc', keys: CONTEXT_KEYS.map((key) => ['context', key]) }],
  addsFilesBy: { setting: 'context.fileName', lists: 'names', replacesDefault: true },
  sharedKeys: {
    'context.fileName': 'context.fileName',
    'context.importFormat': 'context.importFormat',
    'context.includeDirectories': 'context.includeDirectories',
    discovery_boundary: 'context.memoryBoundaryMarkers',
  },
  settings: {
    'context.fileName': 'File names that are read as well as GEMINI.md.',
    discovery_boundary: 'The names that mark the project root (`context.memoryBoundaryMarkers`). By default, `.git`.',
    'context.importFormat': '`tree` inlines imports, five levels deep. `flat` appends each once, at any depth.',
    'context.includeDirectories': 'Further directories whose instruction files load as if the client started there.',
    import_max_depth: 'How deep imports nest in the tree format. It is fixed at 5.',
  },
  folders: ['.gemini'],
  controlFolders: ['.gemini/hooks', '.gemini/policies'],
  otherSettings: ['.gemini/settings.local.json', '.geminiignore'],
  fixture: { fileNameSettings: SETTINGS_FILE },
  knownFolder: '.gemini',
  contextFolders: { skill: ['.gemini/skills', '.agents/skills'], agent: ['.gemini/agents'] },
  contextKeys: [
    {
      path: SETTINGS_FILE,
      format: 'jsonc',
      keys: [['hooks', 'SessionStart'], ['skills'], ['mcpServers']],
      guarding: [['hooks', 'BeforeAgent']],
    },
  ],
};
