import type { ClientFacts } from '../model/facts.js';

export const DEFAULT_NAMES = ['QWEN.md', 'AGENTS.md'] as const;
export const SETTINGS_FILE = '.qwen/settings.json';
/** Each key under `context`, with the top-level name that it had in the first format of the file. */
export const CONTEXT_KEYS: Readonly<Record<string, string>> = {
  fileName: 'contextFileName',
  importFormat: 'memoryImportFormat',
  includeDirectories: 'includeDirectories',
  loadFromIncludeDirectories: 'loadMemoryFromIncludeDirectories',
  fileFiltering: 'fileFiltering',
};

export const qwenCodeFacts: ClientFacts = {
  id: 'qwen-code',
  aliases: ['qwen'],
  title: 'Qwen Code',
  versions: ['0.24.4'],
  order: 'defined',
  imports: 'inline',
  subagents: { default: true },
  names: DEFAULT_NAMES,
  markers: ['QWEN.md', '.qwen'],
  settingsFiles: [
    {
      path: SETTINGS_FILE,
      format: 'jsonc',
      keys: Object.entries(CONTEXT_KEYS).flatMap(([key, oldName]) => [['context', key], [oldName]]),
    },
  ],
  addsFilesBy: { setting: 'context.fileName', lists: 'names', replacesDefault: true },
  sharedKeys: {
    'context.fileName': 'context.fileName',
    'context.importFormat': 'context.importFormat',
    'context.includeDirectories': 'context.includeDirectories',
    'context.loadFromIncludeDirectories': 'context.loadFromIncludeDirectories',
  },
  settings: {
    'context.fileName': 'File names that are read instead of QWEN.md and AGENTS.md.',
    'context.importFormat': '`tree` inlines imports. `flat` appends each file once.',
    'context.includeDirectories': 'Further directories of the workspace.',
    'context.loadFromIncludeDirectories': 'Whether their instruction files load too. By default they do not.',
    import_max_depth: 'How deep imports nest. It is fixed at 5.',
  },
  folders: ['.qwen'],
  controlFolders: ['.qwen/hooks', '.qwen/policies'],
  rules: [{ folder: '.qwen/rules', scopeKey: 'paths' }],
  otherSettings: ['.qwen/settings.local.json', '.qwenignore'],
  fixture: { scopedRule: { path: '.qwen/rules/payments.md', frontmatter: 'paths:\n  - ' } },
  contextFolders: { skill: ['.qwen/skills', '.agents/skills'], agent: ['.qwen/agents'], command: ['.qwen/commands'] },
  contextKeys: [
    {
      path: '.qwen/settings.json',
      format: 'jsonc',
      keys: [['hooks', 'SessionStart'], ['mcpServers']],
      guarding: [['hooks', 'UserPromptSubmit']],
    },
  ],
};
