import type { ClientFacts } from '../model/facts.js';

export const NAMES = ['AGENTS.md', 'AGENT.md', 'CLAUDE.md'] as const;

export const ampFacts: ClientFacts = {
  id: 'amp',
  title: 'Amp',
  versions: [],
  order: 'unspecified',
  imports: 'appended',
  names: NAMES,
  markers: ['.amp'],
  // These folders are from https://ampcode.com/manual#agent-skills.
  contextFolders: { skill: ['.agents/skills', '.claude/skills'] },
  settingsFiles: [],
  settings: {},
};
