import type { ClientFacts } from '../model/facts.js';

export const gooseFacts: ClientFacts = {
  id: 'goose',
  title: 'goose',
  versions: ['1.52.0'],
  order: 'defined',
  imports: 'inline',
  subagents: { default: true },
  names: ['AGENTS.md', '.goosehints'],
  markers: ['.goosehints', '.goose'],
  settingsFiles: [],
  settings: {
    context_file_names: 'The names to read in place of `.goosehints` and `AGENTS.md` (`CONTEXT_FILE_NAMES`).',
  },
  otherSettings: ['.gooseignore'],
  contextFolders: {
    skill: ['.agents/skills', '.goose/skills', '.claude/skills'],
    agent: ['.goose/agents', '.claude/agents', '.agents/agents'],
  },
};
