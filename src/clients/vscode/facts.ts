import type { ClientFacts } from '../model/facts.js';

/** Each setting that is on or off: its name in a manifest, its key in VS Code, its default and what it does. */
export const SWITCHES = {
  use_instruction_files: [
    'github.copilot.chat.codeGeneration.useInstructionFiles',
    true,
    'sends `.github/copilot-instructions.md`',
  ],
  use_agents_md_file: ['chat.useAgentsMdFile', true, 'sends AGENTS.md'],
  use_claude_md_file: ['chat.useClaudeMdFile', true, 'sends CLAUDE.md, CLAUDE.local.md and `.claude/CLAUDE.md`'],
  use_nested_agents_md_files: [
    'chat.useNestedAgentsMdFiles',
    false,
    'names each nested AGENTS.md to the language model',
  ],
  include_applying_instructions: ['chat.includeApplyingInstructions', true, 'sends the rules whose globs match'],
  include_referenced_instructions: [
    'chat.includeReferencedInstructions',
    false,
    'sends the files that instructions link to',
  ],
  use_customizations_in_parent_repositories: [
    'chat.useCustomizationsInParentRepositories',
    false,
    'also searches the directories above the open folder, up to the root',
  ],
  use_agent_skills: ['chat.useAgentSkills', true, 'offers skills'],
} as const;

/** The settings that map a folder to true or false, each with the folders that are on by default. */
export const LOCATIONS = {
  'chat.instructionsFilesLocations': [
    '.github/instructions',
    '.claude/rules',
    '~/.copilot/instructions',
    '~/.claude/rules',
  ],
  'chat.agentSkillsLocations': [
    '.agents/skills',
    '.github/skills',
    '.claude/skills',
    '~/.agents/skills',
    '~/.copilot/skills',
    '~/.claude/skills',
  ],
  'chat.agentFilesLocations': ['.github/agents', '.claude/agents', '~/.copilot/agents', '~/.claude/agents'],
} as const;

export const SETTINGS_FILE = '.vscode/settings.json';
const inProject = (folders: readonly string[]) => folders.filter((folder) => !folder.startsWith('~'));

export const vscodeFacts: ClientFacts = {
  id: 'vscode',
  aliases: ['vs-code', 'copilot-chat', 'copilot-vscode'],
  title: 'VS Code Copilot',
  versions: [],
  order: 'unspecified',
  imports: null,
  names: ['.github/copilot-instructions.md', 'AGENTS.md', 'CLAUDE.md'],
  markers: ['.github/prompts', '.github/chatmodes', '.vscode/mcp.json'],
  settingsFiles: [
    {
      path: SETTINGS_FILE,
      format: 'json5ish',
      keys: [...Object.values(SWITCHES).map(([key]) => key), ...Object.keys(LOCATIONS)].map((key) => [key]),
    },
  ],
  settings: Object.fromEntries(
    Object.entries(SWITCHES).map(([name, [key, isOn, effect]]) => [
      name,
      `\`${key}\`, which ${effect}. It is ${isOn} by default.`,
    ]),
  ),
  sharedKeys: Object.fromEntries(Object.entries(SWITCHES).map(([name, [key]]) => [name, key])),
  folders: ['.github'],
  rules: [{ folder: '.github/instructions', scopeKey: 'applyTo', ending: '.instructions.md' }],
  namePatterns: ['*.instructions.md'],
  contextFolders: {
    skill: inProject(LOCATIONS['chat.agentSkillsLocations']),
    agent: inProject(LOCATIONS['chat.agentFilesLocations']),
  },
  grounds: [
    {
      source: 'The source of VS Code 1.151.0 and of its Copilot extension, as built',
      date: '2026-12-14',
      rules: [
        'The launch directory is the folder that is open. Only its own instruction files are sent, whatever the case of their names.',
        'An `@path` imports nothing. A Markdown link does, with `chat.includeReferencedInstructions`.',
        'Every rule is named to the language model. One is sent when its glob matches a file that is attached to the request, and not when a tool touches that file.',
        'A relative glob matches at any depth and in any case. A rule in `.claude/rules` takes its globs from `paths`, and is always sent without them.',
        'A second file with the same text is left out.',
        "A skill goes by its folder's name, and its description is cut at 1,024 characters.",
        'In a folder that is not trusted, the settings of the workspace do not count.',
      ],
    },
  ],
};
