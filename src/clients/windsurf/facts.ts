import type { ClientFacts } from '../model/facts.js';

/** The names that Devin Local reads in every directory. */
export const NAMES = ['AGENTS.md', 'AGENTS.local.md', 'AGENT.md', '.windsurfrules', 'CLAUDE.md'] as const;

export const windsurfFacts: ClientFacts = {
  id: 'windsurf',
  aliases: ['devin'],
  title: 'Windsurf',
  versions: [],
  order: 'unspecified',
  imports: null,
  names: NAMES,
  markers: ['.windsurf', '.devin', '.windsurfrules'],
  // These folders are from Cascade's page on skills.
  contextFolders: { skill: ['.devin/skills', '.windsurf/skills'] },
  settingsFiles: [{ path: '.devin/config.json', format: 'json5ish', keys: [['read_config_from']] }],
  settings: {
    agent: '`devin-local`, the agent of Devin Desktop, or `cascade`, which remains in the JetBrains plugin.',
  },
  folders: ['.windsurf', '.devin'],
  rules: ['.windsurf', '.devin'].flatMap((folder) => [
    { folder: `${folder}/rules`, scopeKey: 'globs' },
    { file: `${folder}/global_rules.md` },
  ]),
  grounds: [
    {
      source: 'https://docs.devin.ai/cli/extensibility/rules, through a copy',
      date: '2026-10-07',
      rules: [
        'Devin Local reads all five names. Those at the root are sent at launch, and a nested one once a file in its directory is touched.',
        'It reads both `.devin/rules` and `.windsurf/rules`, and their `trigger` decides when a rule is sent. No size limit is given.',
        '`.devin/global_rules.md` is always sent, and hides `.windsurf/global_rules.md`.',
        'It reads the `.md` and `.mdc` files in `.cursor/rules` as Cursor does.',
        '`read_config_from` in `.devin/config.json` switches each family of files off.',
      ],
    },
    {
      source: 'https://docs.devin.ai/desktop/cascade/memories, through a copy',
      date: '2026-10-07',
      rules: [
        'Cascade reads one of the two rule folders and a root `.windsurfrules`. A rule may hold 12,000 characters.',
      ],
    },
    {
      source: 'https://docs.windsurf.com/windsurf/cascade/agents-md',
      date: '2026-12-31',
      rules: ['Cascade applies AGENTS.md or agents.md within its directory.'],
    },
  ],
};
