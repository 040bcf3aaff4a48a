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
  settingsFiles: [],
  settings: {},
};
